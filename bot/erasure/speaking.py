"""Hearing and answering outside any interview, so that nothing reaches a transcript."""

import uuid
from datetime import datetime

from bot.conversation.model import Conversation
from bot.conversation.replies import Replies
from bot.conversation.repository import Change
from bot.providers.messages import Address
from dialogues.engine.context import Context
from dialogues.engine.messages import Input, Message, Text
from dialogues.engine.state import State
from dialogues.engine.turn import begin
from dialogues.reading.commands import Command, command_in


def blank_interview(address: Address, now: datetime) -> State:
    return begin(uuid.uuid4().hex, channel=address.channel, country=None, timezone="UTC", now=now)


def command_of(context: Context, conversation: Conversation, said: Input, now: datetime) -> Command | None:
    state = conversation.state or blank_interview(conversation.address, now)
    return command_in(context, state, said.text) if isinstance(said, Text) else None


def reply(conversation: Conversation, message: Message, now: datetime, interview_id: str = "") -> Change:
    replies = Replies(turn=uuid.uuid4().hex, interview_id=interview_id, at=now, messages=(message,))
    return Change(outgoing=replies.outgoing(conversation.address, conversation.base_url, now))


_LONGEST = 200


def text_of(said: Input) -> str:
    return said.text if isinstance(said, Text) and len(said.text) <= _LONGEST else ""
