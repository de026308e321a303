"""What a change of the study will do to people, and to the answers that they have given."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, func, select

from study.monitoring.json_fields import json_text
from study.protocol import Round, Study
from study.tables import contacts, interviews, payments, respondents

Kind = Literal[
    "round_added",
    "round_removed",
    "round_moved",
    "round_closed",
    "schedule_changed",
    "instrument_changed",
    "country_removed",
    "timezone_changed",
    "language_removed",
    "consent_changed",
    "question_added",
    "question_changed",
    "question_removed",
    "answers_changed",
    "amounts_changed",
    "incentive_changed",
    "sending_changed",
    "key_changed",
]
# Keys that have effects of their own, or none on respondents.
_ACCOUNTED_FOR = {
    *("rounds", "countries", "languages", "questions", "instrument", "consent", "amounts", "sending", "incentives"),
    *("export_columns", "currency", "prices", "whatsapp_free_replies"),
}
_UNDER_WAY = interviews.c.status.in_(("open", "paused"))


@dataclass(frozen=True)
class Effect:
    """`subject` is the id of a round, country, language or question."""

    kind: Kind
    subject: str = ""
    people: int = 0
    before: Any = None
    after: Any = None
    is_refused: bool = False

    @property
    def counts_interviews(self) -> bool:
        """Whether `people` is a number of interviews, of which one person may give several."""
        by_kind = self.kind.startswith(("question", "answers", "amounts", "consent", "schedule", "instrument"))
        return by_kind or self.is_refused


def effects_of(connection: Connection, old: Study, new: Study, today: date) -> list[Effect]:
    under_way = _interviews(connection, _UNDER_WAY)
    effects = [*_on_rounds(connection, old, new, today), *_on_places(connection, old, new)]
    effects += _on_questions(connection, old, new, under_way)
    if not new.rounds and old.instrument != new.instrument:
        effects.append(Effect("instrument_changed", "", 0, old.instrument, new.instrument))
    if any(old.consent.get(each) != new.consent.get(each) for each in old.languages if each in new.languages):
        effects.append(Effect("consent_changed", people=_interviews(connection, interviews.c.status == "finished")))
    if old.amounts != new.amounts:
        effects.append(Effect("amounts_changed", people=under_way))
    if old.sending != new.sending and new.rounds:
        effects.append(Effect("sending_changed", people=_visited(connection, contacts.c.next_at.is_not(None))))
    for country in dict.fromkeys([*old.incentives, *new.incentives]):
        if (before := old.incentives.get(country)) != (after := new.incentives.get(country)):
            promised = select(func.count(payments.c.respondent_id.distinct())).where(payments.c.country == country)
            effects.append(Effect("incentive_changed", country, connection.scalar(promised) or 0, before, after))
    others = (key for key, value in new if key not in _ACCOUNTED_FOR and getattr(old, key) != value)
    return [*effects, *(Effect("key_changed", key) for key in others)]


def _on_rounds(connection: Connection, old: Study, new: Study, today: date) -> Iterator[Effect]:
    rounds = {round.id: round for round in new.rounds}
    for before in old.rounds:
        id, after = before.id, rounds.pop(before.id, None)
        if after == before and old.instrument_in(before) == new.instrument_in(before):
            continue
        answered = _interviews(connection, interviews.c.round == id)
        waiting = _visited(connection, contacts.c.round == id, contacts.c.finished_at.is_(None))
        if after is None:
            yield Effect("round_removed", id, answered or waiting, is_refused=answered > 0)
            continue
        if _days(before) != _days(after):
            kind: Kind = "round_closed" if after.closes < today <= before.closes else "round_moved"
            yield Effect(kind, id, waiting, _days(before), _days(after))
        if before.schedule != after.schedule:
            yield Effect("schedule_changed", id, answered, before.schedule, after.schedule)
        if (was := old.instrument_in(before)) != (will_be := new.instrument_in(after)):
            yield Effect("instrument_changed", id, answered, was, will_be, is_refused=answered > 0)
    yield from (Effect("round_added", id, _members(connection), after=_days(round)) for id, round in rounds.items())


def _days(round: Round) -> tuple[date, date]:
    return round.opens, round.closes


def _on_places(connection: Connection, old: Study, new: Study) -> Iterator[Effect]:
    for country, zone in old.countries.items():
        if (after := new.countries.get(country)) != zone:
            people = _members(connection, respondents.c.country == country)
            yield Effect("timezone_changed" if after else "country_removed", country, people, zone, after)
    for language in old.languages:
        if language not in new.languages:
            yield Effect("language_removed", language, _members(connection, respondents.c.language == language))


def _on_questions(connection: Connection, old: Study, new: Study, under_way: int) -> Iterator[Effect]:
    questions = {question.id: question for question in new.questions}
    for before in old.questions:
        if (after := questions.pop(before.id, None)) == before:
            continue
        answers = _answers(connection, before.id)
        given = {value for answer in answers for value in before.values_in(answer)}
        if after is None:
            yield Effect("question_removed", before.id, answers.total())
        elif after.kind != before.kind or (before.choices.keys() - after.choices.keys()) & given:
            yield Effect("answers_changed", before.id, answers.total(), is_refused=bool(answers))
        else:
            yield Effect("question_changed", before.id, answers.total())
    yield from (Effect("question_added", id, under_way) for id in questions)


def _answers(connection: Connection, id: str) -> Counter[str]:
    answer = json_text(connection, interviews.c.record, "own_answers", id)
    return Counter(connection.scalars(select(answer).where(answer.is_not(None))))


def _interviews(connection: Connection, condition: ColumnElement[bool]) -> int:
    return connection.scalar(select(func.count()).select_from(interviews).where(condition)) or 0


def _visited(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return connection.scalar(select(func.count(contacts.c.respondent_id.distinct())).where(*conditions)) or 0


def _members(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return connection.scalar(select(func.count()).where(respondents.c.active, *conditions)) or 0
