import io
from pathlib import Path

from openpyxl import load_workbook

from catalog.builtin import builtin_catalogue, builtin_probes, builtin_rows
from catalog.food import FOOD_GROUPS, TAGS
from catalog.matching.matcher import Matcher
from catalog.rows import COLUMNS
from catalog.workbook.reading import read_workbook
from catalog.workbook.writing import workbook_bytes


def test_an_unedited_export_is_the_builtin_catalogue():
    path = Path("foods.xlsx")
    path.write_bytes(workbook_bytes(list(builtin_rows())))
    report = read_workbook(path)
    assert (report.errors, report.warnings, report.added, report.changed) == ([], [], [], [])
    assert report.catalogue.version == builtin_catalogue().version


def test_an_edited_export_keeps_the_names_in_other_scripts():
    rows = [row | {"en": "spud", "group": "none"} for row in builtin_rows() if row["id"] == "potato"]
    path = Path("foods.xlsx")
    path.write_bytes(workbook_bytes(rows))
    matcher = Matcher(read_workbook(path).catalogue)
    for language, name in (("hi", "आलू"), ("ar", "بطاطس")):
        (mention,) = matcher.read(name, language)
        assert (mention.status, mention.candidates[0].food.id, mention.candidates[0].group) == (
            "sure",
            "potato",
            "none",
        )


def test_the_first_sheet_is_a_header_and_rows_of_text():
    row = dict.fromkeys(COLUMNS, "") | {"id": "007", "en": "=1+1"}
    sheet = load_workbook(io.BytesIO(workbook_bytes([row]))).worksheets[0]
    assert tuple(cell.value for cell in sheet[1]) == COLUMNS
    assert [(cell.value, cell.data_type) for cell in sheet[2][:2]] == [("007", "s"), ("=1+1", "s")]
    assert (sheet.freeze_panes, sheet.column_dimensions["A"].number_format) == ("B2", "@")


def test_drop_downs_and_instructions_cover_what_may_be_typed():
    book = load_workbook(io.BytesIO(workbook_bytes([])))
    (groups,) = (each for each in book["Foods"].data_validations.dataValidation if "E5000" in each)
    sheet, cells = groups.formula1.split("!")
    assert {cell.value for (cell,) in book[sheet][cells]} >= {*FOOD_GROUPS, "dish", "?grain"}
    explained = {term for term, note in book["Instructions"].values if note}
    assert explained >= {*COLUMNS, *FOOD_GROUPS, *TAGS, *(f"?{probe}" for probe in builtin_probes())}
