"""The tables and plots that every measure gets: by subgroup, between subgroups, and within people."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.arrays import Bools, Ints
from analysis.report import plots
from analysis.report.content import Cell, Part, Plot, Table, Value
from analysis.report.population import FEWEST_SHOWN, Domain, Measure, Population
from analysis.survey.panel import change_within_people


def by_subgroup(population: Population, sheet: str, title: str, measures: Sequence[Measure], note: str = "") -> Table:
    words = population.words
    first = measures[0]
    rows: list[list[Cell]] = [
        [block, name, population.count_people(first, within), int((within & ~np.isnan(first.values)).sum()), *values]
        for (block, name, within), *values in zip(population.domains, *map(population.estimates, measures), strict=True)
    ]
    if any(row[2] and row[4] is None for row in rows):
        note = f"{note} {words('table.withheld', people=FEWEST_SHOWN)}".strip()
    headings = ("", words("heading.people"), words("heading.interviews"), *(measure.name for measure in measures))
    return Table(sheet, title, headings, rows, note)


def plotted(
    population: Population, sheet: str, title: str, measures: Sequence[Measure], note: str = ""
) -> tuple[Plot, Table]:
    """The table by subgroup, after a plot of its shares, or of the means of its first measure."""
    words, table = population.words, by_subgroup(population, sheet, title, measures, note)
    if measures[0].is_share:
        return plots.stacks(title, table.headings[3:], [(*row[:2], *row[4:]) for row in table.rows], words), table
    name = measures[0].name
    return plots.dots(words("plot.means", measure=name), name, [(*row[:2], row[4]) for row in table.rows], words), table


def compared(population: Population, sheet: str, title: str, measures: Sequence[Measure], note: str = "") -> list[Part]:
    """The plot, the table by subgroup, and the tables of differences and change."""
    return [*plotted(population, sheet, title, measures, note), *contrasts(population, sheet, measures)]


def contrasts(population: Population, sheet: str, measures: Sequence[Measure]) -> Iterator[Table]:
    """The tables of differences between subgroups and of change within people, where the data can fill them."""
    words, names = population.words, [measure.name for measure in measures]
    if rows := list(_differences(population, measures)):
        title, note = words("table.differences"), words("table.differences_note")
        yield Table(words("sheet.differences", of=sheet), title, ("", *names), rows, note)
    if rows := list(_changes(population, measures)):
        title, note = words("table.change"), words("table.change_note")
        yield Table(words("sheet.change", of=sheet), title, ("", words("heading.people"), *names), rows, note)


def _gaps(
    population: Population, measures: Sequence[Measure], groups: Sequence[Domain], within: Bools
) -> Iterator[tuple[str, list[Value | None]]]:
    """Each subgroup minus the first of those that may be shown."""
    masks = [group.rows & within for group in groups]
    shown = [population.may_show(each, masks, within) for each in measures]
    places = [place for place in range(len(groups)) if any(each[place] for each in shown)]
    for place in places[1:]:
        group, first = groups[place], groups[places[0]]
        gaps = [
            population.contrast(measure, [masks[place]], [masks[places[0]]])
            if each[place] and each[places[0]]
            else None
            for measure, each in zip(measures, shown, strict=True)
        ]
        if any(gaps):
            yield population.words("heading.minus", column=group.block, group=group.name, first=first.name), gaps


def _differences(population: Population, measures: Sequence[Measure]) -> Iterator[Sequence[Cell]]:
    for name, within in population.rounds.items():
        block = population.words.round(name)
        for groups in population.groups.values():
            yield from ([block, label, *gaps] for label, gaps in _gaps(population, measures, groups, within))


def _changes(population: Population, measures: Sequence[Measure]) -> Iterator[Sequence[Cell]]:
    words, ((start, earlier), *rounds) = population.words, population.rounds.items()
    for end, later in rounds:
        changes = [change_of(each, population.data.people, earlier, later) for each in measures]
        block = words("heading.from_to", **words.span(start, end))
        if people := population.count_people(changes[0]):
            yield [block, words("heading.everyone"), people, *map(population.estimate, changes)]
        for groups in population.groups.values():
            shown = [population.may_show(each, [group.rows for group in groups], later) for each in changes]
            for group, *allowed in zip(groups, *shown, strict=True):
                if people := population.count_people(changes[0], group.rows):
                    values = (
                        population.estimate(each, group.rows) if is_shown else None
                        for each, is_shown in zip(changes, allowed, strict=True)
                    )
                    yield [block, group.label(words), people, *values]
            yield from ([block, label, None, *gaps] for label, gaps in _gaps(population, changes, groups, later))


def change_of(measure: Measure, people: Ints, earlier: Bools, later: Bools) -> Measure:
    """Each person's change in a measure. A change in a share is in percentage points, and may be below 0."""
    unit, (least, most) = 100 if measure.is_share else 1, measure.scale_of_differences
    values = change_within_people(measure.values, people, earlier, later)
    return measure._replace(values=values * unit, is_share=False, scale=(least * unit, most * unit))
