"""A roster as a CSV or Excel file. Everything here raises TableError for what a user can mend."""

import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from spreadsheets.errors import Problem, TableError
from spreadsheets.header import Columns
from spreadsheets.reader import read_table
from spreadsheets.sheet import Unreadable
from spreadsheets.table import Row
from study.roster.cells import KNOWN_COLUMNS, column_keys, is_blank
from study.roster.entries import MOST_COLUMNS, Fault
from study.roster.importing import MOST_PEOPLE

# Whoever has these can answer as the respondent, so they must not reach the exports.
LINK_COLUMNS = ("join_code", "telegram_link", "whatsapp_link", "web_link")


class _RosterColumns(Columns):
    def keys(self, headings: Sequence[str]) -> list[str]:
        return list(column_keys(tuple("" if isinstance(heading, Unreadable) else heading for heading in headings)))


_COLUMNS = _RosterColumns(required=["id"], optional=KNOWN_COLUMNS[1:], most_rows=MOST_PEOPLE)


class RosterFile:
    """Iterating gives the people, as `import_people` takes them."""

    def __init__(self, path: Path, sheet: str | None = None) -> None:
        self._table = table = read_table(path, _COLUMNS, sheet)
        self._columns = [column for column in table.headings if column not in LINK_COLUMNS]
        self._unread: dict[tuple[int, str], Problem] = {}
        self.warnings = list(table.warnings)
        self._rows = list(self._people_rows())
        if not self._rows:
            raise TableError("it has a header, but nobody under it")
        if len(self._columns) > MOST_COLUMNS:
            raise TableError(f"it has over {MOST_COLUMNS} columns. Remove those that the study does not need")
        self._number = table.number_reader(["weight"])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[dict[str, object]]:
        # The weight keeps its heading, which tells whether it could be a body weight.
        names = {column: self._table.headings[column] if column == "weight" else column for column in self._columns}
        for index, row in enumerate(self._rows):
            yield {name: self._value(index, row, column) for column, name in names.items()}

    @property
    def renamed(self) -> dict[str, str]:
        """The headings that were taken for a known column of another name."""
        headings = self._table.headings
        return {headings[key]: key for key in (*KNOWN_COLUMNS, "body_weight") if headings.get(key, key).lower() != key}

    @property
    def extra_columns(self) -> list[str]:
        return [column for column in self._columns if column not in KNOWN_COLUMNS]

    def require_phones(self, known: Container[str]) -> None:
        """Refuses new people with no phone column, as numbers under an unknown heading would never be used."""
        if "phone" not in self._columns and any(person["id"] not in known for person in self):
            raise TableError(
                "it has new people, but no column is headed 'phone'. Add one, left empty for those who have no number."
                f" The columns are: {', '.join(self._columns)}"
            )

    def problem(self, fault: Fault) -> Problem:
        also = "" if fault.earlier is None else f", first in row {self._rows[fault.earlier].number}"
        unread = self._unread.get((fault.index, fault.column or ""))
        return unread or self._table.problem(fault.message + also, self._rows[fault.index], fault.column)

    def _value(self, index: int, row: Row, column: str) -> object:
        """A cell that cannot be read is passed on as its problem, which no column accepts."""
        try:
            text = self._table.text(row, column)
            return self._number(row, column) if column == "weight" and not is_blank(text) else text
        except TableError as error:
            return self._unread.setdefault((index, column), error.problems[0])

    def _people_rows(self) -> Iterator[Row]:
        """Leaves out footnotes and subtitles, which would otherwise become people with a sentence for an id."""
        rows = self._table.rows
        full = [row for row in rows if any(row.cells[1:])]
        shapes = {_shape(row.cells[0]) for row in full}
        for row in rows:
            first = row.cells[0]
            is_prose = " " in first or not first[:1].isalnum()
            if full and is_prose and not any(row.cells[1:]) and _shape(first) not in shapes:
                self.warnings.append(self._table.problem("it holds only a remark, so it was not read", row))
            else:
                yield row


def _shape(text: str) -> str:
    """The pattern of letters and digits, which is the same for KE 001 and SN 24."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))
