"""Writing a table for Stata or SPSS, with its labels. These formats need the whole table in memory."""

import errno
import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyreadstat

from spreadsheets.columns import Kind, Rows, Variable, legal_names


@dataclass(frozen=True)
class _Dialect:
    """How Stata or SPSS stores dates, and its limits on lengths, which are in bytes."""

    epoch: datetime
    ticks_a_day: int
    ticks_a_second: int
    longest_label: int
    longest_text: int | None
    formats: dict[Kind, str]


_STATA = _Dialect(datetime(1960, 1, 1, tzinfo=UTC), 1, 1000, 80, None, {"date": "%td", "time": "%tc"})
_SPSS = _Dialect(
    datetime(1582, 10, 14, tzinfo=UTC),
    86_400,
    1,
    255,
    32_767,
    {"date": "SDATE10", "time": "DATETIME20", "integer": "F8.0", "yes_no": "F1.0", "choice": "F3.0", "number": "F10.3"},
)
_LONGEST_VALUE_LABEL = 120
# The first version of Stata's format that holds Unicode.
_STATA_VERSION = 14


def write_labelled(
    path: Path, program: Literal["stata", "spss"], title: str, variables: Sequence[Variable], rows: Rows
) -> None:
    dialect = _STATA if program == "stata" else _SPSS
    # A bad path fails here, before the work and with an OSError, which pyreadstat's own error is not.
    path.touch()
    names = legal_names([variable.name for variable in variables])
    columns = [_Column(variable, dialect) for variable in variables]
    for row in rows:
        for column, value in zip(columns, row, strict=True):
            column.add(value)
    named = dict(zip(names, columns, strict=True))
    frame = pd.DataFrame({name: column.series() for name, column in named.items()}, copy=False)
    about: dict[str, Any] = {
        "file_label": _cut(title, 64),
        "column_labels": [_cut(variable.label, dialect.longest_label) for variable in variables],
        "variable_value_labels": {name: labels for name, column in named.items() if (labels := column.labels())},
        "variable_format": {name: dialect.formats[c.kind] for name, c in named.items() if c.kind in dialect.formats},
    }
    try:
        if program == "stata":
            pyreadstat.write_dta(frame, path, version=_STATA_VERSION, **about)
        else:
            pyreadstat.write_sav(frame, path, row_compress=True, **about)
    except pyreadstat.ReadstatError as error:
        raise OSError(errno.EIO, f"{error}. The disk may be full") from error


class _Column:
    """One column's values, kept small: numbers are packed, and a repeated text is held once."""

    def __init__(self, variable: Variable, dialect: _Dialect) -> None:
        self.kind, self._choices, self._dialect = variable.kind, variable.choices, dialect
        self._codes = {choice: code for code, choice in enumerate(variable.choices, start=1)}
        self._numbers = array("d")
        self._texts: list[str] = []
        self._known: dict[str, str] = {}

    def add(self, value: Any) -> None:
        if self.kind != "text":
            self._numbers.append(math.nan if value is None else self._number(value))
            return
        text = "" if value is None else str(value)
        if text not in self._known:
            self._known[text] = _cut(text, self._dialect.longest_text)
        self._texts.append(self._known[text])

    def series(self) -> Any:
        return pd.Series(self._texts, dtype="str") if self.kind == "text" else np.frombuffer(self._numbers)

    def labels(self) -> dict[int, str]:
        if self.kind == "yes_no":
            return {0: "No", 1: "Yes"}
        return {code: _cut(self._choices.get(key, key), _LONGEST_VALUE_LABEL) for key, code in self._codes.items()}

    def _number(self, value: Any) -> float:
        if self.kind == "choice":
            return self._codes.setdefault(value, len(self._codes) + 1)
        if isinstance(value, datetime):
            return round((value - self._dialect.epoch).total_seconds() * self._dialect.ticks_a_second)
        if isinstance(value, date):
            return (value - self._dialect.epoch.date()).days * self._dialect.ticks_a_day
        return float(value)


def _cut(text: str, most_bytes: int | None) -> str:
    """The text within a limit of bytes, and without NULs, which would end it early."""
    plain = text.replace("\0", " ")
    return plain.encode()[:most_bytes].decode(errors="ignore") if most_bytes else plain
