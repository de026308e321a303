"""The sections on the two instruments for children: calcium and MESA."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from analysis.arrays import Floats, Labels
from analysis.errors import AnalysisError
from analysis.mesa.days import Days
from analysis.mesa.levels import Cutoffs, Level
from analysis.mesa.scale import Scale
from analysis.mesa.scores import score_days
from analysis.report import plots
from analysis.report.comparisons import compared, contrasts, plotted
from analysis.report.content import Cell, Part, Plot, Section, Table
from analysis.report.interviews import Interviews
from analysis.report.population import Measure, Population
from analysis.report.sources import export_table
from analysis.report.words import Words
from scoring.mesa import ITEMS, OCCASIONS, FoodClass

_SOURCES_SHOWN = 10


class Scoring(NamedTuple):
    scale: Scale
    cutoffs: Cutoffs | None
    cutoffs_are_given: bool


def calcium_intake(data: Interviews, words: Words) -> Measure:
    return Measure(words("measure.calcium_mg"), data.numbers("calcium_mg"), decimals=0)


def calcium_section(data: Interviews, words: Words) -> Section | None:
    intake = calcium_intake(data, words)
    population = Population(data, words, ~np.isnan(intake.values))
    if not population:
        return None
    parts = compared(population, "Calcium", words("table.calcium"), [intake])
    return Section(words("section.calcium"), [words("text.calcium"), *parts, *_sources(population, intake)])


def _sources(population: Population, intake: Measure) -> Iterator[Part]:
    data, words = population.data, population.words
    columns = {item: data.parts.column("calcium", item, len(data)) for item in data.parts.names("calcium")}
    rows: list[list[Cell]] = []
    for name, within in population.rounds.items():
        total = population.estimate(intake, within)
        means = {item: population.estimate(intake._replace(values=values), within) for item, values in columns.items()}
        ranked = sorted(((item, mg) for item, mg in means.items() if mg), key=lambda pair: -pair[1].estimate)
        if total and total.estimate and ranked:
            main: list[list[Cell]] = [
                [words.round(name), words.name("calcium", item), mg, 100 * mg.estimate / total.estimate]
                for item, mg in ranked[:_SOURCES_SHOWN]
            ]
            title = population.in_round(name, words("table.sources"))
            yield plots.dots(title, intake.name, [("", *row[1:3]) for row in main], words, as_bars=True)
            rows += main
    yield words.table("sources", (intake.name, words("heading.of_total")), rows) if rows else words("text.no_sources")


def mesa_sections(data: Interviews, words: Words, scoring: Scoring | None) -> Iterator[Section]:
    """A section for the MESA interview. GDQS recalls find more items, and get their own if there is a scale."""
    answers = mesa_answers(data)
    for kind, rows in (("mesa", ~data.is_recall), ("mesa_derived", data.is_recall & bool(scoring))):
        if population := Population(data, words, rows & ~np.isnan(answers).all(axis=1)):
            sheet = words(f"sheet.{kind}")
            scored = _scores(population, sheet, answers, scoring) if scoring else [words("text.no_scale")]
            parts = [words(f"text.{kind}"), *_items(population, sheet, answers), *scored]
            yield Section(words(f"section.{kind}"), parts)


def mesa_answers(data: Interviews) -> Floats:
    table = export_table(data.sources, "mesa", "id")
    if table is None or any(item in data.table for item in ITEMS):
        return data.table.yes_no(list(ITEMS))
    places = {id: place for place, id in enumerate(table.texts("id"))}
    with_a_blank = np.vstack((table.yes_no(list(ITEMS)), np.full(len(ITEMS), np.nan)))
    return with_a_blank[[places.get(id, -1) for id in data.table.texts("id")]]


def _items(population: Population, sheet: str, answers: Floats) -> Iterator[Table | Plot]:
    words, title = population.words, population.words("table.items")
    measures = {item: Measure(item, answers[:, at], is_share=True) for at, item in enumerate(ITEMS)}
    names = {kind: words(f"class.{kind}") for kind in get_args(FoodClass)}
    rows: list[Sequence[Cell]] = []
    for name, within in population.rounds.items():
        shares = {item: population.estimate(measure, within) for item, measure in measures.items()}
        bars = [(names[kind], words(f"occasion.{at}"), shares[f"{at}_{kind}"]) for kind in names for at in OCCASIONS]
        yield plots.dots(population.in_round(name, title), words("plot.percent"), bars, words, as_bars=True)
        block = words.round(name)
        rows += [(block, words(f"occasion.{at}"), *(shares[f"{at}_{kind}"] for kind in names)) for at in OCCASIONS]
    yield Table(sheet, title, ("", *names.values()), rows)


def mesa_days(data: Interviews, words: Words, answers: Floats, scoring: Scoring) -> tuple[Measure, Labels]:
    """Each day's score and level."""
    scale, cutoffs, _ = scoring
    columns = {item: answers[:, place] for place, item in enumerate(ITEMS) if not np.isnan(answers[:, place]).all()}
    if absent := [item for item in scale.names if item not in columns]:
        raise AnalysisError(f"the scale has items that no interview has: {', '.join(absent)}")
    chosen = np.column_stack([columns[item] for item in scale.names])
    unscored = Days(data.ids, tuple(scale.names), chosen, np.full(len(data), np.nan), {}, ())
    days = list(score_days(unscored, scale.curves, cutoffs))
    score = Measure(words("measure.mesa"), np.array([np.nan if day.flag else day.score for day in days]))
    return score, Labels.of([day.level for day in days], get_args(Level))


def _scores(everyone: Population, sheet: str, answers: Floats, scoring: Scoring) -> Iterator[Part]:
    data, words, (scale, cutoffs, are_given) = everyone.data, everyone.words, scoring
    score, levels = mesa_days(data, words, answers, scoring)
    population = Population(data, words, everyone.rows & ~np.isnan(score.values))
    origin = words("text.fitted", days=scale.days) if scale.days else words("text.typed")
    unscored = int((everyone.rows & ~population.rows).sum())
    yield words("text.scale", origin=origin, items=len(scale.names), unscored=unscored)
    if not scale.converged:
        yield words("text.not_converged")
    if not population:
        return
    yield from plotted(population, words("sheet.score", of=sheet), words("table.mesa_score"), [score])
    yield from contrasts(population, sheet, [score])
    if cutoffs is None:
        yield words("text.no_levels")
        return
    measures = [Measure(words(f"level.{level}"), values, is_share=True) for level, values in levels.indicators()]
    limits = {name: words.number(limit, 1) for name, limit in cutoffs._asdict().items()}
    note = words("table.cutoffs_given" if are_given else "table.cutoffs_suggested", **limits)
    yield from plotted(population, words("sheet.levels", of=sheet), words("table.levels"), measures, note)
