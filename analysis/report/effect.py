"""The comparison that answers a study: between its arms, and from its first round to its last."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from analysis.arrays import Bools
from analysis.report.comparisons import change_of
from analysis.report.content import Cell, Table, Value
from analysis.report.population import FEWEST_SHOWN, Domain, Measure, Population


class Effect:
    """`arms` is empty for a study with one arm. Its first is the one that the others are compared with.

    Where too few people allow a comparison it is given up: first that of the arms, and then that of the rounds.
    """

    def __init__(self, population: Population, measure: Measure) -> None:
        self.population, self.measure, self.words = population, measure, population.words
        data = population.data
        rounds = data.rounds.within(population.rows) or population.rounds
        # A round that has barely begun must not take the place of one that has figures.
        self.rounds = {name: rows for name, rows in rounds.items() if data.count_people(rows) >= FEWEST_SHOWN} or rounds
        self.end = next(reversed(self.rounds))
        self._compare_from(next(iter(self.rounds)))
        arms = population.groups.get("arm", [])
        self.arms = arms if len(arms) > 1 else []
        self.is_pooled = bool(self.arms) and not any(self.gap(arm, population.rows) for arm in self.arms[1:])
        if self.is_pooled:
            self.arms = []
        self.lacks_change = self.has_rounds and not self.arms and not self.level(population.rows)
        if self.lacks_change:
            self._compare_from(self.end)

    def _compare_from(self, start: str) -> None:
        population, measure, data = self.population, self.measure, self.population.data
        self.start = start
        earlier, later = self.rounds[self.start], self.rounds[self.end]
        change = change_of(measure, data.people, earlier, later)
        self.has_rounds = self.start != self.end
        # Where most people of the last round are new, it drew another sample, and the rounds' means are compared.
        self.is_paired = self.has_rounds and 2 * population.count_people(change) >= data.count_people(later)
        self._compared = change if self.is_paired else measure
        self._later, self._earlier = [later], [earlier] if self.has_rounds and not self.is_paired else []

    @property
    def kind(self) -> Literal["effect", "gap", "change", "mean"]:
        if self.arms:
            return "effect" if self.has_rounds else "gap"
        return "change" if self.has_rounds else "mean"

    def level(self, rows: Bools) -> Value | None:
        """The change among these rows, or their mean if there is one round."""
        if self._earlier:
            return self._contrast(_within(self._later, rows), _within(self._earlier, rows))
        return self.mean(self._compared, self._later[0] & rows)

    def mean(self, measure: Measure, rows: Bools) -> Value | None:
        """Unlike the details, the answer makes no exception for a trial with a few people."""
        is_shown = self.population.count_people(measure, rows) >= FEWEST_SHOWN
        return self.population.estimate(measure, rows) if is_shown else None

    def gap(self, arm: Domain, rows: Bools) -> Value | None:
        """The arm's level minus that of the first arm, among these rows."""
        own, base = arm.rows & rows, self.arms[0].rows & rows
        allowed = self._may_show([each.rows for each in self.arms], rows)
        if not all(
            shown for each, shown in zip(self.arms, allowed, strict=True) if each is arm or each is self.arms[0]
        ):
            return None
        return self._contrast(
            [*_within(self._later, own), *_within(self._earlier, base)],
            [*_within(self._later, base), *_within(self._earlier, own)],
        )

    def count_people(self, rows: Bools) -> int:
        return self.population.count_people(self._compared, np.any([*self._later, *self._earlier], axis=0) & rows)

    def by_country(self) -> Table | None:
        """The answer for everyone and within each country, if there are several."""
        population, words = self.population, self.words
        by_code = population.data.table.groups("country").within(population.rows)
        countries = {words.level("country", code): rows for code, rows in by_code.items()}
        if len(countries) < 2:
            return None
        arms = [arm.name for arm in self.arms]
        # With several arms to compare, each has a block of rows.
        arms[1:] = [words("effect.other_arm")] if len(arms) > 2 else arms[1:]
        headings = ("", words("heading.people"), *arms, words(f"effect.{self.kind}"))
        title = words(f"effect.title_{self.kind}", measure=self.measure.name, **words.span(self.start, self.end))
        cells = list(self._rows({words("heading.everyone"): population.rows} | countries))
        return Table(words("sheet.countries"), title, headings, cells, words("effect.note"))

    def _rows(self, places: dict[str, Bools]) -> Iterator[list[Cell]]:
        everyone, *countries = places.values()
        pairs = [[self.arms[0], arm] for arm in self.arms[1:]]
        for pair in pairs or [[]]:
            parts = [arm.rows for arm in pair] or [everyone]
            shown = [True, *np.all([self._may_show(countries, part) for part in parts], axis=0)]
            block = pair[1].name if pair and len(self.arms) > 2 else ""
            for (name, rows), is_shown in zip(places.items(), shown, strict=True):
                values = [self.level(part & rows) for part in parts] + [self.gap(arm, rows) for arm in pair[1:]]
                people = self.count_people(rows & np.any(parts, axis=0))
                yield [block, name, people, *(values if is_shown and all(values) else [None] * len(values))]

    def _may_show(self, groups: Sequence[Bools], whole: Bools) -> Bools:
        rounds = (*self._later, *self._earlier)
        shown: Bools = np.all([self.population.may_show(self._compared, groups, whole & each) for each in rounds], 0)
        return shown

    def _contrast(self, added: Sequence[Bools], subtracted: Sequence[Bools]) -> Value | None:
        if min(self.population.count_people(self._compared, rows) for rows in (*added, *subtracted)) < FEWEST_SHOWN:
            return None
        return self.population.contrast(self._compared, added, subtracted)


def _within(rounds: Sequence[Bools], rows: Bools) -> list[Bools]:
    return [each & rows for each in rounds]
