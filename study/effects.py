"""What a change of the study will do to people, and to the answers that they have given."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, func, select

from dialogues.instruments import INSTRUMENTS
from study.database import count_distinct, count_in, json_text
from study.monitoring.endings import UNDER_WAY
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
    "contact_changed",
    "ages_changed",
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
    *("contact", "by_country", "min_age", "max_age"),
    *("export_columns", "currency", "prices", "whatsapp_free_replies"),
}


@dataclass(frozen=True)
class Effect:
    """`subject` is the id of a round, country, language or question. With a `country`, it holds only there."""

    kind: Kind
    subject: str = ""
    people: int = 0
    before: Any = None
    after: Any = None
    is_refused: bool = False
    country: str = ""
    # The languages whose text stays as it was while another's changes, which may be an oversight.
    left_behind: tuple[str, ...] = ()

    @property
    def counts_interviews(self) -> bool:
        """Whether `people` is a number of interviews, of which one person may give several."""
        by_kind = self.kind.startswith(("question", "answers", "amounts", "consent", "schedule", "instrument"))
        return by_kind or self.is_refused


def effects_of(connection: Connection, old: Study, new: Study, today: date) -> list[Effect]:
    under_way = count_in(connection, interviews, interviews.c.status.in_(UNDER_WAY))
    effects = [*_on_rounds(connection, old, new), *_by_country(connection, old, new, today)]
    effects += [*_on_places(connection, old, new), *_on_ages(connection, old, new)]
    effects += _on_questions(connection, old, new, under_way)
    if not new.rounds and old.instrument != new.instrument:
        effects.append(Effect("instrument_changed", "", 0, old.instrument, new.instrument))
    if old.amounts != new.amounts:
        effects.append(Effect("amounts_changed", people=under_way))
    for country in dict.fromkeys([*old.incentives, *new.incentives]):
        if (before := old.incentives.get(country)) != (after := new.incentives.get(country)):
            promised = count_distinct(connection, payments.c.respondent_id, payments.c.country == country)
            effects.append(Effect("incentive_changed", country, promised, before, after))
    others = (key for key, value in new if key not in _ACCOUNTED_FOR and getattr(old, key) != value)
    return [*effects, *(Effect("key_changed", key) for key in others)]


def _on_rounds(connection: Connection, old: Study, new: Study) -> Iterator[Effect]:
    rounds = {round.id: round for round in new.rounds}
    for before in old.rounds:
        id, after = before.id, rounds.pop(before.id, None)
        if after == before and old.instrument_in(before) == new.instrument_in(before):
            continue
        answered = count_in(connection, interviews, interviews.c.round == id)
        if after is None:
            waiting = _count_planned(connection, contacts.c.round == id, contacts.c.finished_at.is_(None))
            yield Effect("round_removed", id, answered or waiting, is_refused=answered > 0)
            continue
        if before.schedule != after.schedule:
            yield Effect("schedule_changed", id, answered, before.schedule, after.schedule)
        if (was := old.instrument_in(before)) != (will_be := new.instrument_in(after)):
            yield Effect("instrument_changed", id, answered, was, will_be, is_refused=answered > 0)
    for id, round in rounds.items():
        yield Effect("round_added", id, _count_active(connection), after=_days(round))


def _by_country(connection: Connection, old: Study, new: Study, today: date) -> Iterator[Effect]:
    """A change to the whole study leaves out the countries that have their own value, and those get their own lines."""
    general = [*_local_changes(old, new, today)]
    local = {
        country: [*_local_changes(old.in_country(country), new.in_country(country), today)]
        for country in old.by_country | new.by_country
        if country in new.countries or not new.countries
    }
    for change in general:
        others = [country for country, changes in local.items() if change not in changes]
        yield replace(change, people=_count_affected(connection, change, others, is_within=False))
    for country, changes in local.items():
        for change in (each for each in changes if each not in general):
            people = _count_affected(connection, change, [country], is_within=True)
            yield replace(change, country=country, people=people)


def _local_changes(old: Study, new: Study, today: date) -> Iterator[Effect]:
    """Changes to the keys that a country can override. Their `people` are yet to be counted."""
    rounds = {round.id: round for round in new.rounds}
    for before in old.rounds:
        if (after := rounds.get(before.id)) and _days(before) != _days(after):
            kind: Kind = "round_closed" if after.closes < today <= before.closes else "round_moved"
            yield Effect(kind, before.id, after=_days(after))
    texts = {each: new.consent.get(each) for each in old.languages if each in new.languages}
    if changed := {language: text for language, text in texts.items() if text != old.consent.get(language)}:
        yield Effect("consent_changed", after=changed, left_behind=tuple(each for each in texts if each not in changed))
    if old.contact != new.contact:
        yield Effect("contact_changed", after=new.contact)
    if old.sending != new.sending and new.rounds:
        yield Effect("sending_changed")


def _count_affected(connection: Connection, change: Effect, countries: list[str], *, is_within: bool) -> int:
    """Counts within the countries, or else outside them."""

    def there(country: ColumnElement[str]) -> ColumnElement[bool]:
        is_listed = func.coalesce(country, "").in_(countries)
        return is_listed if is_within else ~is_listed

    if change.kind == "consent_changed":
        return count_in(connection, interviews, interviews.c.status == "finished", there(interviews.c.country))
    if change.kind == "contact_changed":
        return _count_active(connection, there(respondents.c.country))
    lives_there = contacts.c.respondent_id.in_(select(respondents.c.id).where(there(respondents.c.country)))
    if change.kind == "sending_changed":
        return _count_planned(connection, lives_there, contacts.c.next_at.is_not(None))
    return _count_planned(connection, lives_there, contacts.c.round == change.subject, contacts.c.finished_at.is_(None))


def _on_ages(connection: Connection, old: Study, new: Study) -> Iterator[Effect]:
    """Counts the people whose age on the roster comes into the range, or falls out of it."""
    if old.ages == new.ages:
        return
    instruments = [INSTRUMENTS[id] for id in new.instruments]
    crossing = [
        age
        for age in connection.scalars(select(respondents.c.age).distinct())
        if any(each.takes_age(age, old.ages) != each.takes_age(age, new.ages) for each in instruments)
    ]
    people = _count_active(connection, respondents.c.age.in_(crossing))
    yield Effect("ages_changed", "", people, (old.min_age, old.max_age), (new.min_age, new.max_age))


def _days(round: Round) -> tuple[date, date]:
    return round.opens, round.closes


def _on_places(connection: Connection, old: Study, new: Study) -> Iterator[Effect]:
    for country, zone in old.countries.items():
        if (after := new.countries.get(country)) != zone:
            people = _count_active(connection, respondents.c.country == country)
            yield Effect("timezone_changed" if after else "country_removed", country, people, zone, after)
    for language in old.languages:
        if language not in new.languages:
            yield Effect("language_removed", language, _count_active(connection, respondents.c.language == language))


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


def _count_planned(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    """Counts the people who have such a contact."""
    return count_distinct(connection, contacts.c.respondent_id, *conditions)


def _count_active(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return count_in(connection, respondents, respondents.c.active, *conditions)
