"""Adding people to the roster, and reading one."""

from typing import Annotated, Any, Literal

from fastapi import HTTPException, Path, Query, Request
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, RootModel, WithJsonSchema
from sqlalchemy import Connection

from bot.web.api.errors import documented
from bot.web.api.guard import Id, new_router
from bot.web.requests import links_of, worker_of
from study.export.contacts import CONTACTS, read_contacts
from study.feed.reading import plain
from study.names import country_code
from study.results import Filters
from study.roster.headings import LINK_COLUMNS
from study.roster.importing import WAS_ERASED, import_few
from study.roster.people import Respondent, find_respondent

router = new_router()

MOST_AT_ONCE = 1000
_PERSON = {
    "type": "object",
    "description": "The roster's columns: id, phone, channel, language, country, weight and any of your own.",
    "additionalProperties": {"type": ["string", "number", "boolean", "null"]},
    "examples": [{"id": "007", "phone": "+254712345678", "channel": "api", "language": "en", "village": "Ahero"}],
}


class People(RootModel[Any]):
    """One person, or a list of them. A column left out keeps its value, and null or "" clears it."""

    root: Annotated[
        list[dict[str, Any]],
        Field(min_length=1, max_length=MOST_AT_ONCE),
        BeforeValidator(lambda given: [given] if isinstance(given, dict) else given),
        WithJsonSchema(
            {"anyOf": [_PERSON, {"type": "array", "items": _PERSON, "minItems": 1, "maxItems": MOST_AT_ONCE}]}
        ),
    ]


class Reading(BaseModel):
    model_config = ConfigDict(extra="forbid")

    country: Annotated[str, Field(max_length=100), AfterValidator(country_code)] | None = Field(
        None, description="In which national numbers are read, such as KE."
    )
    confirm: bool = Field(False, description="Save them even if they seem to replace or repeat other people.")


class Joining(BaseModel):
    id: str
    join_code: str = Field(description="Whoever has it can answer as her.")
    telegram_link: str | None = Field(description="Null if Telegram is off, or did not give the bot's username.")
    whatsapp_link: str | None = Field(description="Null if WhatsApp is off.")
    web_link: str = Field(description="Opens her interview in a browser.")


class Saved(Joining):
    outcome: Literal["added", "changed", "unchanged"]


class Roster(BaseModel):
    respondents: list[Saved] = Field(description="In the order given.")
    erased: list[str] = Field(description="The ids that were left out, as that id or number was erased.")
    notes: list[str] = Field(description="What is allowed but may not be meant, such as a shared phone.")


class Person(Joining):
    columns: dict[str, Any] = Field(description="Her row of the roster, with her phone number.")
    contacts: list[dict[str, Any]] = Field(description="One for each visit, as in the export's table of contacts.")


@router.post("/respondents", summary="Add or update respondents", responses=documented(400, 413))
async def save_respondents(people: People, reading: Annotated[Reading, Query()], request: Request) -> Roster:
    """All are saved, or none. Sending the same again changes nothing."""
    worker = worker_of(request)
    rows = [{name: value for name, value in each.items() if name not in LINK_COLUMNS} for each in people.root]
    await worker.config.reread_study()
    study = worker.config.study
    country = reading.country or (None if study and study.countries else worker.settings.country)
    # Requests that waited for the roster's lock in SQL would take up the threads that interviews need.
    async with request.app.state.adding:
        outcome, saved = await worker.records.run(
            import_few, rows, worker.clock, study=study, country=country, confirmed=reading.confirm
        )
    added = set(outcome.added)
    return Roster(
        respondents=[
            Saved(
                **await _joining(request, person),
                outcome="added" if person.id in added else "changed" if person.id in outcome.changed else "unchanged",
            )
            for person in saved
            if person.id not in outcome.erased
        ],
        erased=list(outcome.erased),
        notes=[*(f"Person {index + 1} is {WAS_ERASED}." for index in outcome.erased.values()), *outcome.notes],
    )


@router.get("/respondents/{id:path}", summary="Read a respondent and her contacts")
async def read_respondent(id: Annotated[Id, Path(description="Her id in the roster.")], request: Request) -> Person:
    """Her contacts are planned a few seconds after she is added, if the study has rounds."""
    records = worker_of(request).records
    if (person := await records.run(find_respondent, id)) is None:
        raise HTTPException(404, "Nobody on the roster has that id.")
    return Person(**await _joining(request, person), columns=person.as_row(), contacts=await records.run(_contacts, id))


def _contacts(connection: Connection, id: str) -> list[dict[str, Any]]:
    planned = [contact for contact in read_contacts(connection, Filters(respondent_id=id)) if contact.visit]
    return [{column.name: plain(column.get(contact)) for column in CONTACTS} for contact in planned]


async def _joining(request: Request, person: Respondent) -> dict[str, Any]:
    return {"id": person.id, **await links_of(request, person)}
