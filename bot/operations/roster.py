"""Importing a roster file from the command line."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import track
from sqlalchemy import Engine, select

from bot.config.settings import Settings, load_settings
from bot.config.study_file import load_study
from bot.erasure.eraser import save_waiting
from bot.erasure.lists import reconcile
from bot.errors import UserError
from bot.invitations.scheduler import LEASE as SCHEDULER_LEASE
from bot.operations.storage import database_of
from bot.store.base import Store
from bot.store.leases import leased, renewing
from bot.store.records import in_thread
from spreadsheets.errors import Problem, TableError
from study.database import reaching_database
from study.export.programme_columns import exported_keys, held_back
from study.names import country_code
from study.privacy.erasing import erasing
from study.roster.codes import ways_to_join
from study.roster.entries import Fault
from study.roster.file import RosterFile
from study.roster.importing import MOST_FAULTS, WAS_ERASED, Outcome, RosterError, Unconfirmed, import_people
from study.roster.notes import some_of
from study.roster.people import Respondent, has_roster
from study.roster.undoing import contacted_since, read_imports, undo_import
from study.tables import respondents

_LONG_FILE = 5000


def import_file(path: Path, sheet: str | None, country: str | None, *, dry_run: bool, confirmed: bool) -> Outcome:
    """Raises Unconfirmed if the import is probably a mistake."""
    settings, study, console = load_settings(), load_study(), Console(stderr=True)
    try:
        country = country_code(country) if country else None if study and study.countries else settings.country
    except ValueError as error:
        raise UserError(f"--country: {error}") from None
    try:
        with console.status("Reading"):
            file = RosterFile(path, sheet)
        quiet = len(file) < _LONG_FILE or not console.is_terminal
        people = track(file, "Importing", len(file), console=console, transient=True, disable=quiet)
        with database_of(settings) as database, reaching_database(), database.begin() as connection:
            reconcile(database, settings.erasures_file)
            file.require_phones(set(connection.scalars(select(respondents.c.id))))
            now = datetime.now(UTC)
            outcome = import_people(
                connection,
                people,
                now,
                study=study,
                country=country,
                dry_run=dry_run,
                confirmed=confirmed,
                file=path.name,
            )
    except TableError as error:
        raise _refusal(path, error.problems) from None
    except Unconfirmed:
        raise
    except RosterError as error:
        raise _refusal(path, [file.problem(fault) for fault in error.faults]) from None
    renamed = [f"The column {heading!r} is read as {key}." for heading, key in file.renamed.items()]
    erased = [f"{file.problem(Fault(index, None, WAS_ERASED))}." for index in outcome.erased.values()]
    held = [column for column in file.own_columns if column not in exported_keys(study)]
    notes = [*renamed, *map(str, file.warnings), *erased, *outcome.notes, *([held_back(held)] if held else [])]
    return replace(outcome, notes=notes)


def summary(outcome: Outcome, *, dry_run: bool) -> str:
    counts = f"{len(outcome.added):,} added, {len(outcome.changed):,} changed, {len(outcome.unchanged):,} unchanged."
    lines = [f"Dry run, so nothing was saved. It would leave {counts}" if dry_run else counts]
    for column, ids in outcome.changed_by_column().items():
        lines.append(f"  {column} changed for {some_of(ids)}")
    if outcome.erased:
        lines.append(f"Erased before, and so left out: {len(outcome.erased):,}.")
    if outcome.absent:
        lines.append(f"Not in this file, and left as they are: {outcome.absent:,}.")
    if dry_run and outcome.doubts:
        lines += ["It would first ask you to confirm this:", *(f"  {doubt}" for doubt in outcome.doubts)]
    return "\n".join(lines)


def _refusal(path: Path, problems: Sequence[Problem]) -> UserError:
    if len(problems) == 1:
        return UserError(f"{path}: {problems[0]}\nNothing was imported.")
    count = f"{MOST_FAULTS} errors or more" if len(problems) >= MOST_FAULTS else f"{len(problems)} errors"
    listed = "".join(f"\n  {problem}" for problem in problems[:MOST_FAULTS])
    return UserError(f"{path} has {count}:{listed}\nNothing was imported.")


TRIES, PAUSE_SECONDS = 60, 0.5


async def undo_last_import(store: Store, database: Engine, now: datetime) -> str:
    """Returns what was done, in words. It takes the scheduler's place meanwhile, so that nobody is being invited."""

    async def undo() -> str:
        await save_waiting(store, database)
        return await in_thread(_undo, database, now)

    for _ in range(TRIES):
        async with leased(store, SCHEDULER_LEASE) as lease:
            if lease:
                return await renewing(undo(), lease)
        await asyncio.sleep(PAUSE_SECONDS)
    raise UserError("The bot is busy planning, so nothing was undone. Run dietchat rounds pause, and try again.")


def _undo(database: Engine, now: datetime) -> str:
    with erasing(database) as connection:
        if (last := next(iter(read_imports(connection, undone=False)), None)) is None:
            raise UserError("There is no import to undo.")
        what = f"import of {last.file} on {last.at:%Y-%m-%d at %H:%M} UTC"
        if ids := contacted_since(connection, last):
            raise UserError(
                f"The {what} cannot be undone, as these have been contacted since: {some_of(ids)}."
                " Import a corrected file, or stop someone's invitations with: dietchat roster withdraw ID"
            )
        removed, changed = undo_import(connection, last, now)
        left = "" if has_roster(connection) else " There is now no roster, so a running bot interviews whoever writes."
    return f"Undid the {what}: {removed:,} removed, {changed:,} changed back.{left}"


_USERNAME = re.compile(r"(?:@|(?:https?://)?t\.me/)?(\w{5,32})/?", re.ASCII)


def join_links(people: Sequence[Respondent], bot: str | None) -> list[dict[str, object]]:
    settings = load_settings()
    username = _typed_username(bot) if bot else asyncio.run(_username(settings)) if settings.telegram_token else None
    return [
        {
            "id": person.id,
            "channel": person.channel,
            "site": person.site,
            **ways_to_join(person.join_code, username, settings.twilio_whatsapp_from),
        }
        for person in people
    ]


def _typed_username(text: str) -> str:
    if not (found := _USERNAME.fullmatch(text.strip())):
        raise UserError("--bot takes the username that you chose with @BotFather, such as our_study_bot.")
    return found[1]


async def _username(settings: Settings) -> str | None:
    from telegram.error import TelegramError

    from bot.providers.telegram.provider import Telegram

    telegram = Telegram(settings)
    try:
        return (await telegram.bot.get_me()).username
    except TelegramError as error:
        # Its text can hold the token.
        cause = f"Telegram did not give the bot's username ({type(error).__name__}), so there are no Telegram links"
        typer.echo(f"Warning: {cause}. Give it with --bot, or run: dietchat doctor", err=True)
        return None
    finally:
        await telegram.close()
