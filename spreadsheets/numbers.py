"""Numbers as people write them: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234,5."""

import math
import re
from collections.abc import Iterable

from spreadsheets.errors import quoted
from spreadsheets.sheet import StoredNumber

_GROUPING = " \u00a0\u202f'’"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    # South Asia groups by two above the thousands: 12,34,567.
    by_two = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_GROUPING}]\d{{3}})+|{by_two}"
    return re.compile(rf"[+\-−]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


# Most cells are plain numbers, and skipping the full patterns makes a long table much quicker.
_PLAIN = re.compile(r"\d{1,15}(?:\.(?!\d{3}$)\d+)?")
_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# Full-width and Arabic marks. Their digits need no help.
_OTHER_SCRIPTS = str.maketrans("．，－٫٬", ".,-. ")
_TO_PYTHON = {".": str.maketrans("−", "-", _GROUPING + ","), ",": str.maketrans("−,", "-.", _GROUPING + ".")}


def decimal_marks(cells: Iterable[str]) -> list[str]:
    """The decimal marks in use, going by the cells that have only one reading."""
    typed = {cell for cell in cells if ("," in cell or "." in cell) and not isinstance(cell, StoredNumber)}
    return list({mark for readings in map(_readings, typed) if len(readings) == 1 for mark in readings})


def parse_number(cell: str, mark: str | None) -> float:
    """A cell's finite number, or else ValueError. The decimal `mark` decides only where there are two readings."""
    if isinstance(cell, StoredNumber) or _PLAIN.fullmatch(cell):
        return float(cell)
    readings = _readings(cell)
    values = set(readings.values())
    if not values or not all(map(math.isfinite, values)):
        raise ValueError(f"{quoted(cell)} is not a number")
    if len(values) == 1:
        return values.pop()
    if mark is None:
        small, large = sorted(values, key=abs)
        raise ValueError(
            f"{quoted(cell)} could mean {large:g} or {small:g}, and the other numbers do not tell which."
            f" Write {large:g} or {cell}0, or save the file as .xlsx"
        )
    return readings[mark]


def _readings(text: str) -> dict[str, float]:
    text = text.translate(_OTHER_SCRIPTS)
    return {mark: float(text.translate(_TO_PYTHON[mark])) for mark, form in _PATTERNS.items() if form.fullmatch(text)}
