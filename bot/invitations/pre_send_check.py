"""The last look at a message that we started, just before each attempt to send it."""

import logging
from collections.abc import Callable
from datetime import datetime

from bot.conversation.cases import Roll
from bot.providers.messages import Outgoing
from bot.store.base import StoreUnavailable
from study.database import DatabaseUnavailable
from study.rounds.events import number_in
from study.rounds.notes import PAUSED, read_notes
from study.rounds.reading import read_cases

log = logging.getLogger(__name__)


class Gate:
    def __init__(self, roll: Roll, clock: Callable[[], datetime]) -> None:
        self._roll = roll
        self._clock = clock

    async def open_until(self, outgoing: Outgoing) -> datetime | None:
        """None if it must not go now, or if that cannot be told."""
        try:
            return await self._open_until(outgoing)
        except DatabaseUnavailable:
            return None
        except StoreUnavailable:
            raise
        except Exception:
            log.exception("An invitation could not be checked, and is withdrawn")
            return None

    async def _open_until(self, outgoing: Outgoing) -> datetime | None:
        await self._roll.reread_study()
        cases = await self._roll.sql(read_cases, [outgoing.respondent_id or ""])
        if not (cases and self._roll.study) or PAUSED in await self._roll.sql(read_notes):
            return None
        found, now = await self._roll.find(cases[0]), self._clock()
        plan, written_at = self._roll.plan(found.case, now), outgoing.queued_at
        if str(outgoing.address) not in found.addresses or plan.hours.today(written_at) != plan.hours.today(now):
            return None
        if any(each.heard_at and each.heard_at > written_at for each in found.conversations.values()):
            return None
        until, number = plan.hours.open_until(now), number_in(outgoing.id)
        wanted = (course.wanted_until(outgoing.interview_id, number) for course in plan.courses)
        return min(until, last) if until and (last := next(filter(None, wanted), None)) else None
