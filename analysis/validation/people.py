"""From a row for each measurement to a row for each person."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from analysis.arrays import MISSING, Bools, Floats, Ints, Labels, first_repeat
from analysis.errors import AnalysisError


@dataclass(frozen=True)
class Measurements:
    """Rows of the test and of the reference. The levels of `day` and of each category rise in order."""

    person: Labels
    is_test: Bools
    day: Labels
    value: Floats
    categories: Mapping[str, Labels] = field(default_factory=dict)


@dataclass(frozen=True)
class Scale:
    log: bool = False
    offset: float = 0

    def __call__(self, values: Floats) -> Floats:
        return np.log(values + self.offset) if self.log else values


class People:
    """Each array follows `measurements.person.levels`, and is NaN for someone without that measurement.

    `test` is a person's first test and `retest` the second; `reference` is the mean of the `days` reference days.
    `day_mean` and `day_squares` are the mean of those days and their squared deviations from it, on the `scale`.
    """

    def __init__(self, measurements: Measurements, scale: Scale) -> None:
        _check(measurements, scale)
        self.scale = scale
        self._measurements = measurements
        self._count = len(measurements.person.levels)
        person, value = measurements.person.codes, measurements.value
        rows = np.lexsort((measurements.day.codes, person))
        rows = rows[~np.isnan(value[rows])]
        tests, references = rows[measurements.is_test[rows]], rows[~measurements.is_test[rows]]

        self._test_row = self._first_of(tests)
        retest_row = self._first_of(tests[tests != self._test_row[person[tests]]])
        self.test, self.retest = (np.where(row == MISSING, np.nan, value[row]) for row in (self._test_row, retest_row))
        self.tests = np.bincount(person[tests], minlength=self._count)

        owner, scaled = person[references], scale(value[references])
        self.days = np.bincount(owner, minlength=self._count)
        divisor = np.where(self.days > 0, self.days, np.nan)
        self.reference = np.bincount(owner, value[references], self._count) / divisor
        self.day_mean = np.bincount(owner, scaled, self._count) / divisor
        self.day_squares = np.bincount(owner, (scaled - self.day_mean[owner]) ** 2, self._count).astype(np.float64)

        day = measurements.day.codes
        same_day_row = self._first_of(references[day[references] == day[self._test_row[owner]]])
        self.has_same_day = same_day_row != MISSING
        self._reference_row = np.where(self.has_same_day, same_day_row, self._first_of(references))

    def __len__(self) -> int:
        return self._count

    def category_pairs(self, within: Bools) -> dict[str, tuple[Ints, Ints, int]]:
        """By category: the first test's codes, those of that day's or else the first reference, and how many levels."""
        paired = within & (self.tests > 0) & (self.days > 0)
        pairs = {}
        for name, labels in self._measurements.categories.items():
            test, reference = labels.codes[self._test_row[paired]], labels.codes[self._reference_row[paired]]
            known = (test != MISSING) & (reference != MISSING)
            pairs[name] = test[known], reference[known], len(labels.levels)
        return pairs

    def _first_of(self, rows: Ints) -> Ints:
        people, places = np.unique(self._measurements.person.codes[rows], return_index=True)
        first = np.full(self._count, MISSING, np.intp)
        first[people] = rows[places]
        return first


def _check(measurements: Measurements, scale: Scale) -> None:
    def describe(row: int) -> str:
        person, day = (labels.levels[labels.codes[row]] for labels in (measurements.person, measurements.day))
        return f"the {'test' if measurements.is_test[row] else 'reference'} of {person!r} on day {day!r}"

    row = first_repeat(measurements.person.codes, measurements.is_test.astype(np.intp), measurements.day.codes)
    if row is not None:
        raise AnalysisError(f"there is more than one row for {describe(row)}. Keep one")
    if scale.log and (too_low := measurements.value + scale.offset <= 0).any():
        raise AnalysisError(
            f"zero or negative values have no logarithm, and there are {too_low.sum()}, such as"
            f" {describe(int(too_low.argmax()))}. Leave out --log, or add a constant to every value with --offset"
        )
