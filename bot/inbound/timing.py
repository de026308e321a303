"""Messages that reach us out of their time: fetched after an outage, or sent before she saw the question."""

from datetime import datetime, timedelta

from bot.conversation.model import Conversation
from bot.outbound.limits import Limits
from bot.providers.messages import Incoming
from dialogues.engine.messages import Tap, Text

# Twilio's times are whole seconds.
CLOCK_STEP = timedelta(seconds=1)


async def why_no_answer(incoming: Incoming, conversation: Conversation, limits: Limits, now: datetime) -> str | None:
    """A "2" that was meant for another question must not answer the open one."""
    state, heard_at, sent_at = conversation.state, conversation.heard_at, incoming.missed_at or now
    if (state or conversation.desk) and heard_at and incoming.missed_at and sent_at + CLOCK_STEP <= heard_at:
        return "late"
    if state is None or heard_at is None:
        return None
    if conversation.replies and conversation.replies.unseen and conversation.is_live:
        return "unprompted"
    if not conversation.last_heard(incoming.input):
        return None
    unanswered = sent_at + CLOCK_STEP <= state.updated_at or await limits.holds_back(incoming.address, now)
    return "repeat" if unanswered else None


def missed_tap(incoming: Incoming, conversation: Conversation) -> Tap | None:
    """One sent before the question was cannot be a tap on it."""
    said, sent_at, replies = incoming.input, incoming.missed_at, conversation.replies
    if incoming.address.channel != "whatsapp" or not (isinstance(said, Text) and sent_at and replies):
        return None
    return replies.tap_for(said.text) if sent_at + CLOCK_STEP > replies.at else None
