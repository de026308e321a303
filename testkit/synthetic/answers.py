"""One simulated interview. Its answers are invented, and its record and score come from the interview's own code."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from random import Random
from typing import Any

from pydantic_core import to_json

from catalog.builtin import builtin_catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import Channel, Message
from dialogues.engine.recording import record_of
from dialogues.engine.state import State
from dialogues.opening.consent import Agreement
from dialogues.recall.day import OCCASIONS, Occasion
from dialogues.record import Record
from study.protocol import Study
from testkit.synthetic.children import invent_meals, invent_week
from testkit.synthetic.diets import add_amounts, invent_day

WORDING = "simulated"
STATUS = {"finished": "finished", "dropped": "expired", "declined": "declined", "stopped": "stopped"}
LEFT_AT = {
    "gdqs": ("consent", "occasion", "occasion", "occasion", "ingredients", "review", "extras", "amount", "amount"),
    "mesa": ("consent", "occasion", "occasion", "review"),
    "calcium": ("consent", "week_item", "week_item", "week_review"),
}


@dataclass(frozen=True)
class Person:
    country: str
    timezone: str
    language: str
    channel: Channel
    quality: float


def interview_of(
    random: Random, study: Study, person: Person, enrolment: Enrolment, start: datetime, outcome: str
) -> Record:
    is_finished = outcome == "finished"
    question = None if is_finished else random.choice(LEFT_AT[study.instrument]) if outcome == "dropped" else "consent"
    turns = random.randint(16, 30) if is_finished else 2 if question == "consent" else random.randint(3, 14)
    end = start + timedelta(seconds=round(turns * random.lognormvariate(2.9, 0.4)))
    consent = "refused" if outcome == "declined" else None if question == "consent" else "given"
    state = State(
        id=f"{random.getrandbits(128):032x}",
        instrument=study.instrument,
        enrolment=enrolment,
        channel=person.channel,
        country=person.country,
        timezone=person.timezone,
        language=person.language,
        recalled_day=start.date() - timedelta(days=1),
        started_at=start,
        updated_at=end,
        finished_at=end if is_finished else None,
        status=STATUS[outcome],
        turns=turns,
        consent=consent,
        consent_at=consent and start + timedelta(seconds=20),
        consent_wording=consent and WORDING,
        amount_method="brief" if person.channel == "sms" else "paper",
        # So that its recalls give MESA items too.
        meal_questions=6,
        question=None if outcome == "declined" else question,
        catalogue_version=builtin_catalogue().version,
        wording_version=WORDING,
    )
    if consent == "given":
        _answer(random, state, person, enrolment)
    if is_finished:
        state.own_answers = {
            "usual_day": "yes" if random.random() < 0.85 else "no",
            "household_size": str(random.randint(0, 9)) if random.random() < 0.95 else None,
        }
    return record_of(_context(), state)


def transcript_of(record: Record) -> Iterator[dict[str, Any]]:
    """Only the opening and her meals, in words of its own."""
    meals = [", ".join(f.words for f in record.foods if f.occasion == at and not f.dish_id) for at in record.occasions]
    said = ["hello", *{"given": ["yes"], "refused": ["no"]}.get(record.consent or "", []), *(m or "0" for m in meals)]
    asked = ["Do you agree to take part?", *(f"What did you have for {at.replace('_', ' ')}?" for at in OCCASIONS)]
    for turn, (words, reply) in enumerate(zip(said, [*asked, "Thank you."], strict=False), start=1):
        yield {
            "id": f"{record.id}-{turn}",
            "interview_id": record.id,
            "turn": turn,
            "at": record.started_at + (record.updated_at - record.started_at) * (turn - 1) / len(said),
            "kind": "text",
            "said": words,
            "replies": to_json([Message("Thank you." if words == "no" else reply)]).decode(),
        }


def _answer(random: Random, state: State, person: Person, enrolment: Enrolment) -> None:
    told = OCCASIONS[: random.randrange(len(OCCASIONS))] if state.question == "occasion" else OCCASIONS
    if state.instrument == "gdqs":
        _recall(random, state, person, told)
        return
    state.age = enrolment.age
    state.guardian = state.assent = Agreement(agreed=True, at=state.started_at + timedelta(seconds=20), version=WORDING)
    if state.instrument == "mesa":
        state.day = invent_meals(random, person.quality, told)
    else:
        state.week = invent_week(random, enrolment.respondent_id, person.quality)


def _recall(random: Random, state: State, person: Person, told: Iterable[Occasion]) -> None:
    state.day = invent_day(random, person.country, person.language, person.quality, told)
    if state.status == "finished":
        add_amounts(random, state.day, state.amount_method)
    elif state.question == "amount":
        state.question = "cube" if state.amount_method == "paper" else "smaller"


@cache
def _context() -> Context:
    return Context(builtin_catalogue(), Matcher(builtin_catalogue()), {})
