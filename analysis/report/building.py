"""Puts a report's sections together, and names those that the data cannot fill."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from analysis.errors import AnalysisError
from analysis.report.attrition import attrition_section
from analysis.report.children import Scoring, calcium_section, mesa_sections
from analysis.report.comparisons import by_subgroup, contrasts, means_plot
from analysis.report.content import Report, Section
from analysis.report.food_groups import FoodGroups
from analysis.report.gdqs import derived_section, risk_section, scores_section
from analysis.report.interviews import Interviews
from analysis.report.methods import methods_section
from analysis.report.participation import participation_section
from analysis.report.population import Measure, Population
from analysis.report.summary import cautions, sample_text
from analysis.report.words import Words

_ESTIMATES = ("scores", "risk", "groups", "derived", "calcium")


def build_report(data: Interviews, words: Words, today: date, title: str | None, scoring: Scoring | None) -> Report:
    """Raises TableError or AnalysisError."""
    _check_rounds(data)
    findings: list[str] = []
    groups = FoodGroups(data, words)
    sections = {
        "participation": participation_section(data, words),
        "attrition": attrition_section(data, words),
        "scores": scores_section(data, words, findings),
        "risk": risk_section(data, words, findings),
        "groups": groups.categories(),
        "losses": groups.losses(findings),
        "foods": groups.foods(),
        "derived": derived_section(data, words),
        "calcium": calcium_section(data, words, findings),
    }
    mesa = list(mesa_sections(data, words, findings, scoring))
    others = list(_means_sections(data, words, findings))
    if data.finished.any() and not data.table.is_own and not any((*map(sections.get, _ESTIMATES), *mesa)):
        raise AnalysisError(_why_nothing(data))
    absent = [words(f"section.{name}") for name, section in (sections | {"mesa": mesa}).items() if not section]
    left_out = [words("text.left_out", list=words("page.separator").join(absent))] if absent else []
    summary = Section(words("section.summary"), [*sample_text(data, words), *findings, *left_out])
    parts = (summary, *sections.values(), *mesa, *others, methods_section(data, words), groups.annex())
    setting = data.sources.setting
    return Report(
        title or setting.name or words("page.title"),
        words("page.subtitle", today=today),
        [section for section in parts if section],
        [*dict.fromkeys(data.table.warnings), *cautions(data, Words("en", {}))],
    )


def _means_sections(data: Interviews, words: Words, findings: list[str]) -> Iterator[Section]:
    for title, labels in data.sources.setting.means.items():
        measures = [Measure(label, data.numbers(column)) for column, label in labels.items()]
        if population := Population(data, words, ~np.isnan(measures[0].values)):
            findings += population.findings("finding.mean", {"value": measures[0]}, measure=measures[0].name)
            table = by_subgroup(population, title, title, measures)
            yield Section(title, [means_plot(population, table), table, *contrasts(population, title, measures)])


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
