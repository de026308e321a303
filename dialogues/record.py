"""What is kept of an interview: enough to score it again, and to see how each food got its group."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel

from dialogues.engine.context import MealQuestions
from dialogues.engine.enrolment import Enrolment, Mode
from dialogues.engine.messages import Channel
from dialogues.engine.state import Status
from dialogues.mesa.result import MesaDay
from dialogues.opening.consent import Agreement, Consent
from dialogues.recall.day import Basis, Occasion
from scoring.calcium.intake import Intake
from scoring.score import Score
from scoring.tables import Category

RecordedBasis = Literal[Basis, "reviewed"]


# Every turn makes a record, and dataclasses are made three times as fast as models.
@dataclass(slots=True)
class RecordedFood:
    """docs/exports.md and the export's codebook explain the fields."""

    id: int
    occasion: Occasion | None
    words: str
    first_words: str | None
    dish_id: int | None
    food_id: str | None
    name: str | None
    group: str | None
    is_dish: bool
    basis: RecordedBasis | None
    probe_answers: dict[str, str]
    deep_fried: Literal["bought", "home"] | None
    stated_amount: str | None
    dqq: int | None
    mesa: str | None


@dataclass(slots=True)
class RecordedAmount:
    group: str
    method: Literal["cubes", "brief", "stated", "inferred"]
    covers: tuple[int, ...]
    cube: int | None
    as_big: bool | None
    category: Category
    grams: float


class Record(BaseModel):
    version: Literal[1] = 1
    instrument: str = "gdqs"
    id: str
    enrolment: Enrolment | None = None
    mode: Mode = "self"
    status: Status
    channel: Channel
    language: str
    country: str | None
    timezone: str
    recalled_day: date
    started_at: datetime
    updated_at: datetime
    finished_at: datetime | None
    turns: int
    question: str | None
    consent: Literal["given", "refused", "under_age"] | None
    consent_at: datetime | None
    consent_wording: str | None
    consent_texts: dict[str, str] = {}
    age: int | None = None
    guardian: Agreement | None = None
    assent: Agreement | None = None
    catalogue_version: str
    wording_version: str
    own_answers: dict[str, str | None] = {}
    screened_out: str | None = None
    screened_at: datetime | None = None
    meal_questions: MealQuestions = 6
    occasions: dict[Occasion, Literal["told", "forgotten"]]
    foods: list[RecordedFood]
    amounts: list[RecordedAmount]
    mixed_dishes: int
    oil_used: bool
    score: Score | None = None
    calcium: Intake | None = None
    mesa: MesaDay | None = None
    # The answers and the result of an instrument that has no field of its own.
    instrument_answers: dict[str, Any] = {}
    instrument_result: dict[str, Any] | None = None


def consent_of(record: Record) -> Consent | None:
    """The consent in a record, which `begin` takes at her next visit."""
    if record.consent != "given" or not (record.consent_wording and record.consent_at):
        return None
    return Consent(
        version=record.consent_wording,
        at=record.consent_at,
        age=record.age,
        guardian=record.guardian,
        assent=record.assent,
    )
