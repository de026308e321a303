"""How far a study's set-up has got, and what a study that is begun in the browser starts with."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Final

from bot.invitations.routing import routing_faults
from bot.operations.configuration import Standing, standing
from bot.runtime import Runtime
from bot.store.records import in_thread
from study.database import count_in
from study.protocol import Sending, Study
from study.rounds.hours import Hours
from study.tables import respondents

# The store's note that someone has begun a practice interview.
PRACTISED: Final = "practised"


@dataclass(frozen=True)
class Checklist:
    """`lacking` has the channels that the study invites by, and that no provider carries."""

    study: Study | None
    people: int
    lacking: list[str]
    faults: list[str]
    has_practised: bool
    standing: Standing

    @property
    def is_launched(self) -> bool:
        return self.study is not None and self.standing != "not_launched"

    @property
    def channels(self) -> list[str]:
        """Those that the study invites by, in any of its countries."""
        return _channels_of(self.study)

    @property
    def done(self) -> dict[str, bool]:
        """The steps, in order."""
        return {
            "study": self.study is not None,
            "roster": self.people > 0,
            "channels": self.study is not None and not (self.lacking or self.faults),
            "practice": self.has_practised,
            "forecast": self.is_launched,
        }

    @property
    def next_step(self) -> str | None:
        """Practice is advised before the launch, and never needed."""
        passed = ["practice"] if self.is_launched else []
        return next((step for step, is_done in self.done.items() if not is_done and step not in passed), None)

    @property
    def may_launch(self) -> bool:
        return self.study is not None and not self.faults


async def read_checklist(bot: Runtime) -> Checklist:
    study = bot.config.study
    used = _channels_of(study) if study and study.rounds else []
    return Checklist(
        study,
        await bot.records.run(count_in, respondents, respondents.c.active),
        [channel for channel in used if channel not in ("web", *bot.providers.channels)],
        # Reading the roster for every page would be slow, so people's own channels are checked at the launch.
        list(routing_faults(bot.providers, study, bot.settings, ())) if study else [],
        bool(await bot.store.note(PRACTISED)),
        await in_thread(standing, bot.database),
    )


def today_in(zones: Iterable[str], now: datetime) -> date:
    """The first day of a round that is open at once in all of these zones."""
    return min((Hours(Sending(), zone).today(now) for zone in zones), default=now.date())


def _channels_of(study: Study | None) -> list[str]:
    return list(dict.fromkeys(each.sending.channel for each in study.in_each_country.values())) if study else []
