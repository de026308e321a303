"""The sections on the 25 groups: their categories, the points lost in them, and their commonest foods."""

from functools import cached_property

import numpy as np

from analysis.arrays import MISSING, Bools
from analysis.report import plots
from analysis.report.content import Cell, Section, Value
from analysis.report.interviews import Interviews
from analysis.report.population import Measure, Population
from analysis.report.words import Words
from scoring.tables import CATEGORIES, GROUPS, REPORTED_GROUPS

_FOODS_SHOWN = 3


class FoodGroups:
    def __init__(self, data: Interviews, words: Words) -> None:
        self._data, self._words = data, words
        read = {group: data.table.categories(group) for group in REPORTED_GROUPS if group in data.table}
        self._labels = {
            group: labels for group, labels in read.items() if labels and (labels.codes[data.usable] != MISSING).any()
        }
        having = np.any([labels.codes != MISSING for labels in self._labels.values()], axis=0)
        self._population = Population(data, words, having)
        self._headings = (words("heading.people"), *(words(f"category.{each}") for each in CATEGORIES))

    def categories(self) -> Section | None:
        if not (population := self._population):
            return None
        words, title = self._words, self._words("table.groups")
        rows: list[list[Cell]] = []
        stacks = []
        # The first domain is everyone, and the rounds come next.
        for place, name in enumerate(population.rounds, start="" not in population.rounds):
            shown = [
                [words(f"submetric.{GROUPS[group].submetric}"), *self._row(group, place)] for group in self._labels
            ]
            bars = [(*row[:2], *row[3:]) for row in shown]
            stacks.append(plots.stacks(population.in_round(name, title), self._headings[1:], bars, words))
            rows += [[population.in_round(name, str(block)), *cells] for block, *cells in shown]
        absent = [words.name("group", group) for group in REPORTED_GROUPS if group not in self._labels]
        lacking = [words("text.absent_groups", groups=words.listed(absent))] if absent else []
        return Section(words("section.groups"), [*lacking, *stacks, words.table("groups", self._headings, rows)])

    def annex(self) -> Section | None:
        if not (population := self._population):
            return None
        words, first = self._words, 1 + sum(map(bool, population.rounds))
        rows = [
            [domain.label(words), *self._row(group, place)]
            for place, domain in enumerate(population.domains[first:], first)
            for group in self._labels
        ]
        return Section(words("section.annex"), [words.table("annex", self._headings, rows)]) if rows else None

    def losses(self) -> Section | None:
        population, words, title = self._population, self._words, self._words("table.losses")
        headings = (words("heading.lost"), words("heading.possible"), words("heading.best"))
        rows: list[list[Cell]] = []
        bars = []
        for name, within in population.rounds.items() if population else ():
            if not (lost := self._points_lost(within)):
                continue
            named = [("", words.name("group", group), value) for group, value in lost]
            bars.append(plots.dots(population.in_round(name, title), headings[0], named, words, as_bars=True))
            block = words.round(name)
            rows += [
                [block, words.name("group", group), value, float(max(GROUPS[group].points)), self._best_category(group)]
                for group, value in lost
            ]
        return Section(words("section.losses"), [*bars, words.table("losses", headings, rows)]) if rows else None

    def foods(self) -> Section | None:
        population, words = self._population, self._words
        rows: list[list[Cell]] = [
            [words.round(name), words.name("group", group), *foods, *[None] * (2 * _FOODS_SHOWN - len(foods))]
            for name, within in (population.rounds.items() if population else ())
            for group in REPORTED_GROUPS
            if (foods := self._commonest(group, within))
        ]
        ranks = [text for rank in range(1, _FOODS_SHOWN + 1) for text in (words("heading.food", rank=rank), "%")]
        return Section(words("section.foods"), [words.table("foods", ranks, rows)]) if rows else None

    @cached_property
    def _shares(self) -> dict[str, list[Measure]]:
        return {
            group: [Measure(level, values, is_share=True) for level, values in labels.indicators()]
            for group, labels in self._labels.items()
        }

    @cached_property
    def _estimates(self) -> dict[str, list[list[Value | None]]]:
        """The estimated shares, by group, category and domain."""
        return {group: list(map(self._population.estimates, shares)) for group, shares in self._shares.items()}

    def _row(self, group: str, domain: int) -> list[Cell]:
        shares = [each[domain] for each in self._estimates[group]]
        people = self._population.count_people(self._shares[group][0], self._population.domains[domain].rows)
        return [self._words.name("group", group), people, *shares, *[None] * (len(CATEGORIES) - len(shares))]

    def _points_lost(self, within: Bools) -> list[tuple[str, Value]]:
        """The mean points lost in each group, the greatest loss first."""
        found = []
        for group, labels in self._labels.items():
            points = np.array(GROUPS[group].points, np.float64)
            lost = np.where(labels.codes == MISSING, np.nan, points.max() - points[labels.codes])
            if value := self._population.estimate(Measure(group, lost, decimals=2, scale=(0, points.max())), within):
                found.append((group, value))
        return sorted(found, key=lambda pair: -pair[1].estimate)

    def _best_category(self, group: str) -> str:
        points = GROUPS[group].points
        return self._words(f"category.{CATEGORIES[points.index(max(points))]}")

    def _commonest(self, group: str, within: Bools) -> list[Cell]:
        parts, weights = self._data.parts, self._population.design.weights * within
        totals = {name: total for name in parts.names(group) if (total := weights[parts.rows(group, name)].sum())}
        cells: list[Cell] = []
        for name in sorted(totals, key=lambda name: -totals[name])[:_FOODS_SHOWN]:
            eaten = np.minimum(parts.column(group, name, len(self._data)), 1)
            if share := self._population.estimate(Measure(name, eaten, is_share=True), within):
                cells += [self._words.name("food", name), share]
        return cells
