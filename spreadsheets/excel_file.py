"""Reading an Excel workbook into sheets."""

import fnmatch
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from functools import cached_property
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from spreadsheets.errors import TableError
from spreadsheets.header import Columns
from spreadsheets.sheet import (
    MOST_EXCEL_CELLS,
    MOST_ROWS,
    MOST_UNPACKED_MEGABYTES,
    NumberedCells,
    Sheet,
    StoredNumber,
    Unreadable,
    visible,
)

_TOO_LARGE = f"it has over {MOST_ROWS:,} rows or {MOST_EXCEL_CELLS:,} cells. Split it, or save it as CSV"
_ZERO_PADDED = re.compile(r"00+")


def read_excel(content: bytes, columns: Columns) -> list[Sheet]:
    """The visible sheets, in order."""
    try:
        _check_archive(content, columns)
        with warnings.catch_warnings():
            # openpyxl's warnings are about styles and extensions that a reader of values does not need.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _Workbook(content).sheets()
    except TableError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise TableError("it is damaged, or is not an Excel workbook. Open it and save it again as .xlsx") from error


def _check_archive(content: bytes, columns: Columns) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            raise TableError("it is an OpenDocument file (.ods). Save it as .xlsx or CSV")
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 10**6:
            raise TableError(f"it unpacks to over {MOST_UNPACKED_MEGABYTES} MB. Split it into smaller files")
        # Counting end tags takes a second, where openpyxl would take a minute to reach the limit.
        for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            xml = archive.read(name)
            if xml.count(b"</c>") > MOST_EXCEL_CELLS:
                raise TableError(_TOO_LARGE)
            columns.refuse_length(xml.count(b"</c></row>"))


class _Workbook:
    """Reads a workbook both for formulas and for their saved results, which together show that a result is missing."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._cells_read = 0

    @cached_property
    def _results(self) -> Any:
        return load_workbook(io.BytesIO(self._content), read_only=True, data_only=True, keep_links=False)

    def sheets(self) -> list[Sheet]:
        book = load_workbook(io.BytesIO(self._content), read_only=True, keep_links=False)
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return [Sheet(sheet.title, list(self._rows(sheet))) for sheet in visible]

    def _rows(self, sheet: Any) -> Iterator[NumberedCells]:
        results = None
        for number, row in _numbered(sheet):
            self._cells_read += len(row)
            if number > MOST_ROWS or self._cells_read > MOST_EXCEL_CELLS:
                raise TableError(_TOO_LARGE)
            if any(cell.data_type == "f" for cell in row):
                results = results or _numbered(self._results[sheet.title])
                saved = next(cells for at, cells in results if at == number)
                texts = [_result(cell, result) for cell, result in zip(row, saved, strict=True)]
            else:
                texts = [_text(cell) for cell in row]
            if any(texts):
                yield number, texts


def _numbered(sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    # Some programs declare a smaller sheet than they write.
    sheet.reset_dimensions()
    return enumerate(sheet.iter_rows(), start=1)


def _result(cell: Any, saved: Any) -> str:
    if cell.data_type == "f" and saved.value is None and saved.data_type != "str":
        return Unreadable("its formula has no saved result. Open the file in Excel or LibreOffice and save it again")
    return _text(saved)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Unreadable(f"it holds the spreadsheet error {value}")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if not math.isfinite(value):
            return Unreadable("it holds no finite number")
        if value % 1 or abs(value) >= 10**16:
            return StoredNumber(value)
        # An id that is shown as 007 is stored as 7.
        padded = cell.has_style and _ZERO_PADDED.fullmatch(cell.number_format)
        return StoredNumber(str(int(value)).zfill(len(cell.number_format) if padded else 0))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    # Excel writes a carriage return as _x000D_, and some programs write an emoji as two such halves.
    return visible(unescape(str(value)).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
