"""Puts a report's first page and its details together."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from analysis.arrays import MISSING
from analysis.errors import AnalysisError
from analysis.report.children import Scoring, calcium_section, mesa_sections
from analysis.report.comparisons import compared
from analysis.report.content import Report, Section
from analysis.report.first_page import first_page
from analysis.report.food_groups import FoodGroups
from analysis.report.gdqs import derived_section, risk_section, scores_section
from analysis.report.headline import main_outcome
from analysis.report.interviews import Interviews
from analysis.report.methods import methods_section
from analysis.report.participation import Participation, attrition_section
from analysis.report.population import FEWEST_PEOPLE, Measure, Population
from analysis.report.questions import questions_section
from analysis.report.words import Words


def build_report(
    data: Interviews, words: Words, today: date, title: str | None, scoring: Scoring | None, warn_in: str = "en"
) -> Report:
    """The whole report. `warn_in` is the language of whoever asked for it. Raises TableError or AnalysisError."""
    _check_rounds(data)
    groups, outcome = FoodGroups(data, words), main_outcome(data, words, scoring)
    recalls = {
        "scores": scores_section(data, words),
        "risk": risk_section(data, words),
        "groups": groups.categories(),
        "losses": groups.losses(),
        "foods": groups.foods(),
        "derived": derived_section(data, words),
    }
    estimates = [*recalls.values(), calcium_section(data, words), *mesa_sections(data, words, scoring)]
    if data.finished.any() and not data.table.is_from_study and not any(estimates):
        raise AnalysisError(_why_nothing(data))
    notes = list(_cautions(data, words))
    if data.usable.any() and not data.is_weighted:
        notes.append(words("method.no_weights"))
    if any(recalls.values()) and (absent := [words(f"section.{name}") for name in recalls if not recalls[name]]):
        notes.append(words("text.left_out", list=words("page.separator").join(absent)))
    countries = outcome.effect.by_country() if outcome else None
    participation = Participation(data, words)
    details = (
        Section(words("section.notes"), notes) if notes else None,
        Section(words("section.countries"), [countries]) if countries else None,
        participation.section(),
        attrition_section(data, words),
        *estimates,
        *_means_sections(data, words),
        questions_section(data, words),
        methods_section(data, words),
        groups.annex(),
    )
    return Report(
        title or data.sources.setting.name or words("page.title"),
        words("page.subtitle", today=today),
        " ".join(_scope(data, words)),
        first_page(data, words, participation, outcome, today),
        [section for section in details if section],
        [*dict.fromkeys(data.table.warnings), *_cautions(data, Words(warn_in, {}))],
    )


def _means_sections(data: Interviews, words: Words) -> Iterator[Section]:
    for title, labels in data.sources.setting.means.items():
        measures = [Measure(label, data.numbers(column)) for column, label in labels.items()]
        if population := Population(data, words, ~np.isnan(measures[0].values)):
            yield Section(title, compared(population, title, title, measures))


def _why_nothing(data: Interviews) -> str:
    if not data.usable.any():
        return "no interview can be used: each has a weight of 0, lacks part of the design, or is flagged"
    return "no row has a score or a category to report. If the table holds grams, run dietchat score on it first"


def _check_rounds(data: Interviews) -> None:
    contacts = data.contacts
    planned = (each.id for each in data.sources.setting.rounds)
    known = dict.fromkeys(filter(None, (*planned, *data.rounds.levels, *(contacts.texts("round") if contacts else ()))))
    for name in data.choices.only_rounds:
        if name.strip().casefold() not in map(str.casefold, known):
            advice = f"The rounds are: {', '.join(known)}" if known else "To name their column, use --round-column"
            raise AnalysisError(f"there is no round {name!r}. {advice}")


def _scope(data: Interviews, words: Words) -> Iterator[str]:
    if data.filters:
        each = (words.subgroup(column, *levels) for column, levels in data.filters.items())
        yield words("text.filtered", list=words("page.separator").join(each))
    if data.choices.only_rounds:
        yield words("text.only_rounds", list=words.listed(dict.fromkeys(map(words.round, data.choices.only_rounds))))


def _cautions(data: Interviews, words: Words) -> Iterator[str]:
    if not data.finished.any():
        yield words("text.none")
    elif 0 < (people := data.count_people(data.usable)) < FEWEST_PEOPLE:
        yield words("text.few", count=people)
    scores = data.numbers("gdqs")
    recalls = data.usable & (data.is_recall if data.is_recall.any() else data.instruments.codes == MISSING)
    left_out = {
        "unplaced": data.finished & ~data.placed,
        "weightless": data.placed & (data.weights == 0),
        "flagged_out": data.finished & data.flagged & data.choices.exclude_flagged,
        "no_score": recalls & np.isnan(scores) & ~np.isnan(scores).all(),
    }
    if len(data.rounds.within(data.usable)) > 1:
        left_out["no_round"] = data.usable & (data.rounds.codes == MISSING)
    yield from (words(f"text.{reason}", count=int(rows.sum())) for reason, rows in left_out.items() if rows.any())
    for column, labels in data.groupings.items():
        if count := int((data.usable & (labels.codes == MISSING)).sum()):
            yield words("text.no_group", column=words.name("column", column), count=count)
    if shared := data.count_shared_ids():
        yield words("text.shared_ids", count=shared)
    if data.usable.any() and (lonely := data.lonely_strata()):
        yield words(f"method.lonely_{data.choices.lonely}", list=words.listed(lonely))
