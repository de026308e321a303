"""A running worker's settings, study and context, which `jobs/reloading.py` replaces as they change."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime

from bot.config.places import Place, place_of, study_place
from bot.config.settings import Settings
from bot.config.study_copy import LARGEST_FILE_BYTES
from bot.config.study_file import load_study
from bot.config.study_sync import Trouble
from bot.errors import UserError
from dialogues.engine.context import Context
from study.database import DatabaseUnavailable
from study.protocol import Incentive, Study
from study.roster.people import Respondent
from study.rounds.case import Case
from study.rounds.plan import Plan


class Configuration:
    def __init__(self, settings: Settings, context: Context) -> None:
        self.settings = settings
        self.context = context
        self.study: Study | None = None
        self.trouble: Trouble | None = None
        self.is_paused = False
        self.reload: Callable[[], Awaitable[None]] | None = None
        self.last_read = self.read_file()
        # The first reload reports a faulty file, and takes the latest version in its place.
        with suppress(UserError):
            self.study = load_study(settings)

    async def reread_study(self) -> None:
        """Reloads at once if the study file has changed, so that nothing is sent by a study that was just edited."""
        if self.reload and await asyncio.to_thread(self.read_file) != self.last_read:
            with suppress(DatabaseUnavailable):
                await self.reload()

    def read_file(self) -> bytes | None:
        try:
            with self.settings.study_path.open("rb") as file:
                return file.read(LARGEST_FILE_BYTES + 1)
        except OSError:
            return None

    @property
    def has_rounds(self) -> bool:
        return bool(self.study and self.study.rounds)

    @property
    def is_shut(self) -> bool:
        """Whether a study without rounds lets nobody begin. With rounds, each person's plan decides."""
        return self.is_paused and self.study is not None and not self.has_rounds

    @property
    def place(self) -> Place:
        """The place of people whose address does not tell where they are."""
        return study_place(self.study, self.settings.place)

    def place_of(self, person: Respondent) -> Place:
        return place_of(person, self.study, self.settings.place)

    def incentive_in(self, country: str | None) -> Incentive | None:
        return self.study.incentives.get(country or "") if self.study else None

    def plan(self, case: Case, now: datetime) -> Plan:
        assert self.study
        place = self.place_of(case.person)
        return Plan(self.study.in_country(place.country), case, place.timezone, self.context.options.expires_after, now)
