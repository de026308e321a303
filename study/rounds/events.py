"""What the rounds hand to SQL, besides the turns."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from study.rounds.case import Attempt, ParticipationKind

InvitationKind = Literal["invitation", "reminder", "nudge"]
_PREFIX = "invite-"


class Invitation(BaseModel):
    """An invitation, reminder or nudge, and its number within the contact."""

    event: Literal["invitation"] = "invitation"
    version: Literal[1] = 1
    contact_id: str
    number: int
    kind: InvitationKind
    channel: str
    at: datetime

    @property
    def id(self) -> str:
        return f"{_PREFIX}{self.contact_id}-{self.number}"

    @property
    def attempt(self) -> Attempt:
        return Attempt(self.number, self.kind, self.channel, self.at)


class ParticipationEvent(BaseModel):
    """An opt-out, opt-in or answer on consent, by one person or by everyone at an address."""

    event: Literal["wish"] = "wish"
    version: Literal[1] = 1
    kind: ParticipationKind
    at: datetime
    respondent_id: str | None = None
    address: str | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}-{self.at.isoformat()}"


def number_in(message_id: str) -> int:
    return int(message_id.split("-")[2])


def is_invitation(message_id: str) -> bool:
    return message_id.startswith(_PREFIX)
