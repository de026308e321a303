"""The sections on the GDQS and its risk bands, and on the indicators derived from the same recalls."""

from collections.abc import Iterator

import numpy as np

from analysis.arrays import MISSING, Labels
from analysis.report.comparisons import by_subgroup, compared
from analysis.report.content import Cell, Section, Table
from analysis.report.interviews import Interviews
from analysis.report.population import Measure, Population
from analysis.report.sources import DERIVED, HIGHEST_SCORES, SCORES
from analysis.report.words import Words
from scoring.tables import LOW_RISK_FROM, MODERATE_RISK_FROM
from spreadsheets.header import column_key

_FEMALE = ("f", "female", "woman", "femme", "féminin")
_RISKS = ("low", "moderate", "high")


def scores_section(data: Interviews, words: Words) -> Section | None:
    measures = _measures(data, words, SCORES)
    if not (population := _having(data, words, measures)):
        return None
    parts = compared(population, "GDQS", words("table.scores"), measures, words("table.scores_note"))
    return Section(words("section.scores"), [*parts, *_sensitivity(population)])


def risk_section(data: Interviews, words: Words) -> Section | None:
    measures = [Measure(words(f"risk.{risk}"), values, is_share=True) for risk, values in _risks(data).indicators()]
    if not (population := _having(data, words, measures)):
        return None
    return Section(words("section.risk"), compared(population, words("sheet.risk"), words("table.risk"), measures))


def derived_section(data: Interviews, words: Words) -> Section | None:
    measures = _measures(data, words, DERIVED)
    if not (population := _having(data, words, measures)):
        return None
    table = by_subgroup(population, "MDD-W, GDR", words("table.derived"), measures)
    origin = words("text.derived" if "indicators_from" in data.table else "text.derived_given")
    return Section(words("section.derived"), [origin, table, *_women(population, measures)])


def _women(everyone: Population, measures: list[Measure]) -> Iterator[Table]:
    """MDD-W among women aged 15 to 49, for whom it is meant, if others took part too."""
    data, words, ages = everyone.data, everyone.words, everyone.data.ages()
    female = Labels.of(data.table.texts("sex")).where(lambda sex: column_key(sex) in _FEMALE)
    women = Population(data, words, everyone.rows & female & (ages >= 15) & (ages <= 49))
    met = [each for each in measures if each.is_share]
    if met and women and (women.rows != everyone.rows).any():
        yield by_subgroup(women, words("sheet.women"), words("table.women"), met)


def score_measure(data: Interviews, words: Words, name: str) -> Measure:
    if name == "mddw":
        return Measure(words("measure.mddw"), data.table.yes_no([name])[:, 0], is_share=True)
    return Measure(words(f"measure.{name}"), data.numbers(name, HIGHEST_SCORES[name]), scale=(0, HIGHEST_SCORES[name]))


def _measures(data: Interviews, words: Words, names: tuple[str, ...]) -> list[Measure]:
    measures = (score_measure(data, words, name) for name in names if name in data.table)
    return [each for each in measures if not np.isnan(each.values[data.usable]).all()]


def _having(data: Interviews, words: Words, measures: list[Measure]) -> Population:
    return Population(data, words, np.any([~np.isnan(each.values) for each in measures], axis=0))


def _risks(data: Interviews) -> Labels:
    if "gdqs" in data.table:
        scores = data.numbers("gdqs")
        codes = 2 - np.digitize(scores, (MODERATE_RISK_FROM, LOW_RISK_FROM))
        return Labels(_RISKS, np.where(np.isnan(scores), MISSING, codes))
    texts = [column_key(text) for text in data.table.texts("risk")]
    unknown = np.array([text not in ("", *_RISKS) for text in texts], bool)
    data.table.refuse(unknown, "risk", f"the risk must be one of: {', '.join(_RISKS)}")
    return Labels.of(texts, _RISKS)


def _sensitivity(scored: Population) -> Iterator[Table]:
    """A table of how the mean changes if scores known only as a range are included, or flagged ones left out."""
    data, words = scored.data, scored.words
    scores = data.numbers("gdqs")
    cases = {"reported": scores}
    for end in ("low", "high"):
        bound = data.numbers(f"gdqs_{end}", HIGHEST_SCORES["gdqs"])
        if (data.usable & np.isnan(scores) & ~np.isnan(bound)).any():
            cases[end] = np.where(np.isnan(scores), bound, scores)
    if (data.usable & data.flagged).any():
        cases["unflagged"] = np.where(data.flagged, np.nan, scores)
    populations = {case: Population(data, words, ~np.isnan(values)) for case, values in cases.items()}
    rows: list[list[Cell]] = []
    for name, in_round in data.rounds.masks() if "" not in scored.rounds else [("", data.usable)]:
        for case, population in populations.items():
            if count := int((population.rows & in_round).sum()):
                mean = population.estimate(
                    Measure("", cases[case], decimals=2, scale=(0, HIGHEST_SCORES["gdqs"])), in_round
                )
                rows.append([words.round(name), words(f"case.{case}"), count, mean])
    if len(cases) > 1 and rows:
        yield words.table("sensitivity", (words("heading.interviews"), words("measure.gdqs")), rows)
