"""Estimates from the interviews that have one kind of measure, overall and in each subgroup."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import Final, NamedTuple

import numpy as np

from analysis.arrays import Bools, Floats
from analysis.intervals import Bounds
from analysis.report.content import Value
from analysis.report.interviews import Interviews
from analysis.report.words import Words
from analysis.survey import estimates
from analysis.survey.design import Design

FEWEST_PEOPLE: Final = 30
FEWEST_DEGREES: Final = 8
# A figure about fewer people would tell too much about each of them.
FEWEST_SHOWN: Final = 5


class Domain(NamedTuple):
    """A part of the sample. `block` names its column, and is empty for everyone. `name` is its level in that column."""

    block: str
    name: str
    rows: Bools

    def label(self, words: Words) -> str:
        return words("heading.level", column=self.block, level=self.name) if self.block else self.name


class Measure(NamedTuple):
    """A column to estimate. A share's column holds 1, 0 and NaN. No interval goes beyond the `scale`."""

    name: str
    values: Floats
    is_share: bool = False
    decimals: int = 1
    scale: Bounds = (0, math.inf)

    @property
    def scale_of_differences(self) -> Bounds:
        span = 1 if self.is_share else self.scale[1] - self.scale[0]
        return -span, span


class Population:
    """The usable interviews that have some measure. It is false if there are none."""

    def __init__(self, data: Interviews, words: Words, having: Bools) -> None:
        self.data, self.words = data, words
        self.rows = data.usable & having

    def __bool__(self) -> bool:
        return bool(self.rows.any())

    @cached_property
    def design(self) -> Design:
        return self.data.design(self.rows)

    @cached_property
    def rounds(self) -> dict[str, Bools]:
        """The rows of each round, which is estimated apart. With only one round, all rows stand under an empty name."""
        rounds = self.data.rounds.within(self.rows)
        return rounds if len(rounds) > 1 else {"": self.rows}

    @cached_property
    def groups(self) -> dict[str, list[Domain]]:
        """The subgroups, by the name of their column."""
        words = self.words
        return {
            column: [
                Domain(words.name("column", column), words.level(column, level), rows)
                for level, rows in labels.within(self.rows).items()
            ]
            for column, labels in self.data.groupings.items()
        }

    @cached_property
    def domains(self) -> list[Domain]:
        """Everyone, each round, and each subgroup in each round."""
        words = self.words
        everyone = Domain("", words("heading.everyone" if "" in self.rounds else "heading.all_rounds"), self.rows)
        rounds = (Domain(words("column.round"), words.round(name), rows) for name, rows in self.rounds.items() if name)
        return [everyone, *rounds, *(group for _, groups in self._divisions for group in groups)]

    def estimates(self, measure: Measure) -> list[Value | None]:
        """An estimate for each of the `domains`, or None where it is withheld."""
        rounds = [self.estimate(measure, rows) for name, rows in self.rounds.items() if name]
        # A withheld round could be worked out from the whole and the others.
        found = [self.estimate(measure) if all(rounds) else None, *rounds]
        for whole, groups in self._divisions:
            shown = self.may_show(measure, [group.rows for group in groups], whole)
            found += (
                self.estimate(measure, group.rows) if each else None for group, each in zip(groups, shown, strict=True)
            )
        return found

    def may_show(self, measure: Measure, groups: Sequence[Bools], whole: Bools) -> list[bool]:
        return groups_shown(self.data, groups, whole & self.rows & ~np.isnan(measure.values))

    def in_round(self, name: str, text: str) -> str:
        return self.words("heading.in_round", round=name, text=text) if name else text

    def estimate(self, measure: Measure, within: Bools | None = None) -> Value | None:
        # A trial with a few people still gets its figures, unless the report says at which sites they are.
        choices = self.data.choices
        is_trial = not (choices.by or choices.where) and self.count_people(measure) < FEWEST_SHOWN
        if self.count_people(measure, within) < FEWEST_SHOWN and not is_trial:
            return None
        found = (estimates.share if measure.is_share else estimates.mean)(self.design, measure.values, within)
        return _value(measure, found.mean, found.ci, measure.scale, self._is_small(measure, within, found.df))

    def contrast(self, measure: Measure, added: Sequence[Bools], subtracted: Sequence[Bools]) -> Value | None:
        """The means of some groups, minus those of others."""
        found = estimates.contrast(self.design, measure.values, added, subtracted)
        fewest = min(self.count_people(measure, rows) for rows in (*added, *subtracted))
        is_small = found.df < FEWEST_DEGREES or fewest < FEWEST_PEOPLE
        return _value(measure, found.estimate, found.ci, measure.scale_of_differences, is_small)

    def count_people(self, measure: Measure, within: Bools | None = None) -> int:
        rows = self.rows & ~np.isnan(measure.values)
        return self.data.count_people(rows if within is None else rows & within)

    def _is_small(self, measure: Measure, within: Bools | None, degrees: int) -> bool:
        # A cluster holds at least one person, so many degrees of freedom save the counting.
        if degrees >= FEWEST_PEOPLE:
            return False
        return degrees < FEWEST_DEGREES or self.count_people(measure, within) < FEWEST_PEOPLE

    @cached_property
    def _divisions(self) -> list[tuple[Bools, list[Domain]]]:
        """Each round with its subgroups, column by column. A figure over all rounds would hide a programme's effect."""

        def in_round(group: Domain, name: str, whole: Bools) -> Domain:
            block = self.words("heading.round_and", column=group.block.lower())
            return Domain(block, f"{self.words.round(name)}, {group.name}", whole & group.rows) if name else group

        return [
            (whole, [in_round(group, name, whole) for group in groups if (whole & group.rows).any()])
            for groups in self.groups.values()
            for name, whole in self.rounds.items()
        ]


def groups_shown(data: Interviews, groups: Sequence[Bools], whole: Bools) -> list[bool]:
    """Which subgroups may be shown: none of a few people, nor the next smallest if it would give those few away."""
    counts = [data.count_people(whole & rows) for rows in groups]
    shown = [count >= FEWEST_SHOWN for count in counts]
    if any(shown) and any(0 < count < FEWEST_SHOWN for count in counts):
        rest = whole & ~np.any(list(compress(groups, shown)), axis=0)
        if data.count_people(rest) < FEWEST_SHOWN:
            shown[counts.index(min(compress(counts, shown)))] = False
    return shown


def _value(measure: Measure, estimate: float | None, ci: Bounds | None, scale: Bounds, is_small: bool) -> Value | None:
    if estimate is None:
        return None
    unit = 100 if measure.is_share else 1
    # Answers that do not vary give an interval of no width, which would claim certainty.
    ci = ci if ci and ci[1] - ci[0] > 1e-9 else None
    # The true value lies on the scale, so cutting an interval there loses none of its coverage.
    shown = ci and (max(ci[0], scale[0]) * unit, min(ci[1], scale[1]) * unit)
    return Value(estimate * unit, shown, is_small, measure.decimals)
