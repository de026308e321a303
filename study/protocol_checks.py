"""Keys of a study file that are each well formed, but cannot be used together."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import time
from typing import Final

from dialogues.opening.consent import YOUNGEST_FOR_GDQS
from dialogues.own_questions.conditions import in_order_asked
from dialogues.own_questions.definition import NONE_CHOSEN, ROSTER, OwnQuestion, Range, Wanted, comparable, is_met
from spreadsheets.errors import quoted
from study.names import did_you_mean
from study.protocol import VISITS, Round, Schedule, Study
from study.rounds.days import choose
from study.rounds.hours import days_from

MOST_QUESTIONS: Final = 30
MOST_CHOICES: Final = 20
MOST_ROUNDS: Final = 100
LONGEST_ROUND_DAYS: Final = 366
LONGEST_CONSENT: Final = 3000
LONGEST_QUESTION: Final = 500
LONGEST_CONTACT: Final = 300

# As in pydantic: keys, and indexes in lists.
Path = tuple[str | int, ...]
Mistake = tuple[Path, str]

_YEARS = range(2000, 2100)
# Enough to hold any schedule, and few enough to search at once.
_DAYS_SEARCHED = 40
_ROUND_ID = re.compile(r"\w[\w .-]{0,31}")
# What Stata and SPSS take as a variable's name.
_QUESTION_ID = re.compile(r"[a-z](?:[a-z0-9_]{0,26}[a-z0-9])?")
_CHOICE_ID = re.compile(r"[a-z0-9][a-z0-9_]*")
_NEEDS: Mapping[Schedule, str] = {
    "once": "one day",
    "twice": "two days that are 7 to 14 days apart",
    "three_recalls": "three days, none next to another: two that follow a weekday, and one a Saturday or Sunday",
}


def mistakes_in(study: Study, worded: Collection[str]) -> Iterator[Mistake]:
    """`worded` are the languages that have a wording."""
    if len(study.rounds) > MOST_ROUNDS or len(study.questions) > MOST_QUESTIONS:
        yield (), f"a study may have up to {MOST_ROUNDS} rounds and {MOST_QUESTIONS} questions of its own"
        return
    yield from _in_settings(study, worded)
    yield from _in_ages(study)
    yield from _in_consent_and_contact(study)
    yield from _repeated_ids("rounds", [round.id for round in study.rounds])
    for at, round in enumerate(study.rounds):
        yield from _under(("rounds", at), _in_round(round, study))
    for country in study.by_country:
        yield from _under(("by_country", country), _in_country(country, study))
    yield from _repeated_ids("questions", [question.id for question in study.questions])
    for at, question in enumerate(study.questions):
        yield from _under(("questions", at), _in_question(question, study))


def _under(table: Path, mistakes: Iterable[Mistake]) -> Iterator[Mistake]:
    return (((*table, *path), message) for path, message in mistakes)


def _in_settings(study: Study, worded: Collection[str]) -> Iterator[Mistake]:
    if not study.name:
        yield ("name",), "it is empty"
    if not study.languages or len(set(study.languages)) < len(study.languages):
        yield ("languages",), 'name each language once, like ["en", "fr"]'
    if unworded := [language for language in study.languages if language not in worded]:
        offered = f"There is wording for {', '.join(worded)}, and docs/languages.md says how to add a language"
        yield ("languages",), f"there is no wording for {', '.join(unworded)}. {offered}"
    for section in ("prices", "incentives", "by_country"):
        for country in getattr(study, section):
            if study.countries and country not in study.countries:
                yield (section, country), "this country is not under [countries]"
    for country, incentive in study.incentives.items():
        if 0 < incentive.budget < incentive.amount:
            yield ("incentives", country, "budget"), "it is below the amount, so it would pay nobody. It is the total"
    sending = study.sending
    if time(6) <= sending.quiet_from < time(12) and sending.quiet_until > sending.quiet_from:
        swapped = 'this leaves the night open for messages. The quiet hours start in the evening, like "20:00"'
        yield ("sending", "quiet_from"), swapped


def _in_ages(study: Study) -> Iterator[Mistake]:
    if study.min_age < YOUNGEST_FOR_GDQS:
        reason = "since the amounts by which it scores are those of adults, and would misjudge a child's diet"
        yield (
            ("min_age",),
            f"the GDQS is for ages {YOUNGEST_FOR_GDQS} and over, {reason}. For children, see docs/children.md",
        )
    elif study.max_age is not None and study.max_age < study.min_age:
        yield ("max_age",), f"it is below min_age, which is {study.min_age}"


def _in_consent_and_contact(study: Study) -> Iterator[Mistake]:
    if study.consent:
        yield from _in_texts(("consent",), study.consent, study, LONGEST_CONSENT)
    if len(study.contact) > LONGEST_CONTACT:
        yield ("contact",), f"it has {len(study.contact):,} characters, and may have {LONGEST_CONTACT}"


def _in_country(country: str, study: Study) -> Iterator[Mistake]:
    """Only the mistakes that the country's own keys bring."""
    local, dated = study.in_country(country), study.by_country[country].rounds
    yield from (mistake for mistake in _in_consent_and_contact(local) if mistake not in _in_consent_and_contact(study))
    ids = [round.id for round in study.rounds]
    for id in (id for id in dated if id not in ids):
        yield ("rounds", id), f"no round has the id {quoted(id)}{did_you_mean(id, ids)}"
    for round in (round for round in local.rounds if round.id in dated):
        yield from _under(("rounds", round.id), _in_dates(round, local))


def _repeated_ids(section: str, ids: Sequence[str]) -> Iterator[Mistake]:
    forms = [id.casefold() for id in ids]
    for at, form in enumerate(forms):
        if (first := forms.index(form)) < at:
            yield (section, at, "id"), f"{quoted(ids[at])} is also the id of number {first + 1}"


def _in_round(round: Round, study: Study) -> Iterator[Mistake]:
    if not _ROUND_ID.fullmatch(round.id):
        yield ("id",), f"{quoted(round.id)} is not an id: up to 32 letters, digits, spaces, dots, - and _"
    yield from _in_dates(round, study)


def _in_dates(round: Round, study: Study) -> Iterator[Mistake]:
    if round.opens.year not in _YEARS:
        yield ("opens",), f"check the year of {round.opens}"
    elif round.closes < round.opens:
        yield ("closes",), f"the round closes on {round.closes}, before it opens on {round.opens}"
    elif (round.closes - round.opens).days >= LONGEST_ROUND_DAYS:
        yield ("closes",), f"a round may last up to {LONGEST_ROUND_DAYS} days. Check the year of {round.closes}"
    else:
        blackout, visits = set(study.sending.blackout), VISITS[round.schedule]
        days = list(days_from(round.opens, round.closes))
        free = tuple(day for day in days if day not in blackout)
        if len(choose(round.schedule, (), free[:_DAYS_SEARCHED], visits, 0, 0)) < visits:
            less = ", less its blackout dates," if len(free) < len(days) else ""
            needs = _NEEDS[round.schedule]
            yield ("closes",), f'the round{less} is too short for "{round.schedule}", which needs {needs}'


def _in_question(question: OwnQuestion, study: Study) -> Iterator[Mistake]:
    if not _QUESTION_ID.fullmatch(question.id):
        form = "up to 28 small letters, digits and _, starting with a letter, like usual_day"
        yield ("id",), f"{quoted(question.id)} cannot name a column of the exports. Write {form}"
    yield from _in_texts(("text",), question.text, study, LONGEST_QUESTION)
    yield from _in_choices(question, study)
    if question.kind != "number" and (question.lowest, question.highest) != (None, None):
        yield ("kind",), 'lowest and highest need kind = "number"'
    if question.lowest is not None and question.highest is not None and not question.lowest <= question.highest:
        yield ("highest",), "it is below lowest"
    ids = [round.id for round in study.rounds]
    for id in question.rounds:
        if id not in ids:
            yield ("rounds",), f"no round has the id {quoted(id)}{did_you_mean(id, ids)}"
    for key in question.only_if:
        if not key.startswith(ROSTER):
            yield from ((("only_if", key), message) for message in _in_condition(question, key, study))
    if question.eligible_if and not question.before_recall:
        yield ("eligible_if",), "only a question with before_recall = true can screen people out"
    elif question.eligible_if:
        yield from ((("eligible_if",), message) for message in _in_wanted(question.eligible_if, question))


def _in_condition(question: OwnQuestion, id: str, study: Study) -> Iterator[str]:
    asked = in_order_asked(study.questions)
    ids = [each.id for each in asked]
    if id not in ids:
        hint = did_you_mean(id, ids) or f'. For a column of the roster, write "{ROSTER}{id}"'
        yield f"no question has the id {quoted(id)}{hint}"
    elif ids.index(id) >= ids.index(question.id):
        yield f"{id} is not asked before this question. They go in the file's order, those with before_recall first"
    elif (earlier := asked[ids.index(id)]).rounds and question.rounds and not {*earlier.rounds} & {*question.rounds}:
        yield f"{id} is asked in none of this question's rounds, and a condition reads only the same interview"
    else:
        yield from _in_wanted(question.only_if[id], earlier)


def _in_wanted(wanted: Wanted, question: OwnQuestion) -> Iterator[str]:
    """Why no answer to the question could ever be one that is wanted."""
    if question.kind == "text":
        yield f"{question.id} is answered in free words, which cannot be compared. Make it a choice"
    elif question.kind == "number":
        yield from _in_numbers(wanted, question)
    elif isinstance(wanted, Range):
        yield f'a range needs a question with kind = "number", which {question.id} is not'
    else:
        answers = [*question.choices, *[NONE_CHOSEN] * (question.kind == "several")] or ["yes", "no"]
        for value in (value for value in wanted if not is_met((value,), answers)):
            hint = did_you_mean(value, answers)
            yield f"{quoted(value)} is not an answer to {question.id}: {', '.join(answers)}{hint}"


def _in_numbers(wanted: Wanted, question: OwnQuestion) -> Iterator[str]:
    accepted = Range(lowest=question.lowest, highest=question.highest)
    if isinstance(wanted, Range):
        ends = (end for end in (wanted.lowest, wanted.highest, accepted.lowest, accepted.highest) if end is not None)
        if not any(wanted.holds(end) and accepted.holds(end) for end in ends):
            yield f"{question.id} accepts only {accepted}, so it is never {wanted}"
        return
    for value in wanted:
        if isinstance(comparable(value), str):
            yield f"{quoted(value)} is not a number. For a range, write {{ lowest = 1, highest = 5 }}"
        elif not is_met(accepted, [value]):
            yield f"{question.id} accepts only {accepted}, so it is never {value}"


def _in_choices(question: OwnQuestion, study: Study) -> Iterator[Mistake]:
    if question.kind not in ("choice", "several"):
        if question.choices:
            yield ("kind",), 'choices need kind = "choice" or "several"'
    elif not 2 <= len(question.choices) <= MOST_CHOICES:
        example = f'choices.market.{next(iter(study.languages), "en")} = "At the market"'
        yield ("choices",), f"give from 2 to {MOST_CHOICES} choices, each on a line like: {example}"
    else:
        for id, texts in question.choices.items():
            yield from _in_texts(("choices", id), texts, study, LONGEST_QUESTION)
            if question.kind == "several" and id == NONE_CHOSEN:
                yield ("choices", id), 'leave it out, as the bot adds "None of these" itself'
            elif question.kind == "several" and not _CHOICE_ID.fullmatch(id):
                yield ("choices", id), "it names a column of the exports, so write it in small letters, digits and _"


def _in_texts(path: Path, texts: Mapping[str, str], study: Study, longest: int) -> Iterator[Mistake]:
    if lacking := [language for language in study.languages if not texts.get(language)]:
        yield path, f"there is no text in {' or '.join(lacking)}, which is among the study's languages"
    for language, text in texts.items():
        if len(text) > longest:
            yield (*path, language), f"it has {len(text):,} characters, and may have {longest:,}"
