"""What `dietchat erase` does, before and after it asks."""

import asyncio
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.erasure.eraser import Eraser, save_waiting
from bot.erasure.finding import Finder
from bot.errors import UserError
from bot.store.base import Store
from study.database import snapshot
from study.privacy.erasing import begin_erasure, count_rows, erasing
from study.privacy.subject import Subject

TRIES, PAUSE_SECONDS = 20, 0.5


@dataclass(frozen=True)
class Preview:
    subject: Subject
    rows: dict[str, int]
    conversations: int


class Erasing:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        database: Engine,
        countries: Sequence[str],
        clock: Callable[[], datetime],
    ) -> None:
        self._store = store
        self._database = database
        self._countries = countries
        self._clock = clock
        self._eraser = Eraser(settings, store, database, self._clock)

    async def preview(self, who: str, kind: str | None) -> Preview | None:
        """None if she has been erased already."""
        await self._eraser.copy_list()
        await save_waiting(self._store, self._database)
        with snapshot(self._database) as connection:
            finder = Finder(connection, self._countries)
            if subject := finder.subject(who, kind):
                stored = await asyncio.gather(*map(self._store.load, subject.own | subject.former))
                preview = Preview(subject, count_rows(connection, subject), sum(map(bool, stored)))
                if preview.rows or (preview.conversations and not finder.was_erased(who)):
                    return preview
            if finder.was_erased(who):
                return None
        raise UserError(
            f"Nothing is stored under {who}. Give an id as the roster has it, an interview's id,"
            " or a number with + and its country code."
        )

    async def begin(self, who: str, kind: str | None, shown: Subject) -> None:
        """She is looked up again, as she may have written while the operator read."""
        await save_waiting(self._store, self._database)
        with erasing(self._database) as connection:
            subject = Finder(connection, self._countries).subject(who, kind)
            if subject is None or subject.people != shown.people:
                raise UserError("The roster has just changed, so nothing was erased. Run the command again.")
            begin_erasure(connection, uuid.uuid4().hex, subject, self._clock())

    async def finish(self) -> bool:
        """False if the scheduler or a long reader has kept it from its last step."""
        await self._eraser.copy_list()
        for _ in range(TRIES):
            if await self._eraser.finish() and await self._eraser.overwrite():
                return True
            await asyncio.sleep(PAUSE_SECONDS)
        return False
