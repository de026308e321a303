"""The one measure by which the first page judges a study."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analysis.report.children import Scoring, calcium_intake, mesa_answers, mesa_days
from analysis.report.interviews import Interviews
from analysis.report.population import Measure, Population
from analysis.report.sources import MOST
from analysis.report.words import Words
from scoring.mesa import ITEMS, OCCASIONS


class Outcome(NamedTuple):
    """`subject` names the measure in plain words, `unit` follows its numbers, and `meaning` explains its scale."""

    population: Population
    measure: Measure
    subject: str
    unit: str
    meaning: str


def main_outcome(data: Interviews, words: Words, scoring: Scoring | None) -> Outcome | None:
    """The measure of the study's own instrument, or else the first for which there are data."""
    found = []
    for kind, measure in _measures(data, words, scoring):
        if population := Population(data, words, ~np.isnan(measure.values)):
            texts = (
                [words(f"{part}.{kind}") for part in ("subject", "unit", "meaning")] if kind else [measure.name, "", ""]
            )
            found.append(Outcome(population, measure, *texts))
    main = dict(data.instruments.masks()).get(data.sources.setting.instrument or "", False)
    return max(found, key=lambda each: bool((each.population.rows & main).any()), default=None)


def _measures(data: Interviews, words: Words, scoring: Scoring | None) -> Iterator[tuple[str, Measure]]:
    yield "gdqs", Measure(words("measure.gdqs"), data.numbers("gdqs", MOST["gdqs"]), scale=(0, MOST["gdqs"]))
    yield "calcium", calcium_intake(data, words)
    answers = np.where(data.is_recall[:, np.newaxis], np.nan, mesa_answers(data))
    if scoring and not np.isnan(answers).all():
        yield "mesa", mesa_days(data, words, answers, scoring)[0]
    occasions = answers[:, [kind == "upf" for kind in ITEMS.values()]].sum(axis=1)
    yield "upf", Measure(words("measure.upf"), occasions, decimals=2, scale=(0, len(OCCASIONS)))
    for labels in data.sources.setting.means.values():
        column, label = next(iter(labels.items()))
        yield "", Measure(label, data.numbers(column))
