import zipfile
from datetime import date
from pathlib import Path

import pytest
from openpyxl import load_workbook

from spreadsheets import csv_file, excel_file
from spreadsheets.errors import TableError
from spreadsheets.header import Columns
from spreadsheets.reader import read_table
from testkit.workbooks import save_workbook

COLUMNS = Columns(("id",), ("body_weight",), {"kg": "body_weight"})
PEOPLE = [("007", 61.5), ("Aïcha", 70)]


def saved(content, name="table.csv"):
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def excel(*rows):
    return save_workbook(Path("table.xlsx"), Data=rows)


def people(path, sheet=None):
    table = read_table(path, COLUMNS, sheet)
    number = table.number_reader(["body_weight"])
    return [(table.text(row, "id"), number(row, "body_weight")) for row in table.rows]


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


@pytest.mark.parametrize(
    "text",
    [
        "id,body_weight\n007,61.5\nAïcha,70\n",
        "id;body_weight\r\n007;61,5\r\nAïcha;70",
        "id\tbody_weight\r007\t61.5\rAïcha\t70\r",
        "id|kg\n007|61.5\nAïcha|70\n",
        "sep=;\nid;body_weight\n007;61,5\nAïcha;70\n",
        'Survey, round 1, draft\n\n ID ; Body-Weight \n;\n 007 ;"61,5"\n\nAïcha;70;\n;;\n',
        "ID,2026-A\nid,body weight\n007,61.5\nAïcha,70\n",
        '"","id", "body_weight"\n"1","007", "61.5"\n"2","Aïcha", "70"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_csv_as_people_save_it(text, encoding):
    assert people(saved(text.encode(encoding))) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Zoé", "bœuf à l’ail", "N’Guéssan Éloïse", "ÉLÈVE À THIÈS", "¿ñ?"])
def test_a_short_file_keeps_its_accents(name, encoding):
    assert people(saved(f"id\n{name}\n".encode(encoding))) == [(name, None)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1256"])
def test_a_file_from_arabic_excel(encoding):
    names = ["فاطمة", "عائشة محمد", "هدى"]
    assert people(saved("\r\n".join(["id", *names]).encode(encoding))) == [(name, None) for name in names]


@pytest.mark.parametrize("name", ["هدى", "ليلى", "n° 5"])
def test_valid_utf_8_is_never_taken_for_a_code_page(name):
    assert people(saved(f"id,phone,name\n{name},+254712345678,Mary\n")) == [(name, None)]


def test_what_cannot_be_seen_in_a_cell_is_dropped():
    cells = ["Ahero\u200e", "\ufeffAhero", "Ahe\u00adro", "\u202aAhero \u202c", "Ahero\u2060"]
    assert set(people(saved("\n".join(["id", *cells])))) == {("Ahero", None)}
    rows = [[cell, "61.5_x000D_"] for cell in (*cells, "Ahero_x000D_", "Ahero_x000d_\n")]
    assert set(people(excel(["id_x000D_", "kg"], *rows))) == {("Ahero", 61.5)}
    assert people(excel(["id"], ["_xD83C__xDF5A_"], ["می\u200cرود"])) == [("🍚", None), ("می\u200cرود", None)]


def test_text_that_looks_the_same_is_the_same():
    assert set(people(saved("id\nThie\u0300s Nord\nThiès\u00a0Nord\n"))) == {("Thiès Nord", None)}


@pytest.mark.parametrize("number", ["６１．５", "٦١٫٥"])
def test_numbers_in_other_scripts(number):
    assert people(saved(f"id,kg\na,{number}\n")) == [("a", 61.5)]


def test_excel_under_a_title_and_behind_other_sheets():
    rows = [["Survey"], [], [None, "ID", "Body weight"], [None, "007", "61,5"], [], [None, "Aïcha", 70]]
    path = save_workbook(Path("called.csv"), Codebook=[["id", "The person"]], Data=rows)
    assert people(path) == PEOPLE
    assert [row.number for row in read_table(path, COLUMNS).rows] == [4, 6]


def test_excel_ids_read_as_they_are_shown():
    path = excel(["id"], [7], [12.0], [254700000001], [date(2026, 3, 1)])
    book = load_workbook(path)
    book.active["A2"].number_format = "000"
    book.save(path)
    assert [person for person, _ in people(path)] == ["007", "12", "254700000001", "2026-03-01"]


def test_a_sheet_that_declares_too_few_rows_is_read_whole():
    assert people(rewritten(excel(["id", "kg"], *PEOPLE), b'ref="A1:B3"', b'ref="A1"')) == PEOPLE


def test_several_sheets_need_a_choice():
    path = save_workbook(Path("t.xlsx"), One=[["id", "kg"], ["a", 1]], Two=[["id", "kg"], ["b", 2]])
    with pytest.raises(TableError, match=r"several sheets.*'One', 'Two'"):
        people(path)
    assert people(path, "two") == [("b", 2)]
    with pytest.raises(TableError, match="no sheet 'Three'"):
        people(path, "Three")


def test_a_formula_needs_its_saved_result_only_where_it_is_used():
    assert people(excel(["id", "kg", "other"], ["a", 1, "=1+1"])) == [("a", 1)]
    path = excel(["id", "kg"], ["a", 1], [], ["b", "=30+31.5"])
    with pytest.raises(TableError, match="sheet 'Data', row 4, column kg: its formula has no saved result"):
        people(path)
    assert people(rewritten(path, b"31.5</f><v />", b"31.5</f><v>61.5</v>")) == [("a", 1), ("b", 61.5)]


def test_a_formula_that_gave_empty_text_is_blank():
    path = rewritten(excel(["id", "kg"], ["a", '=""']), b'<c r="B2">', b'<c r="B2" t="str">')
    assert people(path) == [("a", None)]


@pytest.mark.parametrize(
    ("value", "message"), [(True, "'TRUE' is not"), ("#N/A", "error #N/A"), (date(2026, 5, 1), "2026")]
)
def test_excel_values_that_are_no_numbers(value, message):
    with pytest.raises(TableError, match=f"row 2, column kg: .*{message}"):
        people(excel(["id", "kg"], ["a", value]))


@pytest.mark.parametrize(
    ("separator", "cells", "numbers"),
    [
        (",", ["1.234"], [1.234]),
        (",", ["1,234", "2.5"], [1234, 2.5]),
        (";", ["1,234", "2,5"], [1.234, 2.5]),
        (";", ["1.234", "2,5"], [1234, 2.5]),
        (";", ["1.234", "2.5"], [1.234, 2.5]),
        (";", ["0,125", "1,234"], [0.125, 1.234]),
        (";", ["2,5", "3.5"], [2.5, 3.5]),
        (";", ["1 234,5", "1\u202f234", "1.234,5", "−2", "1,5E+2"], [1234.5, 1234, 1234.5, -2, 150]),
        (",", ["1,234.5", "1'234.5", "12,34,567", ".5", "1e-05"], [1234.5, 1234.5, 1234567, 0.5, 0.00001]),
    ],
)
def test_the_file_settles_its_decimal_mark(separator, cells, numbers):
    path = saved(f"id{separator}kg\n" + "".join(f'a{separator}"{cell}"\n' for cell in cells))
    assert [number for _, number in people(path)] == numbers


@pytest.mark.parametrize(
    "text", ['id,kg\na,"1,234"', "id;kg\na;1,234", "id;kg\na;1.234", "id\tkg\na\t1.234\nb\t2,5\nc\t2.5"]
)
def test_an_ambiguous_number_is_not_guessed(text):
    with pytest.raises(TableError, match=r"row 2, column kg: '1.234' could mean 1234 or 1\.234"):
        people(saved(text))


def test_a_stored_number_is_never_ambiguous():
    assert people(excel(["id", "kg"], ["a", 1.234], ["b", "2,5"])) == [("a", 1.234), ("b", 2.5)]


@pytest.mark.parametrize("cell", ["nan", "inf", "1e999", "9" * 400, "1_000", "12 g", "1.2.3", "1 2", "-", "²"])
def test_what_is_not_a_number(cell):
    with pytest.raises(TableError, match="is not a number"):
        people(saved(f"id,kg\na,{cell}"))


def test_a_short_row_ends_in_blanks_and_an_unheaded_column_is_reported():
    assert people(saved("id,kg\na\n")) == [("a", None)]
    (warning,) = read_table(saved("id,,kg\na,x,1\n"), COLUMNS).warnings
    assert str(warning) == "row 1, column B: it has no heading, so it was not read"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it is empty"),
        (b"\n,,\n", "it is empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"old Excel file \(.xls\)"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither an Excel workbook nor readable text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"person;weight\na;1", "no column is headed 'id'. Row 1 has: 'person', 'weight'"),
        (b"id,kg,Body weight\na,1,2", r"row 1: columns B \('kg'\) and C \('Body weight'\) have the same name"),
        (b"Title\n\nid,kg\na,61,5\n", "row 4: it has 3 cells, but the header has 2"),
        (b'id,kg\na,1\n"b,2\nc,3\n', "row 3: a quotation mark"),
    ],
)
def test_an_unusable_file_gets_its_cause(content, message):
    with pytest.raises(TableError, match=message):
        people(saved(content))


def test_a_missing_file_and_an_opendocument_file():
    with pytest.raises(TableError, match="cannot be read"):
        people(Path("absent.csv"))
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(TableError, match=r"\.ods"):
        people(Path("t.ods"))


def test_a_large_file_is_refused():
    with Path("large.csv").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(TableError, match="over 100 MB"):
        people(Path("large.csv"))


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused():
    path = excel(["id"], ["a"])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("pad", "w") as pad:
        for _ in range(201):
            pad.write(bytes(10**6))
    with pytest.raises(TableError, match="unpacks to over 200 MB"):
        people(path)


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(csv_file, "MOST_CSV_CELLS", 5)
    monkeypatch.setattr(excel_file, "MOST_EXCEL_CELLS", 5)
    for path in (saved("id,kg\n" + "a,1\n" * 6), excel(["id", "kg"], *[["a", 1]] * 6)):
        with pytest.raises(TableError, match=r"cells\. Split it"):
            people(path)


def test_a_csv_file_may_have_more_cells_than_a_workbook_and_holds_a_repeated_one_once():
    header = ",".join(["id", *(f"c{number}" for number in range(1000))])
    rows = read_table(saved(header + ("\nsomeone" + "," * 1000) * 5001), COLUMNS).rows
    assert len(rows) == 5001
    assert rows[0].cells[0] is rows[-1].cells[0]


def test_a_closing_total_is_no_person():
    path = saved("id,kg\n007,61.5\nAïcha,70\n\nTOTAL:,131.5\nMean,65.75\n")
    assert people(path) == PEOPLE
    assert {warning.row for warning in read_table(path, COLUMNS).warnings} == {5, 6}
    assert len(read_table(saved("id,name\na,Awa\nSum,Sum Lee\n"), COLUMNS).rows) == 2


@pytest.mark.parametrize("name", ["−1", "艾份"])
def test_a_short_utf8_file_with_a_rare_symbol_is_not_garbled(name):
    assert people(saved(f"id,kg\n{name},1\n")) == [(name, 1)]
