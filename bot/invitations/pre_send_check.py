"""Checks that an invitation, reminder or nudge is still wanted, just before each attempt to send it."""

import logging
from datetime import datetime

from bot.invitations.inviting import SOON
from bot.providers.messages import Outgoing
from bot.runtime import Runtime
from bot.store.base import StoreUnavailable
from study.database import DatabaseUnavailable
from study.notes import PAUSED, read_notes
from study.rounds.events import number_in
from study.rounds.reading import read_cases

log = logging.getLogger(__name__)


async def open_until(bot: Runtime, outgoing: Outgoing) -> datetime | None:
    """Until when the message may be delivered. None if it must not go now, or if the check fails."""
    try:
        return await _open_until(bot, outgoing)
    except DatabaseUnavailable:
        return None
    except StoreUnavailable:
        raise
    except Exception:
        log.exception("An invitation could not be checked, and is withdrawn")
        return None


async def _open_until(bot: Runtime, outgoing: Outgoing) -> datetime | None:
    await bot.config.reread_study()
    cases = await bot.records.run(read_cases, [outgoing.respondent_id or ""])
    if not (cases and bot.config.study) or PAUSED in await bot.records.run(read_notes):
        return None
    live, now = await bot.cases.find(cases[0]), bot.clock()
    plan, written_at = bot.config.plan(live.case, now), outgoing.queued_at
    if str(outgoing.address) not in live.addresses or plan.hours.today(written_at) != plan.hours.today(now):
        return None
    if any(each.heard_at and each.heard_at > written_at for each in live.conversations.values()):
        return None
    until, number = plan.hours.open_until(now), number_in(outgoing.id)
    if outgoing.is_requested and now < written_at + SOON:
        until = max(until or now, written_at + SOON)
    wanted = (round_plan.wanted_until(outgoing.interview_id, number) for round_plan in plan.round_plans)
    return min(until, last) if until and (last := next(filter(None, wanted), None)) else None
