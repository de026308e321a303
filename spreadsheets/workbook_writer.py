"""Writing tables into an Excel workbook, a row at a time."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.exceptions import WorkbookAlreadySaved
from openpyxl.writer.excel import ExcelWriter

from spreadsheets.columns import Rows, Variable
from spreadsheets.sheet import MOST_ROWS, Unreadable

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NARROWEST = {"time": 20, "date": 12, "text": 16}
_BOLD = Font(bold=True)


def write_workbook(path: Path | BinaryIO, tables: Iterable[tuple[str, Sequence[Variable], Rows]]) -> None:
    """Writes a sheet a table. A table too long for Excel goes on in sheets called "name 2", "name 3" and so on."""
    workbook = Workbook(write_only=True)
    # The archive is opened here, since `Workbook.save` leaves it open when the disk is full.
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        try:
            for name, variables, rows in tables:
                sheet = _new_sheet(workbook, name, variables)
                for number, row in enumerate(rows):
                    full_sheets, place = divmod(number, MOST_ROWS - 1)
                    if full_sheets and not place:
                        sheet = _new_sheet(workbook, f"{name} {full_sheets + 1}", variables)
                    sheet.append([_cell(sheet, value) for value in row])
            ExcelWriter(workbook, archive).write_data()
        finally:
            _close_sheets(workbook)


def _close_sheets(workbook: Any) -> None:
    """Closes every sheet's temporary file, since one that is left open prints a traceback as the program ends."""
    for sheet in workbook.worksheets:
        with suppress(OSError, StopIteration, WorkbookAlreadySaved):
            sheet.close()


def _new_sheet(workbook: Workbook, name: str, variables: Sequence[Variable]) -> Any:
    sheet = workbook.create_sheet(name)
    sheet.freeze_panes = "A2"
    for number, variable in enumerate(variables, start=1):
        width = max(len(variable.name) + 2, _NARROWEST.get(variable.kind, 10))
        sheet.column_dimensions[get_column_letter(number)].width = min(width, 40)
    header = [_text_cell(sheet, _NOT_IN_XML.sub(" ", variable.name)) for variable in variables]
    for cell in header:
        cell.font = _BOLD
    sheet.append(header)
    return sheet


def _cell(sheet: Any, value: object) -> object:
    if isinstance(value, Unreadable):
        # As an error of the spreadsheet, it cannot be read back as a value.
        return "#N/A"
    if isinstance(value, str):
        text = _NOT_IN_XML.sub(" ", value)
        return _text_cell(sheet, text) if text.startswith(("=", "+", "-", "@", "#", "0")) else text or None
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    return int(value) if isinstance(value, bool) else value


def _text_cell(sheet: Any, text: str) -> Any:
    """A cell that stays text and never becomes a formula, even after someone has clicked into it."""
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True
    return cell
