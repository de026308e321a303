"""Puts a message that finally failed back in its outbox, if it is still the right thing to send."""

from datetime import datetime
from typing import Literal

from bot.conversation.model import Conversation
from bot.conversation.repository import Change, Conversations
from study.failures import Failure

Result = Literal["queued", "stale", "opted_out", "needs_template"]


async def resend(ledger: Conversations, failure: Failure) -> Result:
    result: Result = "stale"

    async def decide(conversation: Conversation, now: datetime) -> Change | None:
        nonlocal result
        result = _prospect(conversation, failure, now)
        return Change(outgoing=conversation.send_again(now)) if result == "queued" else None

    await ledger.change(failure.address, decide)
    return result


def _prospect(conversation: Conversation, failure: Failure, now: datetime) -> Result:
    if conversation.stopped:
        return "opted_out"
    replies = conversation.current_replies(now)
    if replies is None or not replies.last_sent(failure.id):
        return "stale"
    return "needs_template" if replies.unseen or failure.kind == "needs_template" else "queued"
