"""One incoming message, and what the stages of `bot.inbound` have found out about it so far."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.conversation.model import Change, Conversation
from bot.providers.messages import Incoming
from dialogues.engine.messages import Input, Message, OptOut, Text
from dialogues.engine.state import State
from dialogues.reading.commands import Command

# Why a message must not answer the open question: it was overtaken by a later one, it is the last one sent again,
# or the question has not reached the phone.
Mistiming = Literal["late", "repeat", "unprompted"]


@dataclass
class Arrival:
    incoming: Incoming
    conversation: Conversation
    now: datetime
    # The input for the dialogue, and the command in it.
    said: Input
    command: Command | None
    # The interview that takes the message. It may be new, and not yet in the conversation.
    interview: State
    # The name of the limit that the sender is over.
    limit: str | None = None
    mistiming: Mistiming | None = None
    # Whether it must first be decided who is writing, and whether an interview is due.
    needs_admission: bool = False
    # The end of an interview whose time ran out before the message came.
    expiry: Change = field(default_factory=Change)

    @property
    def text(self) -> str:
        return self.said.text if isinstance(self.said, Text) else ""

    @property
    def is_stop(self) -> bool:
        return self.command == "stop" or isinstance(self.said, OptOut)

    @property
    def under_way(self) -> State | None:
        """The interview, unless it is new or over."""
        state = self.interview
        return state if state is self.conversation.state and (state.is_live or state.status == "stopped") else None

    def notice(self, message: Message) -> Change:
        return self.conversation.notice(message, self.now)
