"""A validation's measurements, and what else is known of its people, from a user's tables."""

import re
from collections.abc import Sequence

import numpy as np

from analysis.arrays import MISSING, Bools, Floats, Ints, Labels
from analysis.errors import AnalysisError
from analysis.user_table import Source, UserTable
from analysis.validation.calibration import Outcome
from analysis.validation.people import Measurements
from scoring.tables import REPORTED_GROUPS
from spreadsheets.errors import TableError, quoted
from spreadsheets.header import column_key

_WORDS_AND_A_NUMBER = re.compile(r"([^\d-]*|\w+-)\d+(?:\.0+)?")
_YEAR_FIRST = re.compile(r"\d{4}-\d\d-\d\d(?:[ T][\d:.+Z-]+)?")


def read_measurements(
    source: Source, sheet: str | None, *, test: str, reference: str, value: str, traits: Sequence[str] = ()
) -> tuple[Measurements, UserTable]:
    """The measurements, and the table for its warnings and `traits` columns. Raises TableError or AnalysisError."""
    table = UserTable(source, sheet, ("id", "method", "day", value, *traits), REPORTED_GROUPS)
    methods = table.groups("method")
    table.refuse(methods.codes == MISSING, "method", "the method is missing")
    masks = dict(methods.masks())
    is_test, is_reference = (masks[methods.find(name, "method")] for name in (test, reference))
    if is_test is is_reference:
        raise AnalysisError("the test and the reference are the same method")
    rows = is_test | is_reference
    people, days, values = table.identifiers("id"), table.identifiers("day"), table.measurements(value)
    _check_order(table, days, is_test & (np.bincount(people.codes, is_test)[people.codes] > 1))
    others = ", ".join([quoted(method) for method, mask in masks.items() if not rows[mask].any()][:5])
    table.warn_of(~rows, "method", f"rows of other methods ({others}), left out")
    table.warn_of(rows & np.isnan(values), value, "rows with no value, left out")
    groups = (group for group in REPORTED_GROUPS if group in table and group != column_key(value))
    categories = {group: _only(labels, rows) for group in groups if (labels := table.categories(group))}
    return Measurements(_only(people, rows), is_test[rows], _only(days, rows), values[rows], categories), table


class Traits:
    """Columns that describe people, lined up with `ids`. A person's value may stand on any or all of their rows."""

    def __init__(self, table: UserTable, ids: Sequence[str]) -> None:
        self.table, self.ids = table, ids
        places = {person: place for place, person in enumerate(self.ids)}
        listed = self.table.texts("id")
        self._owner = np.array([places.get(person, MISSING) for person in listed], np.intp)
        if absent := sorted(set(self.ids).difference(listed)):
            if len(absent) == len(self.ids):
                raise AnalysisError(f"it has none of the ids of the measurements, such as {quoted(absent[0])}")
            self.table.warn("id", f"people who are not listed: {len(absent)}, such as {quoted(absent[0])}")

    def groups(self, name: str) -> Labels:
        labels = self._labels(name, self.table.groups(name))
        if ungrouped := (labels.codes == MISSING).sum():
            self.table.warn(name, f"people in no group, counted only in the overall figures: {ungrouped}")
        return labels

    def outcome(self, name: str, covariates: Sequence[str], *, log: bool) -> Outcome:
        values = self.table.measurements(name)
        if log:
            self.table.refuse(values <= 0, name, "zero or less has no logarithm. Mend it, or leave out --log-outcome")
        columns = {covariate: self.table.numbers_or_groups(covariate) for covariate in covariates}
        return Outcome(
            self._numbers(name, np.log(values) if log else values),
            {
                covariate: self._labels(covariate, each) if isinstance(each, Labels) else self._numbers(covariate, each)
                for covariate, each in columns.items()
            },
        )

    def _labels(self, name: str, labels: Labels) -> Labels:
        codes = self._numbers(name, np.where(labels.codes == MISSING, np.nan, labels.codes))
        return Labels(labels.levels, np.nan_to_num(codes, nan=MISSING).astype(np.intp))

    def _numbers(self, name: str, values: Floats) -> Floats:
        known = ~np.isnan(values) & (self._owner != MISSING)
        by_person = np.full(len(self.ids), np.nan)
        by_person[self._owner[known]] = values[known]
        self.table.refuse(known & (by_person[self._owner] != values), name, "another row of this id has another value")
        return by_person


def _check_order(table: UserTable, days: Labels, repeats: Bools) -> None:
    """Refuses days whose names do not show which of two tests came first."""
    codes: Ints = np.unique(days.codes[repeats])
    names = [days.levels[code] for code in codes]
    matches = [_WORDS_AND_A_NUMBER.fullmatch(name) for name in names]
    numbered = all(matches) and len({match[1].casefold() for match in matches if match}) <= 1
    if not numbered and not all(map(_YEAR_FIRST.fullmatch, names)):
        examples = ", ".join(map(quoted, names[:4]))
        message = f"the order of the tests is not clear from {examples}. Write 1 and 2, or dates like 2025-03-31"
        raise TableError(table.problem(message, "day"))


def _only(labels: Labels, rows: Bools) -> Labels:
    return Labels(labels.levels, labels.codes[rows])
