"""A sheet's rows under their header."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from openpyxl.utils import get_column_letter

from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import Columns, column_key
from spreadsheets.numbers import decimal_marks, parse_number
from spreadsheets.sheet import Sheet, Unreadable

_SUMMARIES = frozenset(
    ("total", "totals", "grand_total", "total_général", "sum", "somme", "mean", "average", "moyenne")
)


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: Sequence[str]


class Table:
    """`headings` maps each column's key to its heading as typed. Show the user the `warnings`."""

    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self.sheet = sheet.name
        self._separator = sheet.separator
        self.header_row, header = columns.likeliest_header(sheet.rows)
        self._places = self._place_columns(columns.keys(header), header)
        self.headings: Mapping[str, str] = {key: header[place] for key, place in self._places.items()}
        self.rows = [Row(number, cells) for number, cells in sheet.rows if number > self.header_row]
        if self._separator:
            self._refuse_long_rows(len(header))
        self.warnings = list(self._unheaded_columns())
        while self.rows and _is_summary(self.rows[-1]):
            self.warnings.append(self.problem("it sums up the other rows, so it was not read", self.rows.pop()))

    def text(self, row: Row, column: str) -> str:
        """A cell's text, empty for a blank cell or an absent column. Raises TableError for a cell that has no value."""
        return str(self._readable(row, column))

    def number_reader(self, columns: Iterable[str]) -> Callable[[Row, str], float | None]:
        """A function that gives a cell's number, or None if it is blank, and otherwise raises TableError.

        Name all the numeric columns at once: together they settle whether 1,234 is above a thousand.
        """
        marks = decimal_marks(self._cell(row, column) for column in columns for row in self.rows)
        mark = marks[0] if len(marks) == 1 else None
        # With nothing to go by, 1.234 is a decimal, except where semicolons hint at a country that writes 1.234,5.
        mark_of_point = "." if not marks and self._separator != ";" else mark

        def number(row: Row, column: str) -> float | None:
            if not (cell := self._readable(row, column)):
                return None
            try:
                return parse_number(cell, mark_of_point if "." in cell else mark)
            except ValueError as error:
                raise TableError(self.problem(str(error), row, column)) from None

        return number

    def problem(self, message: str, row: Row | None = None, column: str | None = None) -> Problem:
        """A problem at a place in the table. With a column and no row, it is in that column's heading."""
        number = row.number if row else self.header_row if column else None
        heading = " ".join(self.headings.get(column, column).split()) if column else None
        return Problem(message, self.sheet, number, heading)

    def _readable(self, row: Row, column: str) -> str:
        cell = self._cell(row, column)
        if isinstance(cell, Unreadable):
            raise TableError(self.problem(cell, row, column))
        return cell

    def _cell(self, row: Row, column: str) -> str:
        place = self._places.get(column)
        return row.cells[place] if place is not None and place < len(row.cells) else ""

    def _place_columns(self, keys: Sequence[str], header: Sequence[str]) -> dict[str, int]:
        places: dict[str, int] = {}
        for place, key in enumerate(keys):
            if key and (first := places.setdefault(key, place)) != place:
                twins = " and ".join(f"{get_column_letter(at + 1)} ({quoted(header[at])})" for at in (first, place))
                message = f"columns {twins} have the same name. Rename or remove one"
                raise TableError(Problem(message, self.sheet, self.header_row))
        return places

    def _refuse_long_rows(self, width: int) -> None:
        """Refuses rows longer than the header, since an extra separator moves later cells into the wrong columns."""
        advice = f"Put quotation marks around a cell that holds {self._separator!r}"
        if long_rows := [row for row in self.rows if any(row.cells[width:])]:
            raise TableError(
                *(
                    self.problem(f"it has {len(row.cells)} cells, but the header has {width}. {advice}", row)
                    for row in long_rows
                )
            )

    def _unheaded_columns(self) -> Iterator[Problem]:
        headed = set(self._places.values())
        filled = {place for row in self.rows for place, cell in enumerate(row.cells) if cell and place not in headed}
        for place in sorted(filled):
            yield self.problem("it has no heading, so it was not read", column=get_column_letter(place + 1))


def _is_summary(row: Row) -> bool:
    label, *figures = filter(None, row.cells)
    wordless = (isinstance(cell, Unreadable) or not any(map(str.isalpha, cell)) for cell in figures)
    return column_key(label) in _SUMMARIES and all(wordless)
