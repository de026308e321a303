"""A sheet as a grid of text, before anything is known of its columns."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

MOST_MEGABYTES: Final = 100
MOST_UNPACKED_MEGABYTES: Final = 200
MOST_ROWS: Final = 1_048_576
MOST_CSV_CELLS: Final = 15_000_000
# A workbook's cells are far slower to read.
MOST_EXCEL_CELLS: Final = 5_000_000
# Soft hyphens, zero-width spaces and direction marks come along when text is pasted. The two joiners, U+200C and
# U+200D, are kept, since Persian and Indian scripts are spelt with them.
_INVISIBLE = re.compile("[\u00ad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff]")
_FIXED_SPACE = re.compile("[\u00a0\u2007\u202f]")


class StoredNumber(str):
    """A cell that Excel holds as a number, so that its point is a decimal point for certain."""

    __slots__ = ()


class Unreadable(str):
    """A cell that has no value. The text says why, and becomes an error only if its column is used."""

    __slots__ = ()


NumberedCells = tuple[int, Sequence[str]]


@dataclass(frozen=True)
class Sheet:
    """One sheet. `rows` leaves out the empty ones. A CSV file has a `separator` and no `name`."""

    name: str | None
    rows: Sequence[NumberedCells]
    separator: str | None = None


def visible(text: str) -> str:
    """A cell's text without invisible characters and with accents joined, so that cells that look equal are equal."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _FIXED_SPACE.sub(" ", _INVISIBLE.sub("", text)))
    return text.strip()
