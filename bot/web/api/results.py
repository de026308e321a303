"""Reading finished interviews, a page at a time."""

from contextlib import suppress
from datetime import date
from typing import Annotated, Any

from fastapi import Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from bot.jobs.worker import Worker
from bot.store.archive import archive_in_turn
from bot.store.base import StoreUnavailable
from bot.store.records import in_thread
from bot.web.api.guard import Id, new_router
from bot.web.requests import worker_of
from study.export.tables import known_rounds
from study.results import Filters

router = new_router()

# Left to itself, pydantic takes a number for seconds since 1970.
Day = Annotated[date, BeforeValidator(date.fromisoformat)]


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cursor: str = Field("", pattern="^[0-9a-f]{0,15}$", description="From the page before. Without it, from the start.")
    limit: int = Field(100, ge=1, le=500, description="The most results in a page.")
    round: list[Id] = Field([], max_length=100, description="Only this round. It can be repeated.")
    since: Day | None = Field(None, description="The first recalled day.")
    until: Day | None = Field(None, description="The last recalled day.")
    respondent_id: Id | None = Field(None, description="Only this person's.")


class Results(BaseModel):
    results: list[dict[str, Any]] = Field(description="Rows of the export's table of interviews.")
    cursor: str = Field(description="Keep it, also after the last page, and give it with the same filters next time.")
    more: bool = Field(description="Whether to ask again at once.")


@router.get("/results", summary="Read results")
async def read_results(choice: Annotated[Choice, Query()], request: Request) -> Results:
    """In the order of their last change. One that is corrected or revised comes again, so keep them by `id`."""
    worker = worker_of(request)
    await _check(worker, choice)
    # If the store is down, its waiting results come later, after this cursor.
    with suppress(StoreUnavailable):
        await archive_in_turn(worker.store, worker.database)
        await worker.reviewing.examine()
        await worker.publisher.run()
    filters = Filters(choice.round, choice.since, choice.until, respondent_id=choice.respondent_id)
    after = int(choice.cursor or "0", 16)
    page = await in_thread(worker.feed.page, worker.config.study, filters, after, choice.limit)
    return Results(results=page.rows, cursor=f"{page.last:x}", more=page.more)


async def _check(worker: Worker, choice: Choice) -> None:
    """Refuses impossible filters, so that a typo does not look like a study without results."""
    if choice.since and choice.until and choice.since > choice.until:
        raise RequestValidationError([{"loc": ("query", "since"), "msg": "It is after until"}])
    study = worker.config.study
    if set(choice.round) - {round.id for round in (study.rounds if study else ())}:
        known = await in_thread(known_rounds, worker.database, study)
        if set(choice.round).difference(known):
            message = f"There is no such round. The rounds are: {', '.join(known) or 'none'}"
            raise RequestValidationError([{"loc": ("query", "round"), "msg": message}])
