"""A programme's own table of reference days, to set beside the study's interviews."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.arrays import MISSING, Floats
from analysis.errors import AnalysisError
from analysis.user_table import UserTable
from scoring.tables import REPORTED_GROUPS
from spreadsheets.errors import quoted
from spreadsheets.header import column_key
from spreadsheets.sheet import StoredNumber

_IDS = ("respondent_id", "id")
_DAYS = ("day", "recalled_day", "date")


class Reference(NamedTuple):
    """Rows of id, method, day, the value's column, and the traits and categories that the table has."""

    rows: list[dict[str, str]]
    method: str
    warnings: list[str]


def read_reference(
    path: Path, sheet: str | None, method: str | None, value: str, traits: Sequence[str], ids: Collection[str]
) -> Reference:
    """Reads the table. `ids` are those of the people tested. Raises TableError or AnalysisError."""
    table = UserTable(path, sheet, (), (*_IDS, *_DAYS, "method", value, "value"), (value, "value", *traits))
    person, day, measure = (_first(table, names) for names in (_IDS, _DAYS, (value, "value")))
    people = table.identifiers(person).texts()
    _check_ids(table, person, people, ids)
    columns = {"id": people, "day": table.identifiers(day).texts(), value: _stored(table.measurements(measure))}
    for name in (name for name in traits if name in table):
        cells = table.numbers_or_groups(name)
        columns[column_key(name)] = _stored(cells) if isinstance(cells, np.ndarray) else cells.texts()
    for group in (group for group in REPORTED_GROUPS if group in table):
        if labels := table.categories(group):
            columns[group] = labels.texts()
    methods = table.groups("method")
    used = np.ones(len(table), np.bool_)
    if methods.levels:
        table.refuse(methods.codes == MISSING, "method", "the method is missing")
        if method is None and len(methods.levels) > 1:
            raise AnalysisError(f"it holds several methods. Choose one with --reference: {', '.join(methods.levels)}")
        method = methods.find(method or methods.levels[0], "method")
        used = dict(methods.masks())[method]
    method = method or "reference"
    rows = [{name: cells[row] for name, cells in columns.items()} | {"method": method} for row in np.flatnonzero(used)]
    return Reference(rows, method, table.warnings)


def _first(table: UserTable, names: Sequence[str]) -> str:
    for name in names:
        if name in table:
            return name
    raise AnalysisError(f"no column is headed {' or '.join(map(repr, dict.fromkeys(names)))}")


def _stored(numbers: Floats) -> list[str]:
    return ["" if np.isnan(number) else StoredNumber(number) for number in numbers.tolist()]


def _check_ids(table: UserTable, column: str, people: Sequence[str], ids: Collection[str]) -> None:
    """Refuses ids that match the roster's but for case or leading zeros, which Excel drops: 7 is not 007."""
    unmatched = {id.lstrip("0").casefold(): id for id in set(ids).difference(people)}
    for person in people:
        if person not in ids and (meant := unmatched.get(person.lstrip("0").casefold())):
            raise AnalysisError(
                f"it has the id {quoted(person)} where the roster has {quoted(meant)}. Ids are text: format their"
                " column as text, and write them as the roster does"
            )
    table.warn_of(np.array([person not in ids for person in people]), column, "rows of people with no test")
