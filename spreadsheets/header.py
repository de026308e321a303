"""Finding the header row, however it is typed and whatever stands above it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Final

from spreadsheets.errors import TableError
from spreadsheets.sheet import MOST_ROWS, NumberedCells, Sheet, Unreadable

HEADER_WITHIN_ROWS: Final = 30


def column_key(heading: str) -> str:
    """One form for "Low-fat dairy", " LOW FAT DAIRY" and "low_fat_dairy"."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_") or heading


@dataclass(frozen=True)
class Columns:
    """The columns that a caller knows, as keys. `aliases` maps other keys to them. A table may have more.

    A sheet with far more than `most_rows` is refused before it is read to its end.
    """

    required: Collection[str]
    optional: Collection[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    most_rows: int = MOST_ROWS

    def keys(self, headings: Sequence[str]) -> list[str]:
        keys = ("" if isinstance(heading, Unreadable) else column_key(heading) for heading in headings)
        return [self.aliases.get(key, key) for key in keys]

    def fit(self, headings: Sequence[str]) -> tuple[int, int]:
        """How many required and optional columns a row names."""
        keys = set(self.keys(headings))
        return len(keys.intersection(self.required)), len(keys.intersection(self.optional))

    def sheet_fit(self, sheet: Sheet) -> tuple[int, int]:
        """The `fit` of the sheet's likeliest header."""
        return self.fit(self.likeliest_header(sheet.rows)[1])

    def refuse_length(self, filled_rows: int) -> None:
        if filled_rows > self.most_rows + HEADER_WITHIN_ROWS:
            raise TableError(f"it has over {self.most_rows:,} rows. Split it into smaller files")

    def likeliest_header(self, rows: Iterable[NumberedCells]) -> NumberedCells:
        return max(islice(rows, HEADER_WITHIN_ROWS), key=lambda row: self.fit(row[1]), default=(0, ()))
