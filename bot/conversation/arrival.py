"""Where it is decided who is writing, and what becomes of her message."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from bot.conversation.model import Conversation
from bot.conversation.repository import Change
from dialogues.engine.messages import Input
from dialogues.engine.state import State
from dialogues.reading.commands import Command


@dataclass(frozen=True)
class Arrival:
    """A message that is new, within the limits, and no opt-out. From a stopped address, only a START arrives."""

    conversation: Conversation
    said: Input
    command: Command | None
    now: datetime
    # The interview that would take it, unless it is over.
    under_way: State | None


@dataclass(frozen=True)
class Entry:
    """The interview, new or not, that takes the next step, and the input for it."""

    state: State
    said: Input


class Reception(Protocol):
    def wants(self, conversation: Conversation, said: Input, now: datetime) -> bool:
        """Asked on every turn, so without I/O. Where a new interview would begin, `admit` is asked in any case."""

    async def admit(self, arrival: Arrival) -> Entry | Change | None:
        """A Change has dealt with the message. None leaves it to the next reception, and at last to the dialogue.

        It is part of a ledger's decision: it may edit the conversation, and may be asked again.
        """
