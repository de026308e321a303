"""The columns of a user's CSV or Excel table, as arrays."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

import numpy as np

from analysis.arrays import MISSING, Bools, Floats, Labels
from scoring.tables import CATEGORIES, GROUPS
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import Columns, column_key
from spreadsheets.numbers import parse_number
from spreadsheets.reader import read_table, sheets_with_header
from spreadsheets.sheet import Sheet
from spreadsheets.table import Row, Table

# How R, Stata, pandas and people write a missing value.
_NO_VALUE = frozenset(("", ".", "NA", "N/A", "n/a", "NaN", "nan"))
_LIKE_A_NUMBER = re.compile(r"[+\-−$€£]?[.,]?\d[\d.,\s'’]*(?:[eE][+-]?\d+|[%€])?")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]+")
# Squares and their sums must stay finite.
_LARGEST = 1e30
_MOST_GROUPS = 200
# How survey tools write "refused" or "does not know".
_MISSING_CODES = (-66, -77, -88, -96, -97, -98, -99, -666, -777, -888, -996, -997, -998, -999, -8888, -9999)
_WORDS = (
    dict.fromkeys(("yes", "y", "true", "oui", "vrai"), 1.0)
    | dict.fromkeys(("no", "n", "false", "non", "faux"), 0.0)
    | {"": math.nan}
)

_Cell = TypeVar("_Cell")

Source = Path | Sheet


class StudySheet(Sheet):
    """A table from the study's own records. It may have no rows, and only a blank is missing: NA is Namibia."""


class UserTable:
    """A table's columns, named as the user types them. Every method raises TableError. Show the user the `warnings`.

    The `numeric` columns, or else the required ones, settle together whether a comma is a decimal mark.
    """

    def __init__(
        self,
        source: Source,
        sheet: str | None,
        required: Iterable[str | None],
        optional: Collection[str] = (),
        numeric: Collection[str] = (),
    ) -> None:
        keys = dict.fromkeys(column_key(name) for name in required if name is not None)
        columns = Columns(keys, [column_key(name) for name in optional])
        if isinstance(source, Path):
            self._table = read_table(source, columns, sheet)
        else:
            self._table = Table(sheets_with_header([source], columns)[0], columns)
        self.is_from_study = isinstance(source, StudySheet)
        if not self._table.rows and not self.is_from_study:
            raise TableError(self._table.problem("there are no rows under the header"))
        self._read_number = self._table.number_reader(() if self.is_from_study else [*map(column_key, numeric)] or keys)
        self.columns = list(self._table.headings)
        self.warnings = [str(warning) for warning in self._table.warnings]

    def __len__(self) -> int:
        return len(self._table.rows)

    def __contains__(self, name: str) -> bool:
        return column_key(name) in self._table.headings

    def texts(self, name: str) -> list[str]:
        """A column's texts, empty where the value is missing."""
        texts = self._cells(name, self._table.text)
        return texts if self.is_from_study else ["" if text in _NO_VALUE else text for text in texts]

    def where(self, name: str, test: Callable[[str], bool] = bool) -> Bools:
        """The rows whose text passes the test: by default, those that have any."""
        return np.array([test(text) for text in self.texts(name)], np.bool_)

    def numbers(self, name: str) -> Floats:
        read = self._read_number
        cells = self._cells(name, lambda row, key: None if self._table.text(row, key) in _NO_VALUE else read(row, key))
        numbers = np.array(cells, dtype=np.float64)
        self.refuse(np.abs(numbers) > _LARGEST, name, f"the number is beyond {_LARGEST:g}")
        return numbers

    def measurements(self, name: str) -> Floats:
        """A column's numbers. Refuses codes for a missing answer, such as -99, unless other values are negative too."""
        numbers = self.numbers(name)
        codes = np.isin(numbers, _MISSING_CODES)
        if not (numbers[~codes] < 0).any():
            self.refuse(codes, name, "this is a code for a missing answer, and no value. Leave the cell blank")
        return numbers

    def yes_no(self, items: Sequence[str]) -> Floats:
        """A column of 1, 0 and NaN for each item."""
        columns = [self.texts(item) for item in items]
        read = {text: answer_of(text) for text in set().union(*columns)}
        advice = "Write 1 for yes or 0 for no, or leave it blank if it is unknown"
        if None in read.values():
            raise TableError(
                *(
                    self.problem(f"{quoted(text)} is not an answer. {advice}", item, place)
                    for place, row in enumerate(zip(*columns, strict=True))
                    for item, text in zip(items, row, strict=True)
                    if read[text] is None
                )
            )
        return np.column_stack([np.array([read[text] for text in column], np.float64) for column in columns])

    def groups(self, name: str) -> Labels:
        """A column of a few categories, in which Female and FEMALE are one."""
        texts = self.texts(name)
        spellings: dict[str, str] = {}
        spelt = {text: spellings.setdefault(plain(text), printable(text)) for text in dict.fromkeys(texts)}
        if len(spellings) > _MOST_GROUPS:
            message = f"it has {len(spellings)} different values, and at most {_MOST_GROUPS} can be groups"
            raise TableError(self.problem(message, name))
        if merged := [f"{quoted(text)} as {quoted(first)}" for text, first in spelt.items() if text != first]:
            self.warn(name, f"read {', '.join(merged[:5])}")
        return Labels.of([spelt[text] for text in texts])

    def categories(self, group: str) -> Labels | None:
        """A food group's column of low, middle and high, or None if it holds no category."""
        levels = CATEGORIES[: len(GROUPS[group].points)]
        texts = self.texts(group)
        keys = {text: column_key(text) for text in set(texts)}
        if self.is_from_study and not any(keys):
            return None
        if not set(keys.values()).intersection(levels):
            self.warn(group, f"it holds no category ({', '.join(levels)}), so it was not used")
            return None
        unknown = np.array([bool(text) and keys[text] not in levels for text in texts])
        self.refuse(unknown, group, f"the category must be one of: {', '.join(levels)}")
        return Labels.of([keys[text] for text in texts], levels)

    def identifiers(self, name: str) -> Labels:
        """Labels that every row must have."""
        labels = self.labels(name)
        self.refuse(labels.codes == MISSING, name, "it is blank or NA, and every row needs one")
        return labels

    def labels(self, name: str) -> Labels:
        """A column as labels. Letter case counts, since generated ids rely on it."""
        labels = Labels.of(self.texts(name))
        spellings: dict[str, str] = {}
        for level in labels.levels:
            if (first := spellings.setdefault(level.casefold(), level)) != level:
                self.warn(name, f"letter case counts here, so {quoted(first)} and {quoted(level)} are not the same")
                break
        return labels

    def numbers_or_groups(self, name: str) -> Floats | Labels:
        """A column as numbers if it is mostly numbers, so that a typo is an error, and otherwise as categories."""
        filled = [text for text in self.texts(name) if text]
        numeric = sum(1 for text in filled if _LIKE_A_NUMBER.fullmatch(text))
        return self.measurements(name) if 2 * numeric >= len(filled) else self.groups(name)

    def refuse(self, rows: Bools, name: str, message: str) -> None:
        if rows.any():
            raise TableError(*(self.problem(message, name, int(row)) for row in np.flatnonzero(rows)))

    def warn_of(self, rows: Bools, name: str, message: str) -> None:
        if rows.any():
            first = self._table.rows[int(rows.argmax())].number
            self.warn(name, f"{message}: {rows.sum()} of {len(self)}, from row {first}")

    def warn(self, name: str, message: str) -> None:
        self.warnings.append(f"column {self._table.headings[column_key(name)]}: {message}")

    def problem(self, message: str, name: str, row: int | None = None) -> Problem:
        return self._table.problem(message, None if row is None else self._table.rows[row], column_key(name))

    def _cells(self, name: str, read: Callable[[Row, str], _Cell]) -> list[_Cell]:
        key, rows = column_key(name), self._table.rows
        if rows and key not in self._table.headings:
            return [read(rows[0], key)] * len(rows)
        if self.is_from_study:
            # The study's cells are all readable and in the headings' order, so each distinct one is read once.
            place = self.columns.index(key) if rows else 0
            texts = [row.cells[place] for row in rows]
            values = {text: read(row, key) for text, row in dict(zip(texts, rows, strict=True)).items()}
            return list(map(values.__getitem__, texts))
        cells: list[_Cell] = []
        problems: list[Problem] = []
        for row in rows:
            try:
                cells.append(read(row, key))
            except TableError as error:
                problems += error.problems
        if problems:
            raise TableError(*problems)
        return cells


def printable(text: str) -> str:
    """The text without control characters, which spoil an SVG file, or overrides of direction, which reverse words."""
    return _UNPRINTABLE.sub(" ", text).strip()


def plain(text: str) -> str:
    """One form for texts that differ only in case, spacing or how their accents are stored."""
    return " ".join(normalize("NFKC", printable(text)).casefold().split())


def answer_of(text: str) -> float | None:
    """1 for a yes, 0 for a no, NaN for a blank, and None for any other text."""
    try:
        number = parse_number(text, "," if "," in text else ".")
    except ValueError:
        return _WORDS.get(text.casefold())
    return number if number in (0, 1) else None
