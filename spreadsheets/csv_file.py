"""Reading a CSV file into a sheet."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from charset_normalizer import from_bytes

from spreadsheets.errors import Problem, TableError
from spreadsheets.header import HEADER_WITHIN_ROWS, Columns
from spreadsheets.sheet import MOST_CSV_CELLS, MOST_ROWS, NumberedCells, Sheet, visible

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_LINE = re.compile(r"(?!\Z)[^\r\n]*\r?\n?")
_HEAD_CHARACTERS = 500_000
_CELLS_REMEMBERED = 50_000


def decode(content: bytes) -> str | None:
    """The file's text in its likeliest encoding, or None if it is not text."""
    # A table is mostly digits and separators, which the default threshold takes for garbled text.
    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252", "cp1256"], threshold=10)
    # Not `best()`, which takes some short UTF-8 files of Arabic or Hindi names for Windows-1252.
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    return None if decoded is None or "\0" in (text := str(decoded)) else text


def read_csv(content: bytes, columns: Columns) -> Sheet:
    if (text := decode(content)) is None:
        raise TableError("it is neither an Excel workbook nor readable text. Save it as .xlsx or as 'CSV UTF-8'")
    if stated := _SEPARATOR_LINE.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fit(text[:_HEAD_CHARACTERS], separator, columns))
    if max(text.count("\n"), text.count("\r")) > MOST_ROWS or text.count(separator) > MOST_CSV_CELLS:
        raise TableError(f"it has over {MOST_ROWS:,} rows or {MOST_CSV_CELLS:,} cells. Split it into smaller files")
    rows = []
    for row in _rows(text, separator, strict=True):
        rows.append(row)
        columns.refuse_length(len(rows))
    return Sheet(None, rows, separator)


def _fit(head: str, separator: str, columns: Columns) -> tuple[int, ...]:
    """A separator's rank. The right one reveals the header, or else shows an empty file, or else gives most columns."""
    with suppress(TableError):
        _, headings = columns.likeliest_header(islice(_rows(head, separator, strict=False), HEADER_WITHIN_ROWS))
        return *columns.fit(headings), not headings, len(headings)
    return ()


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[NumberedCells]:
    number = 0
    # StringIO would copy the text at four bytes a letter.
    lines = (line[0] for line in _LINE.finditer(text))
    # Most cells of a large table repeat, and so are held once.
    stripped = lru_cache(_CELLS_REMEMBERED)(visible)
    records = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, record in enumerate(records, start=1):
            if any(cells := list(map(stripped, record))):
                yield number, cells
    except csv.Error:
        cause = f'a quotation mark (") is unclosed or misplaced, or a cell has over {csv.field_size_limit():,} letters'
        raise TableError(Problem(cause, row=number + 1)) from None
