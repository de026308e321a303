"""What follows when a message is delivered or fails, whether the provider says so at once or in a receipt."""

import logging
import uuid
from datetime import datetime
from functools import partial

from bot import metrics
from bot.conversation.model import Conversation
from bot.conversation.repository import Change, Conversations
from bot.conversation.stepper import Stepper
from bot.outbound.templates import RefusedTemplates
from bot.providers.messages import (
    NeedsPlainText,
    NeedsTemplate,
    OptedOut,
    Outgoing,
    Receipt,
    SendError,
    TemplateUnusable,
    TryLater,
)
from dialogues.engine.messages import OptOut
from dialogues.engine.turn import begin
from study.events import Delivery, Undelivered

log = logging.getLogger(__name__)

# The pause before each new round, for a phone that was out of reach.
PAUSES = (60, 600, 3600)


class Deliveries:
    def __init__(
        self, ledger: Conversations, stepper: Stepper, template: str | None, refused: RefusedTemplates
    ) -> None:
        self._ledger = ledger
        self._stepper = stepper
        self._template = template
        self._refused = refused

    async def refused(self, outgoing: Outgoing, error: SendError) -> None:
        async def decide(conversation: Conversation, now: datetime) -> Change | None:
            return await self._react(conversation, outgoing.id, outgoing.template, error, now)

        if isinstance(error, OptedOut | NeedsTemplate | TemplateUnusable):
            await self._ledger.change(str(outgoing.address), decide)

    async def receive(self, receipt: Receipt) -> None:
        if await self._ledger.change(str(receipt.address), partial(self._note, receipt)):
            metrics.RECEIPTS.labels(receipt.address.channel, receipt.status).inc()

    async def _note(self, receipt: Receipt, conversation: Conversation, now: datetime) -> Change | None:
        error, replies, message_id = receipt.error, conversation.replies, receipt.message_id
        if not message_id:
            return self._opt_out(conversation, now) if isinstance(error, OptedOut) else None
        delivery = Delivery(id=message_id, interview_id=receipt.interview_id, at=now, status=receipt.status)
        if replies and replies.include(message_id):
            if message_id in replies.delivered or not replies.last_sent(message_id):
                return Change((delivery,))
            if receipt.status in ("delivered", "read"):
                replies.note_delivery(message_id)
        # Outside WhatsApp's window, a template has no plain text to fall back on.
        is_final = receipt.template and isinstance(error, NeedsPlainText)
        if error is None or (not is_final and self._try_again(conversation, message_id, error, now)):
            return Change((delivery,))
        log.warning("A message was not delivered: %s", error, extra={"interview": receipt.interview_id})
        failure = Undelivered(
            id=message_id, interview_id=receipt.interview_id, at=now, kind=error.kind, reason=str(error)
        )
        reaction = await self._react(conversation, message_id, receipt.template, error, now) or Change()
        return Change((delivery, failure, *reaction.events), reaction.outgoing, reaction.entered)

    def _try_again(self, conversation: Conversation, message_id: str, error: SendError, now: datetime) -> bool:
        replies = conversation.current_replies(now)
        if replies is None or not replies.last_sent(message_id):
            return False
        replies.again_for = sorted({*replies.again_for, message_id})
        if replies.again_at:
            return True
        if isinstance(error, NeedsPlainText) and not replies.plain:
            replies.plain, replies.again_at = True, now.timestamp()
        elif isinstance(error, TryLater) and replies.round < len(PAUSES):
            replies.again_at = now.timestamp() + PAUSES[replies.round]
        return replies.again_at is not None

    async def _react(
        self, conversation: Conversation, message_id: str, template: str | None, error: SendError, now: datetime
    ) -> Change | None:
        replies = conversation.replies
        if template and isinstance(error, TemplateUnusable):
            await self._refused.add(template, now)
        if isinstance(error, OptedOut) and conversation.is_last_invitation(message_id):
            return self._opt_out(conversation, now)
        # A later reply means that she has written since, perhaps to opt back in. Its own fate will tell.
        if replies is None or not replies.include(message_id):
            return None
        if isinstance(error, OptedOut):
            return self._opt_out(conversation, now)
        if not isinstance(error, NeedsTemplate) or replies.unseen or not conversation.is_live:
            return None
        replies.unseen = True
        if self._template is None or await self._refused.include(self._template, now):
            return Change()
        first = replies.outgoing(conversation.address, conversation.base_url, now)[0]
        return Change(outgoing=(first.model_copy(update={"id": f"{first.id}-template", "template": self._template}),))

    def _opt_out(self, conversation: Conversation, now: datetime) -> Change | None:
        if conversation.stopped_here:
            return None
        # Someone who was only ever invited has no interview to hold her opt-out.
        blank = partial(begin, uuid.uuid4().hex, channel=conversation.address.channel, country=None, timezone="UTC")
        return self._stepper.step(conversation, conversation.state or blank(now=now), OptOut(), now)
