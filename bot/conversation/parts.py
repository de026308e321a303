"""What a conversation holds besides its interviews. Each part belongs to one feature."""

from datetime import date, datetime
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field

from dialogues.engine.messages import Tap, Text, Ticks
from dialogues.engine.state import Status
from dialogues.reading.commands import Command
from study.enumerators.call_case import RecentInterview
from study.enumerators.calls import Call
from study.rounds.events import Invitation

MOST_INVITATIONS = 8
MOST_PARKED = 10
MOST_REMEMBERED = 20
# Answers kept for a relaying system's retries: enough for most whole interviews.
ANSWERS_KEPT: Final = 50

# For a model with a field whose stored name is an alias.
STORED_BY_ALIAS = ConfigDict(validate_by_name=True, serialize_by_alias=True, hide_input_in_errors=True)
View = Literal["list", "card", "confirm", "confirm_wrong_number", "ask_appointment", "ask_note", "interview"]


class AdmissionState(BaseModel):
    """What an address has been sent and asked outside any interview."""

    # The last few, which SQL may not have yet.
    invitations: list[Invitation] = []
    awaits_reply: bool = False
    language: str | None = None
    is_shared: bool = False
    # While a shared phone is asked who is writing: the people offered, and the message that waits for the answer.
    asked_who: list[str] = []
    asked_at: datetime | None = None
    asked_after: Command | None = None
    unplaced: Text | Ticks | Tap | None = None
    turned_away: bool = False
    day: date | None = None
    notices: int = 0
    questions: int = 0
    wrong_codes: int = 0

    def note(self, invitation: Invitation) -> None:
        self.invitations = [*self.invitations, invitation][-MOST_INVITATIONS:]
        self.clear()
        self.awaits_reply = invitation.kind != "nudge"

    def start_day(self, now: datetime) -> None:
        if self.day != now.date():
            self.day, self.notices, self.questions, self.wrong_codes = now.date(), 0, 0, 0

    def clear(self) -> None:
        self.awaits_reply, self.asked_who, self.notices, self.questions = False, [], 0, 0
        self.asked_after = self.unplaced = None


class EnumeratorSession(BaseModel):
    """The enumerator at an address, and their place in the menus."""

    model_config = STORED_BY_ALIAS

    enumerator_id: str
    language: str
    view: View = "list"
    # The respondent on the card, or whom the open question to the enumerator is about.
    chosen: str | None = None
    page: int = 0
    # The respondent ids on the last list page sent, which its buttons refer to.
    shown: list[str] = []
    misses: int = 0
    # The last few interviews and calls, which SQL may not have yet.
    traces: list[RecentInterview] = []
    calls: list[Call] = []

    def remember(self, event: RecentInterview | Call) -> None:
        if isinstance(event, Call):
            self.calls = [*self.calls, event][-MOST_REMEMBERED:]
        else:
            self.traces = [*self.traces, event][-MOST_REMEMBERED:]


class ErasureRequest(BaseModel):
    """An erasure request that awaits confirmation. With several `people`, the sender has yet to say which."""

    id: str
    at: datetime
    language: str
    people: list[str]

    @property
    def token(self) -> str:
        return self.id[:8]


class StaffChat(BaseModel):
    """The address's last thread in the inbox. `at` is when either side last wrote."""

    thread: str
    respondent_id: str | None
    language: str
    began_at: datetime
    at: datetime
    is_open: bool = True
    # When the respondent was last told that a message went to staff.
    reminded_at: datetime | None = None


class Choice(BaseModel):
    number: int
    letter: str | None = Field(None, description="Where options have letters, she types it in place of the number.")
    label: str = Field(description="Send it as her text, if she taps a button that you made of this.")
    alone: bool = Field(description="False where she may choose several, by sending 1 3 4, or A C.")


class Reply(BaseModel):
    text: str = Field(description="Plain text, with the options numbered in it. It needs nothing else.")
    options: list[Choice]
    picture_url: str | None = Field(description="A JPEG to show with the text. It needs no token.")


class Answer(BaseModel):
    replies: list[Reply] = Field(description="For you to send her, in order. Mostly one, and sometimes none.")
    over: bool = Field(description="True when no question awaits her answer.")
    status: Status | None = Field(description="Of the interview. It is stopped if she has opted out.")
    interview_id: str | None = Field(description="Null if no interview took the message, as when none is due.")
    result: dict[str, Any] | None = Field(
        description="Once it is finished: its columns in the export, but for flags, the roster's and your questions."
    )
