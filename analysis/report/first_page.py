"""The page that a donor reads: the answer, who took part, and how far the data can be trusted."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from analysis.report import plots
from analysis.report.content import Cell, Lead, Part, Section, Table
from analysis.report.effect import Effect
from analysis.report.headline import Outcome, headline_of
from analysis.report.interviews import Interviews
from analysis.report.participation import Participation
from analysis.report.population import Population
from analysis.report.words import Words

# More would not leave it one printed page. The details have them all.
_MOST_COUNTRIES = 6
_MOST_ROUNDS = 4


def first_page(
    data: Interviews, words: Words, participation: Participation, outcome: Outcome | None, today: date
) -> list[Section]:
    answer: list[Part | None]
    if outcome:
        found, countries = headline_of(outcome, today), _countries(outcome.effect)
        has_mark = "†" in f"{countries}{found.plot}" and "†" not in found.limits
        mark = words("headline.small") * has_mark
        answer = [Lead(found.answer), found.figures, found.plot, found.limits, countries, mark]
    else:
        answer = [Lead(words("headline.no_measure" if data.finished.any() else "text.none"))]
    quality = " ".join(_quality(data, words, outcome.effect if outcome else None))
    sections = (
        Section(words("section.answer"), [part for part in answer if part]),
        Section(words("section.people"), _people(data, words, participation)),
        Section(words("section.quality"), [quality] if quality else []),
    )
    return [section for section in sections if section.parts]


def _countries(effect: Effect) -> str | None:
    table, words = effect.by_country(), effect.words
    if table is None:
        return None
    if len(effect.arms) > 2 or len(table.rows) > 1 + _MOST_COUNTRIES:
        return words("first.countries_below")
    each = (words("heading.level", column=row[1], level=row[-1] or words("first.too_few")) for row in table.rows[1:])
    return words(f"first.countries_{effect.kind}", list=words("page.separator").join(each))


def _people(data: Interviews, words: Words, participation: Participation) -> list[Part]:
    sentences = []
    if count := int(data.finished.sum()):
        key = "text.sample" if data.named[data.finished].all() else "text.interviews"
        sentences.append(words(key, interviews=count, people=data.count_people(data.finished)))
        countries = [
            f"{words.level('country', code)} ({words.number(data.count_people(rows))})"
            for code, rows in data.table.groups("country").within(data.finished).items()
        ]
        if 0 < len(countries) <= _MOST_COUNTRIES:
            sentences.append(words("method.country", list=words.listed(countries)))
    sentences += (words(f"first.{end}", count=people) for end, people in participation.count_ended().items() if people)
    parts: list[Part] = [" ".join(sentences)] if sentences else []
    rounds = participation.finished_by_arm()
    names = list(rounds) if len(rounds) <= _MOST_ROUNDS else [next(iter(rounds)), next(reversed(rounds))]
    arms = list(dict.fromkeys(arm for name in names for arm in rounds[name]))
    rows: list[list[Cell]] = [["", arm, *(rounds[name].get(arm) for name in names)] for arm in arms]
    if rows and (len(rows) > 1 or any(names)):
        title = words("first.finished_of_invited" if data.contacts else "first.finished")
        headings = ("", *(words.round(name) or words("heading.people") for name in names))
        parts.append(Table(words("sheet.people"), title, headings, rows[: plots.MOST_LINES]))
    return parts


def _quality(data: Interviews, words: Words, effect: Effect | None) -> Iterator[str]:
    if not (finished := int(data.finished.sum())):
        return
    flagged = int((data.flagged & data.finished).sum())
    if "flagged" not in data.table:
        yield words("first.no_flags")
    else:
        yield words("first.flagged", count=flagged, of=finished, percent=words.number(100 * flagged / finished, 1))
    if flagged:
        yield words("first.flags_out" if data.choices.exclude_flagged else "first.flags_kept")
    if effect is None:
        return
    if (effect.population.rows & data.flagged).any() and (value := _without_flagged(effect)):
        yield words(f"first.unflagged_{effect.kind}", value=value)
    instruments = data.instruments.codes
    alike = data.finished & np.isin(instruments, instruments[effect.population.rows])
    if left_out := int((alike & ~effect.population.rows).sum()):
        yield words("first.left_out", count=left_out)


def _without_flagged(effect: Effect) -> Cell:
    """The answer's one figure, if it has only one and the same comparison can be made without flagged interviews."""
    data = effect.population.data
    rows = effect.population.rows & ~data.flagged
    if len(effect.arms) > 2 or not rows.any():
        return None
    measure = effect.measure._replace(values=np.where(rows, effect.measure.values, np.nan))
    rest = Effect(Population(data, effect.words, rows), measure)
    if any(getattr(rest, name) != getattr(effect, name) for name in ("kind", "start", "end", "is_paired")):
        return None
    return rest.gap(rest.arms[1], rows) if rest.arms else rest.level(rows)
