"""Previewing and erasing one person's data, and listing the consent texts that people saw."""

import asyncio
import uuid
from dataclasses import dataclass

from sqlalchemy import Connection, Engine

from bot.config.places import named_country
from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.erasure.eraser import Eraser
from bot.erasure.finding import Finder
from bot.errors import UserError
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import require_conversations, require_data, up_to_date, with_stores
from bot.store.archive import archive_waiting
from bot.store.base import Clock, Store, system_clock
from study.database import snapshot
from study.privacy.consent import ConsentText, consent_texts
from study.privacy.erasing import begin_erasure, count_rows, erasing
from study.privacy.subject import Subject

TRIES, PAUSE_SECONDS = 20, 0.5


@dataclass(frozen=True)
class Who:
    """An id, a phone number or an interview. `kind` says which, and `country` how to read a national number."""

    text: str
    kind: str | None = None
    country: str | None = None


@dataclass(frozen=True)
class Preview:
    subject: Subject
    rows: dict[str, int]
    conversations: int


def preview_erasure(settings: Settings, who: Who) -> Preview | None:
    """None if the person has been erased already."""
    if require_data(settings).database_url:
        require_conversations(settings)

    async def preview(store: Store, database: Engine) -> Preview | None:
        await Eraser(settings, store, database, system_clock).copy_list()
        await archive_waiting(store, database)
        with snapshot(database) as connection:
            finder = _finder(settings, connection, who)
            if subject := finder.subject(who.text, who.kind):
                stored = await asyncio.gather(*map(store.load, subject.own | subject.former))
                found = Preview(subject, count_rows(connection, subject), sum(map(bool, stored)))
                if found.rows or (found.conversations and not finder.was_erased(who.text)):
                    return found
            if finder.was_erased(who.text):
                return None
        raise UserError(
            f"Nothing is stored under {who.text}. Give an id as the roster has it, an interview's id,"
            " or a number with + and its country code."
        )

    return with_stores(settings, preview)


def erase(settings: Settings, who: Who, shown: Preview | None, clock: Clock = system_clock) -> None:
    """With no preview, it only finishes earlier erasures that were cut off."""

    async def run(store: Store, database: Engine) -> None:
        eraser = Eraser(settings, store, database, clock)
        if shown:
            await archive_waiting(store, database)
            begin_erasing(settings, database, who, shown.subject.people, clock)
        await eraser.copy_list()
        for _ in range(TRIES):
            if await eraser.finish() and await eraser.overwrite():
                return
            await asyncio.sleep(PAUSE_SECONDS)
        raise UserError("She is erased, but the stores were too busy to clear the last traces. Run the command again.")

    with_stores(settings, run)


def begin_erasing(settings: Settings, database: Engine, who: Who, people: set[str], clock: Clock) -> None:
    """Deletes the records at once. A running bot clears the conversations within seconds."""
    with erasing(database) as connection:
        # The person is looked up again, as they may have written while the preview was being read.
        subject = _finder(settings, connection, who).subject(who.text, who.kind)
        if subject is None or subject.people != people:
            raise UserError("The roster has just changed, so nothing was erased. Run the command again.")
        begin_erasure(connection, uuid.uuid4().hex, subject, clock())


def shown_consent_texts(settings: Settings, version: str | None, progress: Progress = SILENT) -> list[ConsentText]:
    with up_to_date(settings, progress) as database, snapshot(database) as connection:
        found = list(consent_texts(connection, version and version.strip().lower()))
    if version and not found:
        raise UserError(f"No stored interview has the consent version {version}. For all of them: dietchat consent")
    return found


def _finder(settings: Settings, connection: Connection, who: Who) -> Finder:
    if who.country:
        return Finder(connection, [named_country(who.country)])
    study = load_study(settings)
    return Finder(connection, list(filter(None, (*(study.countries if study else ()), settings.country))))
