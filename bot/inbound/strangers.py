"""Keeps paid replies to people who are not on the roster to a small share of the day's cap."""

import logging
from dataclasses import replace
from datetime import datetime

from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.conversation.repository import Change, Decision
from bot.outbound.limits import Limits
from bot.providers.messages import PAID_CHANNELS
from bot.store.roster_check import RosterCheck
from study.roster.lookup import people_at

log = logging.getLogger(__name__)


class StrangerReplies:
    def __init__(self, roll: Roll, check: RosterCheck, limits: Limits) -> None:
        self._roll = roll
        self._check = check
        self._limits = limits

    async def ration(self, decide: Decision, conversation: Conversation, now: datetime) -> Change | None:
        """Stands around a message's decision, so that it covers every kind of reply. Only the reply is dropped."""
        was_admitted = _is_admitted(conversation)
        change, address = await decide(conversation, now), conversation.address
        if (
            not (change and change.outgoing and address.channel in PAID_CHANNELS)
            or was_admitted
            or _is_admitted(conversation)
        ):
            return change
        if not await self._check.has_roster():
            return change
        members = await self._roll.sql_unless_away(people_at, str(address))
        if members or await self._limits.spend_on_stranger(now):
            return change
        log.warning("A stranger gets no reply: strangers have had their share of DIETCHAT_PAID_MESSAGES_PER_DAY.")
        return replace(change, outgoing=())


def _is_admitted(conversation: Conversation) -> bool:
    state = conversation.state
    return bool(conversation.desk or conversation.is_live or (state and state.enrolment))
