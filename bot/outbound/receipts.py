"""What follows when a message is delivered or fails, whether the provider says so at once or in a receipt."""

import logging
from datetime import datetime, timedelta
from functools import partial

from bot import metrics
from bot.conversation.model import Change, Conversation
from bot.conversation.opt_outs import opt_out
from bot.conversation.repository import Conversations
from bot.conversation.stepper import Stepper
from bot.providers.messages import (
    NeedsPlainText,
    NeedsTemplate,
    OptedOut,
    Outgoing,
    PictureLost,
    Receipt,
    SendError,
    TemplateUnusable,
    TryLater,
)
from bot.providers.registry import Providers
from bot.store.base import Store
from study.events import Delivery, Undelivered

log = logging.getLogger(__name__)

# The pause before each new round, for a phone that was out of reach.
PAUSES = (60, 600, 3600)
# A template that WhatsApp has refused is sent to nobody for this long, which is WhatsApp's shortest pause.
REFUSED_TEMPLATE_PAUSE = timedelta(hours=3)
_REFUSED = "refused-template:"


async def was_just_refused(store: Store, template: str, now: datetime) -> bool:
    refused_at = await store.note(f"{_REFUSED}{template}")
    return refused_at is not None and now < datetime.fromisoformat(refused_at) + REFUSED_TEMPLATE_PAUSE


class Receipts:
    def __init__(self, conversations: Conversations, stepper: Stepper, providers: Providers, store: Store) -> None:
        self._conversations = conversations
        self._stepper = stepper
        self._providers = providers
        self._store = store

    async def refused(self, outgoing: Outgoing, error: SendError) -> None:
        async def decide(conversation: Conversation, now: datetime) -> Change | None:
            return await self._react(conversation, outgoing.id, outgoing.template, error, now)

        if isinstance(error, OptedOut | NeedsTemplate | TemplateUnusable):
            await self._conversations.change(str(outgoing.address), decide)

    async def receive(self, receipt: Receipt) -> None:
        if await self._conversations.change(str(receipt.address), partial(self._note, receipt)):
            metrics.RECEIPTS.labels(receipt.address.channel, receipt.status).inc()

    async def _note(self, receipt: Receipt, conversation: Conversation, now: datetime) -> Change | None:
        error, replies, message_id = receipt.error, conversation.replies, receipt.message_id
        if not message_id:
            return opt_out(self._stepper, conversation, now) if isinstance(error, OptedOut) else None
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
        if isinstance(error, PictureLost) and replies.round == 0:
            replies.again_at = now.timestamp()
        elif isinstance(error, NeedsPlainText) and not replies.plain:
            replies.plain, replies.again_at = True, now.timestamp()
        elif isinstance(error, TryLater) and replies.round < len(PAUSES):
            replies.again_at = now.timestamp() + PAUSES[replies.round]
        return replies.again_at is not None

    async def _react(
        self, conversation: Conversation, message_id: str, template: str | None, error: SendError, now: datetime
    ) -> Change | None:
        replies = conversation.replies
        if template and isinstance(error, TemplateUnusable):
            await self._store.put_note(f"{_REFUSED}{template}", now.isoformat())
        if isinstance(error, OptedOut) and conversation.is_last_invitation(message_id):
            return opt_out(self._stepper, conversation, now)
        # A later reply means that the address has written since, perhaps to opt back in. Its own receipt will tell.
        if replies is None or not replies.include(message_id):
            return None
        if isinstance(error, OptedOut):
            return opt_out(self._stepper, conversation, now)
        if not isinstance(error, NeedsTemplate) or replies.unseen or not conversation.is_live:
            return None
        replies.unseen = True
        provider = self._providers.for_address(conversation.address, conversation.provider)
        resume = provider.resume_template if provider else None
        if resume is None or await was_just_refused(self._store, resume, now):
            return Change()
        first = replies.outgoing(conversation.address, conversation.base_url, now)[0]
        return Change(outgoing=(first.model_copy(update={"id": f"{first.id}-template", "template": resume}),))
