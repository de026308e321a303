"""A running worker's settings, study and context. The study file and the catalogue may change while it runs."""

import asyncio
import logging
from datetime import datetime

from bot.config.places import Place, place_of, study_place
from bot.config.settings import Settings
from bot.config.study_file import LARGEST_FILE_BYTES, load_study
from bot.errors import UserError
from dialogues.engine.context import Context
from study.protocol import Incentive, Study
from study.roster.people import Respondent
from study.rounds.case import Case
from study.rounds.plan import Plan

log = logging.getLogger(__name__)


class Configuration:
    def __init__(self, settings: Settings, context: Context) -> None:
        self.settings = settings
        self.context = context
        self.study: Study | None = None
        self._last_read = b""
        self._read_study()

    async def reread_study(self) -> None:
        await asyncio.to_thread(self._read_study)

    def _read_study(self) -> None:
        """While the file is faulty or missing, the last good study stays in use."""
        content = b""
        try:
            if path := self.settings.study_file:
                with path.open("rb") as file:
                    content = file.read(LARGEST_FILE_BYTES)
                if content != self._last_read:
                    self.study = load_study(self.settings)
        except (UserError, OSError) as error:
            if content != self._last_read:
                log.error("The study file is not used as it is now: %s", error)
        self._last_read = content

    @property
    def has_rounds(self) -> bool:
        return bool(self.study and self.study.rounds)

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
