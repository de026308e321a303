"""A roster as a CSV or Excel file. Everything here raises TableError for what a user can mend."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from spreadsheets.columns import Variable
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import Columns, column_key
from spreadsheets.reader import choose_sheet, read_sheets
from spreadsheets.sheet import Sheet, Unreadable
from spreadsheets.table import Row, Table
from spreadsheets.workbook_writer import write_workbook
from study.names import did_you_mean
from study.roster.cells import KNOWN_COLUMNS, column_keys, is_blank
from study.roster.entries import MOST_COLUMNS, Fault
from study.roster.headings import REASON_COLUMN, Layout, Mapped, Question, choose_among, heading_form, map_option
from study.roster.importing import MOST_PEOPLE
from study.roster.notes import some_of
from study.roster.survey_tools import NOT_ASKED, is_rejection, is_repeat

_NOT_READ = {
    "tool": "These columns are the survey tool's own, and are not read",
    "choice": "These columns repeat the choices in another column, and are not read",
    "surplus": f"The file has over {MOST_COLUMNS} columns, so these are read only if you name them with --map",
}


@dataclass(frozen=True)
class BadRow:
    """`row` is the number that a spreadsheet shows."""

    row: int
    reasons: list[str]


@dataclass(frozen=True)
class _RosterColumns(Columns):
    given: Mapping[str, str] = field(default_factory=dict)
    kept: Sequence[Mapped] = ()
    in_use: Container[str] = ()

    def layout(self, headings: Sequence[str]) -> Layout:
        texts = ["" if isinstance(heading, Unreadable) else heading for heading in headings]
        return Layout(texts, self.given, self.kept, self.in_use)

    def layout_of(self, sheet: Sheet) -> Layout:
        return self.layout(self.likeliest_header(sheet.rows)[1])

    def keys(self, headings: Sequence[str]) -> list[str]:
        # A table would report a column with no key as having no heading.
        readings = enumerate(self.layout(headings).readings)
        return [each.column or (each.heading and f"unread {place}") for place, each in readings]

    def fit(self, headings: Sequence[str]) -> tuple[int, int]:
        """A column that is yet to be chosen counts too."""
        layout = self.layout(headings)
        found = {*layout.columns, *(each.column for each in layout.questions), *(["id"] * len(layout.submission_ids))}
        return len(found.intersection(self.required)), len(found.intersection(self.optional))


class RosterFile:
    """Iterating gives the people, as `import_people` takes them. The arguments after `sheet` are those of Layout."""

    def __init__(
        self, path: Path, sheet: str | None, given: Mapping[str, str], kept: Sequence[Mapped], in_use: Container[str]
    ) -> None:
        columns = _RosterColumns(["id"], KNOWN_COLUMNS[1:], {}, MOST_PEOPLE, given, kept, in_use)
        sheets = read_sheets(path, columns)
        chosen = _roster_sheet(sheets, columns, sheet)
        self.sheet = chosen.name
        self.layout = columns.layout_of(chosen)
        self._other_sheets = [str(each.name) for each in sheets if each is not chosen]
        self._refuse_unknown(given)
        self._table = table = Table(chosen, columns)
        self._unread: dict[tuple[int, str], Problem] = {}
        self._warnings = list(table.warnings)
        self._rows = list(self._people_rows())
        if not self._rows:
            raise TableError("it has a header, but nobody under it")
        if len(self.layout.columns) > MOST_COLUMNS:
            raise TableError(f"it has over {MOST_COLUMNS} columns. Remove those that the study does not need")
        self._number = table.number_reader(["weight"])

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[dict[str, object]]:
        names = {column: column for column in self.layout.columns}
        if "weight" in names and not self.layout.may_be_kilograms:
            names["weight"] = "sampling_weight"
        for index, row in enumerate(self._rows):
            yield {name: self._value(index, row, column) for column, name in names.items()}

    def samples(self, count: int) -> list[list[str]]:
        """The first rows, with a cell under each heading."""
        return [list(map(str, self._cells(row))) for row in self._rows[:count]]

    def questions(self, known: Collection[str]) -> list[Question]:
        """What must be answered before anyone is imported. `known` has the ids on the roster."""
        layout, questions = self.layout, list(self.layout.questions)
        found = {*layout.columns, *(question.column for question in questions)}
        ids = self._texts(self._heading("id")) if "id" in layout.columns else set()
        if "id" not in found:
            questions.append(layout.question_about("id", "no column is headed 'id'"))
        elif (
            ids
            and ids.isdisjoint(known)
            and not any(each.column == "id" and each.basis != "heading" for each in layout.readings)
        ):
            # A roster that goes by the tool's ids would get everyone a second time.
            for heading in (each for each in layout.submission_ids if column_key(each) == "id"):
                if 2 * len(self._texts(heading).intersection(known)) > min(len(ids), len(known)):
                    why = f"the roster has the ids under {heading!r}, and none of those under {self._heading('id')!r}"
                    questions.append(choose_among("id", [heading, self._heading("id")], why))
        # Numbers under an unknown heading would never be used.
        if "phone" not in found and (not known or ids.difference(known)):
            why = "it has new people, but no column is headed 'phone', which may be empty for those with no number"
            questions.append(layout.question_about("phone", why))
        return questions

    def notes(self) -> Iterator[str]:
        """How the file was read, where that is not plain from its headings."""
        unread = defaultdict(list)
        for heading, each in zip(self.layout.headings, self.layout.readings, strict=True):
            said = f"The column {each.heading!r} is {f'read as {each.column}' if each.column else 'not read'}"
            if each.basis == "kept":
                yield f"{said}, as in an earlier import. See: dietchat roster mapping"
            elif each.basis == "mapped" or (
                each.column in (*KNOWN_COLUMNS, "body_weight") and heading.lower() != each.column
            ):
                yield f"{said}."
            elif each.basis in _NOT_READ:
                unread[each.basis].append(heading)
        for basis, headings in unread.items():
            yield f"{_NOT_READ[basis]}: {', '.join(headings) if basis == 'tool' else some_of(headings)}."
        if self.layout.is_export:
            if self._other_sheets:
                yield f"Only the sheet {self.sheet!r} is read, and not: {', '.join(self._other_sheets)}."
            headings = self.layout.headings
            if rows := [str(row.number) for row in self._rows if any(map(is_rejection, headings, row.cells))]:
                yield f"Rows that were rejected in the survey tool are read like any other: {some_of(rows)}."
        yield from map(str, self._warnings)

    def problem(self, fault: Fault) -> Problem:
        also = "" if fault.earlier is None else f", first in row {self._rows[fault.earlier].number}"
        unread = self._unread.get((fault.index, fault.column or ""))
        return unread or self._table.problem(fault.message + also, self._rows[fault.index], fault.column)

    def weight_question(self, fault: Fault) -> Question:
        """For the fault that the weights may be kilograms."""
        heading = self._heading("weight")
        options = " or ".join(map_option(heading, column) for column in ("sampling_weight", "body_weight"))
        return Question("sampling_weight", [heading], f"{self.problem(fault)}, or give {options}")

    def bad_rows(self, faults: Sequence[Fault]) -> list[BadRow]:
        reasons = defaultdict(list)
        for fault in faults:
            number = self._rows[fault.index].number
            reasons[number].append(str(replace(self.problem(fault), sheet=None, row=None)))
            if fault.earlier is not None:
                first = self._rows[fault.earlier].number
                reasons[first].append(f"column {self._heading('id')}: {fault.message}, again in row {number}")
        return [BadRow(number, reasons[number]) for number in sorted(reasons)]

    def workbook_of(self, bad_rows: Sequence[BadRow]) -> bytes:
        """The rows under their own headings, after their reasons. Not CSV, in which Excel would turn 007 into 7."""
        readings = self.layout.readings
        places = [place for place, each in enumerate(readings) if each.heading and each.basis != "ours"]
        rows = {row.number: row for row in self._rows}

        def written(bad: BadRow) -> list[object]:
            cells: list[object] = list(self._cells(rows[bad.row]))
            # Whether 1.234 is above a thousand may have been settled by rows that are not in this sheet.
            with suppress(TableError):
                if (weight := self._number(rows[bad.row], "weight")) is not None:
                    cells[[each.column for each in readings].index("weight")] = weight
            return [f"Row {bad.row}, {'; '.join(bad.reasons)}", *(cells[place] for place in places)]

        header = [Variable(name, name) for name in (REASON_COLUMN, *(self.layout.headings[at] for at in places))]
        content = io.BytesIO()
        write_workbook(content, [("To mend", header, map(written, bad_rows))])
        return content.getvalue()

    def _refuse_unknown(self, given: Mapping[str, str]) -> None:
        headings = [each.heading for each in self.layout.readings if each.heading]
        for heading in given:
            if heading_form(heading) not in map(heading_form, headings):
                advice = did_you_mean(heading, headings)
                raise TableError(f"{quoted(heading)} is mapped, but no column has that heading{advice}")

    def _heading(self, column: str) -> str:
        return next(each.heading for each in self.layout.readings if each.column == column)

    def _texts(self, heading: str) -> set[str]:
        place = [each.heading for each in self.layout.readings].index(heading)
        return {row.cells[place] for row in self._rows if place < len(row.cells)}

    def _cells(self, row: Row) -> list[str]:
        width = len(self.layout.readings)
        return [*row.cells, *[""] * width][:width]

    def _value(self, index: int, row: Row, column: str) -> object:
        """A cell that cannot be read is passed on as its problem, which no column accepts."""
        try:
            text = self._table.text(row, column)
            if self.layout.is_export and text.lower() == NOT_ASKED:
                return ""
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
                self._warnings.append(self._table.problem("it holds only a remark, so it was not read", row))
            else:
                yield row


def _roster_sheet(sheets: Sequence[Sheet], columns: _RosterColumns, name: str | None) -> Sheet:
    if name is None and len(sheets) > 1:
        layouts = [(sheet, columns.layout_of(sheet)) for sheet in sheets]
        sheets = [sheet for sheet, layout in layouts if _may_list_people(layout)] or sheets
    has_id = any(columns.sheet_fit(sheet)[0] for sheet in sheets)
    # With no id anywhere, the headings are still needed, so that the programme can map one.
    return choose_sheet(sheets, columns if has_id else replace(columns, required=()), name)


def _may_list_people(layout: Layout) -> bool:
    """A sheet without phones does not if it holds a form's repeats, or has only an id such as the household's."""
    if "phone" in (*layout.columns, *(question.column for question in layout.questions)):
        return True
    return not is_repeat(layout.headings) and (layout.is_export or "id" in column_keys(tuple(layout.headings)))


def _shape(text: str) -> str:
    """The pattern of letters and digits, which is the same for KE 001 and SN 24."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))
