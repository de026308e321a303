"""What is allowed in a roster, but may not be meant."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from study.protocol import Study
from study.roster.people import Respondent
from study.rounds.case import is_outside_ages

_MOST_NAMED = 5

Test = Callable[[Respondent], object]


def notes_on(given: Sequence[Respondent], roster: Sequence[Respondent], study: Study | None) -> Iterator[str]:
    """`roster` is everyone, once those given are in it."""
    for note, test in _tests([person for person in roster if person.active], study):
        if ids := [person.id for person in given if person.active and test(person)]:
            yield f"{note}: {some_of(ids)}."


def is_of_other_age(person: Respondent, study: Study) -> bool:
    return any(is_outside_ages(person, instrument, study.ages) for instrument in study.instruments)


def some_of(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more


def _tests(roster: Sequence[Respondent], study: Study | None) -> Iterator[tuple[str, Test]]:
    phones = Counter(person.phone for person in roster)
    yield "Sharing a phone with someone else", lambda person: person.phone and phones[person.phone] > 1
    yield (
        "To be sent a link or code, from dietchat roster links",
        lambda person: person.channel == "telegram" or not (person.phone or person.channel in ("enumerator", "api")),
    )
    yield "To be phoned, but with no number", lambda person: person.channel == "enumerator" and not person.phone
    yield (
        "To be phoned, but with no enumerator",
        lambda person: person.channel == "enumerator" and not person.enumerator_id,
    )
    yield (
        "With an enumerator, but written to, as their channel is not 'enumerator'",
        lambda person: person.enumerator_id and not person.channel,
    )
    if any("weight" in person.columns for person in roster):
        yield "With no weight, though others have one", lambda person: "weight" not in person.columns
    if study:
        yield "With a language that the study does not offer", lambda p: p.language not in (None, *study.languages)
        yield (
            "Outside the study's ages, so not invited, though any finished interview stays in the data",
            lambda person: is_of_other_age(person, study),
        )
    if study and study.countries:
        yield "In a country that the study does not name", lambda p: p.country not in (None, *study.countries)
    if study and len(study.countries) > 1:
        yield "With no country, which decides her local time and her foods' names", lambda person: not person.country
