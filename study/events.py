"""What the bot hands to SQL."""

import uuid
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from dialogues.engine.context import Context
from dialogues.engine.messages import Edit, Input, Late, Message, Tap, Text, Ticks
from dialogues.engine.recording import record_of
from dialogues.engine.state import State
from dialogues.record import Record
from study.enumerators.calls import Call
from study.inbox import InboxEntry
from study.rounds.events import Invitation, ParticipationEvent


class Turn(BaseModel):
    """One line of a transcript, and the interview's record after it."""

    event: Literal["turn"] = "turn"
    version: Literal[1] = 1
    id: str
    at: datetime
    kind: str
    said: str
    replies: tuple[Message, ...]
    record: Record
    address: str | None


class Undelivered(BaseModel):
    event: Literal["undelivered"] = "undelivered"
    version: Literal[1] = 1
    id: str
    interview_id: str
    at: datetime
    kind: str
    reason: str


# In the order in which one may follow another.
DeliveryStatus = Literal["sent", "failed", "delivered", "read"]


class Delivery(BaseModel):
    """A receipt. As with `Undelivered`, its id starts with the id of the turn in the transcript."""

    event: Literal["delivery"] = "delivery"
    version: Literal[1] = 1
    id: str
    interview_id: str
    at: datetime
    status: DeliveryStatus


StudyEvent = Annotated[
    Turn | Undelivered | Delivery | Invitation | ParticipationEvent | Call | InboxEntry, Field(discriminator="event")
]


def turn_of(
    context: Context, state: State, said: Input, replies: tuple[Message, ...], now: datetime, address: str | None = None
) -> Turn:
    """`state` and `replies` are what the step returned."""
    return Turn(
        id=uuid.uuid4().hex,
        at=now,
        kind="text" if isinstance(said, Ticks) else type(said).__name__.lower(),
        said=_words(said),
        replies=replies,
        record=record_of(context, state),
        address=address,
    )


def _words(said: Input) -> str:
    match said:
        case Text(text) | Edit(text) | Late(text):
            # PostgreSQL refuses NUL.
            return text.replace("\0", " ")
        case Tap(token, number):
            return f"{token}:{number}"
        case _:
            return ""
