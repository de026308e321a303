"""An interview between two turns."""

from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from dialogues.calcium.week import Week
from dialogues.engine.context import AmountMethod, MealQuestions
from dialogues.engine.enrolment import Enrolment, Mode
from dialogues.engine.incentive import Promise
from dialogues.engine.messages import Channel
from dialogues.opening.consent import TOGETHER_UP_TO, Agreement, Consent
from dialogues.recall.day import MAIN_MEALS, OCCASIONS, Day, Occasion

Status = Literal["open", "paused", "stopped", "finished", "incomplete", "declined", "expired"]

# The fields that hold her answers. All but `day` are replaced whole, never changed in place.
ANSWERS = (
    "day",
    "week",
    "instrument_answers",
    "own_answers",
    "age",
    "guardian",
    "assent",
    "consent_texts",
)


class State(BaseModel):
    version: Literal[1] = 1
    id: str
    instrument: str = "gdqs"
    enrolment: Enrolment | None = None
    channel: Channel
    country: str | None
    timezone: str
    recalled_day: date
    started_at: datetime
    updated_at: datetime
    finished_at: datetime | None = None
    deadline: datetime | None = None
    status: Status = "open"
    status_before_stop: Status | None = None
    follows_expired: bool = False
    turns: int = 0

    language: str
    language_chosen: bool = False
    consent: Literal["given", "refused", "under_age"] | None = None
    consent_at: datetime | None = None
    consent_wording: str | None = None
    consent_texts: dict[str, str] = {}
    earlier_consent: Consent | None = None
    age: int | None = None
    guardian: Agreement | None = None
    assent: Agreement | None = None
    day: Day = Field(default_factory=Day)
    week: Week = Week()
    # The answers of an instrument that has no field of its own, as plain JSON.
    instrument_answers: dict[str, Any] = {}
    amount_method: AmountMethod = "cubes"
    meal_questions: MealQuestions = 6
    # The answers to the study's own questions, by id. None is a question that she chose not to answer.
    own_answers: dict[str, str | None] = {}
    # The respondent's cells in those columns of the roster that the questions' conditions name. No record has them.
    roster: dict[str, str] = {}
    # The id of the question whose answer ended the interview, and when that last happened or was undone.
    screened_out: str | None = None
    screened_at: datetime | None = None
    # The instrument is done, so her result stands even if she never answers the study's own questions.
    only_own_left: bool = False

    # The question that she was last sent, and how many replies to it were not understood.
    question: str | None = None
    token: str | None = None
    # The last question that she can have read. It is an earlier one while her messages come in a burst.
    token_seen: str | None = None
    misses: int = 0
    progress: float = 0
    # Her last message, if it changed an answer, and whether it answered a question that takes a list.
    last_reply: str | None = None
    may_go_on: bool = False
    simplified: tuple[str, ...] = ()
    # Someone has introduced herself in mid-interview, and may not be who began it.
    may_be_someone_else: bool = False
    undo: tuple[str, ...] = ()
    catalogue_version: str = ""
    wording_version: str = ""

    def working_copy(self) -> "State":
        """A copy for one turn to change. Only the day is mutable, so this is many times faster than a deep copy."""
        return self.model_copy(update={"day": self.day.working_copy()})

    @property
    def mode(self) -> Mode:
        return "enumerator" if self.enrolment and self.enrolment.enumerator_id else "self"

    @property
    def promise(self) -> Promise | None:
        return self.enrolment.promise if self.enrolment else None

    @property
    def variants(self) -> tuple[str, ...]:
        """The sections of the wording whose texts stand in for the general ones. The last wins."""
        return (
            self.instrument,
            "enrolled" if self.enrolment else "",
            "together" if self.age is not None and self.age <= TOGETHER_UP_TO else "",
            self.mode,
        )

    @property
    def is_finished(self) -> bool:
        """Whether the interview was finished, even if she opted out afterwards."""
        return "finished" in (self.status, self.status_before_stop) or (self.only_own_left and not self.is_live)

    @property
    def occasions_asked(self) -> tuple[Occasion, ...]:
        return MAIN_MEALS if self.joins_snacks_to_meals else OCCASIONS

    @property
    def joins_snacks_to_meals(self) -> bool:
        return self.meal_questions == len(MAIN_MEALS)

    @property
    def is_live(self) -> bool:
        return self.status in ("open", "paused")

    @property
    def expires_at(self) -> datetime | None:
        return self.deadline if self.is_live else None
