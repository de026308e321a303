"""A study's rounds: where they stand, pausing them, inviting one person, and their WhatsApp templates."""

import asyncio
from contextlib import aclosing
from datetime import UTC, datetime
from typing import Any, get_args

from sqlalchemy import Engine

from bot.config.context import load_context
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.invitations.send_now import Outcome, send_now
from bot.invitations.templates import all_templates, approval_of
from bot.operations.storage import database_of, require_conversations, require_data, transaction, with_stores
from bot.providers.base import Approval, Template, TemplateService
from bot.providers.registry import Providers
from bot.runtime import Runtime
from bot.store.archive import archive_waiting
from bot.store.base import Clock, Store, system_clock
from study import notes
from study.protocol import Study
from study.rounds.case import ContactStatus
from study.rounds.pilot import PILOT
from study.rounds.reading import count_failures, count_statuses

_QUEUED = "The running bot sends it in a moment. If dietchat serve is not running, start it now."
# What to say of each outcome of `send_now`. The dashboard has the same in its own languages.
OUTCOMES: dict[Outcome, str] = {
    "sent": f"The invitation is queued, and the interview will count in the round. {_QUEUED}",
    "pilot_sent": (
        f"No round is open, so a pilot invitation is queued. {_QUEUED} The round's own invitation still follows."
        f" Results leave the pilot out. To see it: dietchat export --round {PILOT}"
    ),
    "unknown": "Nobody on the roster has that id.",
    "no_rounds": "The study file has no rounds.",
    "withdrawn": "This person was withdrawn from the roster.",
    "opted_out": "This person has opted out.",
    "refused": "This person has refused.",
    "ineligible": "This person is not eligible.",
    "phoned": "This person is phoned by an enumerator, and never written to.",
    "relayed": "Another system writes to this person, through the API.",
    "paused": "The rounds are paused. To go on: dietchat rounds resume",
    "rounds_over": "No round is open or still to come.",
    "done": "This person has finished the round.",
    "already": "This person has been invited already, or has begun.",
    "blackout": "Today is one of the study's days without messages.",
    "too_soon": "An interview today would not fit the round's schedule of visits.",
    "per_minute": "This minute's limit on invitations is reached. Try again in a minute.",
    "wrong_number": "An enumerator found the number to be wrong. Import the roster with another.",
    "handed_link": "No message carries this person's web link, so hand it out. See: dietchat roster links",
    "no_address": "No provider can reach this person. To see why: dietchat study check",
    "needs_template": "WhatsApp needs an approved template. See: dietchat rounds templates",
    "daily_cap": "Today's cap on paid messages or on new interviews is reached.",
    "busy": "The phone is in another exchange, or is an enumerator's.",
}


def rounds_status(settings: Settings) -> dict[str, Any]:
    study = study_with_rounds(settings)
    with transaction(settings) as connection:
        counts, failures = count_statuses(connection), count_failures(connection)
        paused = notes.read_notes(connection).get(notes.PAUSED)
    rows = [
        {"round": each.id, "opens": str(each.opens), "closes": str(each.closes)}
        | {name: counts[each.id][name] for name in get_args(ContactStatus)}
        for each in study.overall_rounds
    ]
    return {"paused_since": paused, "rounds": rows, "failures": failures}


def pause_rounds(settings: Settings) -> None:
    with transaction(require_data(settings)) as connection:
        notes.pause(connection, datetime.now(UTC))


def resume_rounds(settings: Settings) -> None:
    with transaction(require_data(settings)) as connection:
        notes.resume(connection)


def invite_one(settings: Settings, respondent_id: str, clock: Clock = system_clock) -> Outcome:
    """Queues one person's invitation for the running bot."""
    study_with_rounds(settings)
    require_conversations(require_data(settings))

    async def queue(store: Store, database: Engine) -> Outcome:
        await archive_waiting(store, database)
        async with aclosing(Providers(settings)) as providers:
            bot = Runtime(settings, load_context(settings), providers, store, database, clock)
            try:
                return await send_now(bot, respondent_id)
            finally:
                await bot.records.close()

    return with_stores(settings, queue)


def settle_templates(settings: Settings, category: str | None) -> list[dict[str, str]]:
    """Creates and submits the missing templates. With no category, only looks them up."""
    study, providers = study_with_rounds(settings), Providers(settings)
    if "whatsapp" not in providers.channels:
        raise UserError("WhatsApp is not set up. Give either the DIETCHAT_META_ or the DIETCHAT_TWILIO_ settings.")

    async def settle(database: Engine) -> list[dict[str, str]]:
        async with aclosing(providers):
            wanted = all_templates(load_context(settings), study.name, providers)
            return [await _settle(database, service, template, category) for service, template in wanted]

    with database_of(settings) as database:
        return asyncio.run(settle(database))


async def _settle(
    database: Engine, service: TemplateService, template: Template, category: str | None
) -> dict[str, str]:
    name = service.name_of(template)

    def noted(approval: Approval) -> Approval:
        """Saves each step at once, so that a second run resumes after a failure."""
        with database.begin() as connection:
            notes.put_note(connection, name, approval.model_dump_json())
        return approval

    with database.connect() as connection:
        approval = approval_of(service, template, notes.read_notes(connection))
    if approval:
        approval = noted(await service.look_up(approval))
    if category and (approval is None or approval.status == "deleted"):
        approval = noted(await service.create(template, category))
    if category and approval and approval.status == "unsubmitted":
        approval = noted(await service.submit(template, approval, category))
    about = (approval or Approval(sid="", status="missing")).model_dump(exclude={"version"})
    return {"name": name, "language": template.language, "kind": template.kind} | about


def study_with_rounds(settings: Settings) -> Study:
    if (study := load_study(settings)) is None:
        raise UserError("There is no study file. Write one with: dietchat study init")
    if not study.rounds:
        raise UserError("The study file has no [[rounds]], so nobody is invited.")
    return study
