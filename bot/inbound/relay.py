"""A turn whose replies go back in the response to the request that brought the message, and never into an outbox."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from bot.conversation.model import Change, Conversation
from bot.conversation.parts import ANSWERS_KEPT, Answer, Choice, Reply
from bot.conversation.repository import Decision
from bot.erasure.scrubbing import FAREWELL
from bot.errors import OverLimit
from bot.providers.messages import Incoming, Outgoing
from bot.providers.render import Rendered
from dialogues.engine.context import PICTURE_CHANNELS
from dialogues.record import Record
from study.events import Turn


@dataclass
class Relay:
    """Wraps one message's decision. Afterwards `replies` has what would have been sent."""

    replies: tuple[Outgoing, ...] = field(default=(), kw_only=True)

    async def __call__(self, decide: Decision, conversation: Conversation, now: datetime) -> Change | None:
        change = await decide(conversation, now)
        if change and conversation.held:
            # A held message would be answered only after this request has ended.
            raise OverLimit("sender_messages_per_minute")
        self.replies = change.outgoing if change else ()
        return change and replace(change, outgoing=())


@dataclass
class ApiRelay(Relay):
    """Keeps each answer for a retry. Afterwards `answer` has it, or None for a duplicate too old to answer."""

    incoming: Incoming
    result_of: Callable[[Record], dict[str, Any]]
    answer: Answer | None = None

    async def __call__(self, decide: Decision, conversation: Conversation, now: datetime) -> Change | None:
        # The address carries what the caller can show, which applies to any interview that this message begins.
        conversation.address = self.incoming.address
        if (change := await super().__call__(decide, conversation, now)) is None:
            silence = self._answer(conversation, Change()) if conversation.stopped else None
            self.answer = conversation.relayed.get(self.incoming.id, silence)
            return None
        self.answer = self._answer(conversation, change)
        kept = [*conversation.relayed.items(), (self.incoming.id, self.answer)]
        conversation.relayed = dict(kept[-ANSWERS_KEPT:])
        return change

    def _answer(self, conversation: Conversation, change: Change) -> Answer:
        record = next((event.record for event in reversed(change.events) if isinstance(event, Turn)), None)
        state = conversation.state if record or conversation.is_live else None
        shows_pictures = state is not None and state.channel in PICTURE_CHANNELS
        is_finished = state is not None and state.status == "finished"
        is_asked = conversation.erasure or (conversation.admission and conversation.admission.asked_who)
        is_erased = any(each.interview_id == FAREWELL for each in self.replies)
        return Answer(
            replies=[self._reply(each.content, shows_pictures) for each in self.replies],
            over=not (conversation.is_live or is_asked),
            status="stopped" if conversation.stopped or is_erased else state.status if state else None,
            interview_id=state.id if state else None,
            result=self.result_of(record) if record and is_finished else None,
        )

    def _reply(self, part: Rendered, shows_pictures: bool) -> Reply:
        url = f"{self.incoming.base_url}/pictures/{part.picture}.jpg" if part.picture and shows_pictures else None
        options = [
            Choice(number=option.number, letter=option.letter or None, label=option.label, alone=option.alone)
            for option in part.options
        ]
        return Reply(text=part.text, options=options, picture_url=url)
