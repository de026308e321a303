"""Reading a user's table of grams: a row a person's day, a column a food group."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rapidfuzz import fuzz

from scoring.tables import GROUPS
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import Columns
from spreadsheets.reader import read_table
from spreadsheets.table import Row

_COLUMNS = Columns(("id",), GROUPS, {f"{group}_{unit}": group for group in GROUPS for unit in ("g", "grams")})
# Out of rapidfuzz's 100. This catches a typo, a shortened name ("fish") and a longer one ("nuts and seeds").
_LOOKS_ALIKE = 75


class GramsTable:
    """Raises TableError for a file or header that cannot be used."""

    def __init__(self, path: Path, sheet: str | None, blanks: Literal["error", "zero", "skip"]) -> None:
        self._table = table = read_table(path, _COLUMNS, sheet)
        self._blanks = blanks
        self._groups = [key for key in table.headings if key in GROUPS]
        self._missing = [group for group in GROUPS if group not in table.headings]
        self._others = [key for key in table.headings if key != "id" and key not in GROUPS]
        if misspelt := list(self._misspelt_columns()):
            raise TableError(*misspelt)
        if not self._groups:
            raise TableError(table.problem(f"no column is a food group. Their names are: {', '.join(GROUPS)}"))
        if not table.rows:
            raise TableError(table.problem("there are no rows under the header"))
        self._number = table.number_reader(self._groups)
        self._ids: Counter[str] = Counter()
        self._skipped: list[int] = []

    def __len__(self) -> int:
        return len(self._table.rows)

    def __iter__(self) -> Iterator[tuple[str, dict[str, float] | None]]:
        """Each id with its grams, or with None if it is skipped. At the end, raises TableError with every bad cell."""
        problems: list[Problem] = []
        for row in self._table.rows:
            person = self._id(row, problems)
            amounts = {group: self._grams(row, group, problems) for group in self._groups}
            if problems:
                continue
            self._ids[person] += 1
            if self._blanks == "skip" and None in amounts.values():
                self._skipped.append(row.number)
                yield person, None
            else:
                yield person, {group: grams or 0 for group, grams in amounts.items()}
        if problems:
            raise TableError(*problems)

    def other_columns(self) -> dict[str, list[str]]:
        """The cells of the columns that are not food groups, such as weight. Raises TableError for a bad cell."""
        return {key: [self._table.text(row, key) for row in self._table.rows] for key in self._others}

    def warnings(self) -> Iterator[str]:
        """Complete once the rows have been read."""
        yield from map(str, self._table.warnings)
        if self._missing:
            yield f"these groups have no column, and count as 0 g: {', '.join(self._missing)}"
        if self._others and self._missing:
            unused = ", ".join(quoted(self._table.headings[key]) for key in self._others)
            yield f"these columns are not food groups, and were not used: {unused}"
        if repeated := [person for person, rows in self._ids.items() if rows > 1]:
            yield f"ids on several rows: {len(repeated)}, such as {quoted(repeated[0])}. Each row is scored by itself"
        if self._skipped:
            yield f"rows with a blank amount, left unscored: {len(self._skipped)}, from row {self._skipped[0]}"

    def _misspelt_columns(self) -> Iterator[Problem]:
        for key in self._others:
            likeness = {group: _likeness(key, group) for group in self._missing}
            if likeness and max(likeness.values()) >= _LOOKS_ALIKE:
                group = max(likeness, key=lambda group: (likeness[group], fuzz.ratio(key, group)))
                advice = f"Rename it, or, if it is something else, add a column {group}"
                yield self._table.problem(f"this is not a food group. Is it {group}? {advice}", column=key)

    def _id(self, row: Row, problems: list[Problem]) -> str:
        try:
            if person := self._table.text(row, "id"):
                return person
            problems.append(self._table.problem("the id is blank", row, "id"))
        except TableError as error:
            problems += error.problems
        return ""

    def _grams(self, row: Row, group: str, problems: list[Problem]) -> float | None:
        try:
            grams = self._number(row, group)
        except TableError as error:
            problems += error.problems
            return None
        if grams is None and self._blanks == "error":
            message = "the amount is blank. Write 0 if none was eaten, or use --blanks zero or --blanks skip"
            problems.append(self._table.problem(message, row, group))
        elif grams is not None and grams < 0:
            problems.append(self._table.problem(f"{grams:g} is negative: an amount is 0 g or more", row, group))
        return grams


def _likeness(key: str, group: str) -> float:
    return fuzz.token_set_ratio(key.replace("_", " "), group.replace("_", " "))
