"""Writing the workbook that a programme edits."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from catalog.builtin import builtin_probes
from catalog.dqq import DQQ_GROUPS
from catalog.food import DISH, FOOD_GROUPS, TAGS, Fried, Probe
from catalog.loading import read_toml
from catalog.rows import COLUMNS
from catalog.workbook.layout import CLEAR, FORMAT_VERSION, INSTRUCTIONS, VERSION_LABEL
from scoring.mesa import MESA_FOODS
from spreadsheets.sheet import MOST_ROWS

_WIDTHS = {
    "id": 26,
    "en": 42,
    "fr": 36,
    "local": 36,
    "group": 30,
    "ingredients": 42,
    "core": 26,
    "mesa": 18,
    "tags": 26,
}
_NARROW = 12
_NOTE_WIDTH = 110
_LINE_POINTS = 15
# Excel's limit on the hint that it shows beside a selected cell.
_LONGEST_HINT = 255
# Cells formatted as text keep Excel from making a date of 1/2 or a formula of -.
_TEXT = "@"
_BOLD = Font(bold=True)
_SHADE = PatternFill("solid", fgColor="DDEBDA")


def workbook_bytes(rows: Sequence[Mapping[str, str]]) -> bytes:
    texts = read_toml(Path(__file__).with_name("instructions.toml"))
    probes = builtin_probes()
    book = Workbook()
    foods = book.worksheets[0]
    _write_foods(foods, rows)
    _write_instructions(book.create_sheet(INSTRUCTIONS), texts, probes)
    _add_drop_downs(foods, book.create_sheet("Lists"), _choices(probes), texts["columns"])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _write_foods(sheet: Worksheet, rows: Sequence[Mapping[str, str]]) -> None:
    sheet.title = "Foods"
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(COLUMNS))}{len(rows) + 1}"
    for place, column in enumerate(COLUMNS, start=1):
        heading = sheet.cell(1, place, column)
        heading.font, heading.fill = _BOLD, _SHADE
        dimension = sheet.column_dimensions[get_column_letter(place)]
        dimension.width, dimension.number_format = _WIDTHS.get(column, _NARROW), _TEXT
        for number, row in enumerate(rows, start=2):
            if row[column]:
                cell = sheet.cell(number, place, row[column])
                # openpyxl takes text that begins with = for a formula.
                cell.data_type, cell.number_format = "s", _TEXT


def _choices(probes: Mapping[str, Probe]) -> dict[str, Sequence[str]]:
    settling = [f"?{probe.id}" for probe in probes.values() if all(answer.group for answer in probe.answers)]
    return {
        "group": (*FOOD_GROUPS, DISH, *settling),
        "fried": get_args(Fried),
        "dqq": (*map(str, DQQ_GROUPS), CLEAR),
        "mesa": (*MESA_FOODS, CLEAR),
        "common": ("1", "2", "3"),
        "tags": (*TAGS, CLEAR),
    }


def _add_drop_downs(
    foods: Worksheet, lists: Worksheet, choices: Mapping[str, Sequence[str]], hints: Mapping[str, str]
) -> None:
    lists.sheet_state = "hidden"
    for place, column in enumerate(COLUMNS, start=1):
        letter = get_column_letter(place)
        foods.add_data_validation(
            DataValidation(sqref=f"{letter}1", prompt=hints[column][:_LONGEST_HINT], showInputMessage=True)
        )
        if values := choices.get(column):
            for number, value in enumerate(values, start=1):
                lists.cell(number, place, value)
            drop_down = DataValidation(
                type="list",
                formula1=f"{lists.title}!${letter}$1:${letter}${len(values)}",
                sqref=f"{letter}2:{letter}{MOST_ROWS}",
                allow_blank=True,
                # Two probes or several tags are valid, though they are not on the list.
                showErrorMessage=column not in ("group", "tags"),
                error="Choose a value from the list.",
            )
            foods.add_data_validation(drop_down)


def _write_instructions(sheet: Worksheet, texts: Mapping[str, Any], probes: Mapping[str, Probe]) -> None:
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 32, _NOTE_WIDTH
    sheet.append((VERSION_LABEL, str(FORMAT_VERSION)))
    sections = {
        "How to use this workbook": texts["steps"],
        "Columns": texts["columns"],
        "Groups": texts["groups"],
        "Probes (each costs a question)": dict(_probe_notes(probes)),
        "Tags": TAGS,
        "DQQ groups": texts["dqq"],
    }
    for title, notes in sections.items():
        number = sheet.max_row + 2
        for cell in (sheet.cell(number, 1, title), sheet.cell(number, 2)):
            cell.font, cell.fill = _BOLD, _SHADE
        for row, (term, note) in enumerate(notes.items(), start=number + 1):
            for place, text in enumerate((term, note), start=1):
                sheet.cell(row, place, text).alignment = Alignment(wrap_text=True, vertical="top")
            sheet.row_dimensions[row].height = _LINE_POINTS * (1 + len(note) // _NOTE_WIDTH)


def _probe_notes(probes: Mapping[str, Probe]) -> Iterator[tuple[str, str]]:
    for probe in probes.values():
        second = f"a second probe, as in ?{probe.id};?grain"
        yield f"?{probe.id}", "; ".join(f"{answer.id} → {answer.group or second}" for answer in probe.answers)
