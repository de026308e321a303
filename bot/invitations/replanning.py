"""After a change to the study or its roster, goes once through the people whom it concerns."""

import hashlib
from datetime import datetime

from pydantic import BaseModel

from bot.runtime import Runtime
from study.roster.people import roster_mark
from study.rounds.writing import people_after

NOTE = "rounds-planned"


class Mark(BaseModel):
    version: int = 1
    study: str = ""
    size: int = 0
    changed_at: datetime | None = None


class Replanning:
    """A pass that is cut off begins again, as the mark is saved only at its end."""

    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._goal: Mark | None = None
        self._since: datetime | None = None
        self._after = ""

    async def people(self, paused: str | None, most: int) -> list[str]:
        """The next ids to replan, to be passed to `done` afterwards. Empty once all are planned."""
        assert self._bot.config.study
        keys = {"rounds", "sending", "countries", "by_country", "min_age", "max_age"}
        rules = self._bot.config.study.model_dump_json(include=keys)
        study = hashlib.sha256(f"{rules}{paused}".encode()).hexdigest()
        if self._goal is None or self._goal.study != study:
            size, changed_at = await self._bot.records.run(roster_mark)
            goal = Mark(study=study, size=size, changed_at=changed_at)
            last = Mark.model_validate_json(await self._bot.store.note(NOTE) or "{}")
            if goal == last:
                self._goal = None
                return []
            if last.study != study:
                # Should the study be changed back halfway, the old mark must not pass for current.
                await self._bot.store.put_note(NOTE, Mark().model_dump_json())
            self._goal, self._since, self._after = goal, last.changed_at if last.study == study else None, ""
        ids = await self._bot.records.run(people_after, self._after, self._since, most)
        if not ids:
            await self._bot.store.put_note(NOTE, self._goal.model_dump_json())
            self._goal = None
        return ids

    def done(self, ids: list[str]) -> None:
        self._after = ids[-1] if ids else self._after
