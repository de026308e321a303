"""Reading a user's CSV or Excel table. Everything here raises TableError for what the user can correct."""

from collections.abc import Sequence
from pathlib import Path

from spreadsheets.csv_file import read_csv
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.excel_file import read_excel
from spreadsheets.header import Columns
from spreadsheets.sheet import MOST_MEGABYTES, Sheet
from spreadsheets.table import Table

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MOST_HEADINGS_SHOWN = 8


def read_table(path: Path, columns: Columns, sheet_name: str | None = None) -> Table:
    """The file's one table that has the required columns, or the one on the named sheet."""
    return Table(choose_sheet(read_sheets(path, columns), columns, sheet_name), columns)


def choose_sheet(sheets: Sequence[Sheet], columns: Columns, sheet_name: str | None) -> Sheet:
    if sheet_name is not None:
        sheets = [_named(sheets, sheet_name)]
    found = sheets_with_header(sheets, columns)
    # A codebook may hold the required names, but seldom the others in the same row.
    found = [sheet for sheet in found if columns.sheet_fit(sheet)[1]] or found
    if len(found) > 1:
        raise TableError(f"several sheets hold such a table: {_names(found)}. Choose one with --sheet")
    return found[0]


def read_sheets(path: Path, columns: Columns) -> list[Sheet]:
    """Every sheet that is visible and not empty. The content tells the format, whatever the file is called."""
    content = _content(path)
    if content.startswith(_OLD_OFFICE):
        raise TableError("it is an old Excel file (.xls), or has a password. Save it as .xlsx without one, or as CSV")
    sheets = read_excel(content, columns) if content.startswith(_ZIP) else [read_csv(content, columns)]
    if not (sheets := [sheet for sheet in sheets if sheet.rows]):
        raise TableError("it is empty")
    return sheets


def sheets_with_header(sheets: Sequence[Sheet], columns: Columns) -> list[Sheet]:
    """The sheets that have the required columns. If there is none, the error says what the nearest sheet lacks."""
    if found := [sheet for sheet in sheets if columns.sheet_fit(sheet)[0] == len(columns.required)]:
        return found
    nearest = max(sheets, key=columns.sheet_fit)
    number, header = columns.likeliest_header(nearest.rows)
    missing = " or ".join(repr(key) for key in columns.required if key not in columns.keys(header))
    headings = [quoted(heading) for heading in header if heading]
    shown = ", ".join(headings[:_MOST_HEADINGS_SHOWN]) + ", ..." * (len(headings) > _MOST_HEADINGS_SHOWN)
    raise TableError(Problem(f"no column is headed {missing}. Row {number} has: {shown}", nearest.name))


def _content(path: Path) -> bytes:
    most = MOST_MEGABYTES * 10**6
    try:
        with path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise TableError(f"it cannot be read: {error.strerror}") from None
    if len(content) > most:
        raise TableError(f"it is over {MOST_MEGABYTES} MB. Split it into smaller files")
    return content


def _named(sheets: Sequence[Sheet], name: str) -> Sheet:
    if sheets[0].name is None:
        raise TableError("it is a CSV file, which has no sheets to choose from")
    for sheet in sheets:
        if str(sheet.name).strip().casefold() == name.strip().casefold():
            return sheet
    raise TableError(f"it has no sheet {name!r} with anything on it, only {_names(sheets)}")


def _names(sheets: Sequence[Sheet]) -> str:
    return ", ".join(repr(sheet.name) for sheet in sheets)
