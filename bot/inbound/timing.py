"""Time in a conversation: its timers, and messages that were fetched late or sent before the question was seen."""

import logging
from datetime import datetime, timedelta
from functools import partial

from pydantic import ValidationError

from bot.conversation.arrival import Mistiming
from bot.conversation.model import Change, Conversation
from bot.enumerators.interviews import EnumeratorTurn
from bot.outbound.limits import Limits
from bot.providers.messages import Incoming
from bot.runtime import Runtime
from dialogues.engine.messages import Tap, Text

log = logging.getLogger(__name__)

TIMER_RETRY_SECONDS = 30
# Providers' times are whole seconds.
CLOCK_STEP = timedelta(seconds=1)
# More than a provider's clock and this machine's are likely to differ by.
CLOCK_ERROR = timedelta(minutes=1)


async def mistiming_of(
    incoming: Incoming, conversation: Conversation, limits: Limits, now: datetime
) -> Mistiming | None:
    """Why the message must not answer the open question, if so. A "2" may have been meant for an earlier one."""
    state, heard_at, sent_at = conversation.state, conversation.heard_at, incoming.missed_at or now
    if (state or conversation.enumerator) and heard_at and incoming.missed_at and sent_at + CLOCK_STEP <= heard_at:
        return "late"
    if state is None or heard_at is None:
        return None
    if conversation.replies and conversation.replies.unseen and conversation.is_live:
        return "unprompted"
    if not conversation.last_heard(incoming.input):
        is_sequel = incoming.is_late_webhook and heard_at < sent_at
        return "late" if is_sequel and _came_before_question(conversation, sent_at) else None
    unanswered = sent_at + CLOCK_STEP <= state.updated_at or await limits.holds_back(incoming.address, now)
    return "repeat" if unanswered else None


def _came_before_question(conversation: Conversation, sent_at: datetime) -> bool:
    """After an outage, a second try at one question can arrive when the first has already been answered."""
    replies = conversation.replies
    return bool(conversation.is_live and replies and not replies.held_until and sent_at + CLOCK_ERROR <= replies.at)


def missed_tap(incoming: Incoming, conversation: Conversation) -> Tap | None:
    """The button that a late-fetched WhatsApp text names, unless the text was sent before the question."""
    said, sent_at, replies = incoming.input, incoming.missed_at, conversation.replies
    if incoming.address.channel != "whatsapp" or not (isinstance(said, Text) and sent_at and replies):
        return None
    return replies.tap_for(said.text) if sent_at + CLOCK_STEP > replies.at else None


async def fire_timers(bot: Runtime) -> bool:
    """Runs the timers that are due. True if there were any, as more may be waiting."""
    now = bot.clock().timestamp()
    due = await bot.store.claim_timers(now, now + TIMER_RETRY_SECONDS)
    for address in due:
        try:
            await bot.conversations.change(address, partial(_wake, bot))
        except ValidationError:
            log.error("A timer waits, as its conversation cannot be read. Is a newer dietchat running too?")
    return bool(due)


async def _wake(bot: Runtime, conversation: Conversation, now: datetime) -> Change | None:
    if conversation.enumerator:
        turn = EnumeratorTurn(bot.stepper, conversation, conversation.enumerator, now)
        turn.close_expired()
        if turn.events:
            return turn.change()
    state, wake_at = conversation.state, conversation.wake_at
    if state is None or wake_at is None or wake_at > now.timestamp():
        return None
    if conversation.held and wake_at == conversation.held_until:
        return bot.stepper.step(conversation, state, conversation.held.pop(0), now)
    if state.expires_at and state.expires_at <= now:
        return bot.stepper.expire(conversation, state, now)
    return Change(outgoing=conversation.send_again(now))
