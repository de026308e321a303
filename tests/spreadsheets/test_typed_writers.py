import re
from datetime import UTC, date, datetime
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from spreadsheets.columns import Variable, legal_names
from spreadsheets.labelled_writer import write_labelled
from spreadsheets.workbook_writer import write_workbook

ODD = [
    "Région",
    "region",
    "2e visite",
    "if",
    "with",
    "str5",
    "体重",
    "%",
    "?",
    "x" * 40,
    "x" * 41,
    "a b",
    "a_b_2",
    "A-B",
]
PROGRAMS = [("stata", pyreadstat.read_dta), ("spss", pyreadstat.read_sav)]


def test_a_legal_name_is_kept_and_others_are_made_legal():
    assert legal_names(ODD[:6]) == ["region_2", "region", "v_2e_visite", "v_if", "v_with", "v_str5"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=35) | st.sampled_from(ODD), unique=True, max_size=12))
def test_any_names_become_legal_and_unique(names):
    legal = legal_names(names)
    assert len(set(legal)) == len(names)
    assert all(re.fullmatch(r"[a-z](?:[a-z0-9_]{0,27}[a-z0-9])?", name) for name in legal)


@pytest.mark.parametrize(("program", "read"), PROGRAMS)
def test_odd_names_keep_their_labels(program, read):
    variables = [Variable(name, f"{name} {'é' * 200}", "choice", {"a": f"Été {name}"}) for name in ODD]
    write_labelled(Path("odd"), program, "Étude", variables, [["a"] * len(ODD), ["new"] * len(ODD)])
    frame, about = read("odd")
    assert list(frame) == legal_names(ODD)
    assert all(
        label.startswith(name) and label[-1] == "é" for name, label in zip(ODD, about.column_labels, strict=True)
    )
    assert list(about.variable_value_labels.values()) == [{1: f"Été {name}", 2: "new"} for name in ODD]


@pytest.mark.parametrize(("program", "read"), PROGRAMS)
@pytest.mark.parametrize("length", [200, 700, 1022, 5000])
def test_long_texts_come_back_whole(program, read, length):
    names = ["question_one", "question_two", "n", "question_three"]
    rows = [["é" * length + "!", "b" * 2 * length, "1", None], [None, "court", "2", "œ" * length], ["x", "x", "3", "x"]]
    write_labelled(Path("long"), program, "Long", [Variable(name, name) for name in names], rows)
    wanted = [[cell or "" for cell in row] for row in rows]
    assert read("long")[0].values.tolist() == wanted
    if program == "stata":
        assert pd.read_stata("long").values.tolist() == wanted


def test_another_reader_gets_the_same_from_a_stata_file():
    kinds = {"level": "choice", "yes": "yes_no", "n": "number", "day": "date", "at": "time"}
    variables = [Variable(name, name, kind, {"low": "Bas", "high": "Élevé"}) for name, kind in kinds.items()]
    day, at = date(2026, 3, 1), datetime(2026, 3, 2, 23, 59, 58, tzinfo=UTC)
    write_labelled(Path("a.dta"), "stata", "A", variables, [["high", False, 0, day, at], [None] * 5])
    frame = pd.read_stata("a.dta")
    assert frame.iloc[0].tolist() == ["Élevé", "No", 0, pd.Timestamp(day), at.replace(tzinfo=None)]
    assert frame.iloc[1].isna().all()


def test_text_in_a_workbook_stays_text():
    texts = ["=1+1", "+254700000001", "-2", "@A1", "#N/A", "007", "thé", "a\x0bb\ufffe"]
    write_workbook(Path("a.xlsx"), [("a", [Variable("=x", "X")], [[value] for value in (*texts, None, 0, False)])])
    *cells, missing, zero, no = load_workbook("a.xlsx")["a"]["A"]
    assert [cell.value for cell in cells] == ["=x", *texts[:-1], "a b "]
    assert {cell.data_type for cell in cells} == {"s"}
    assert (missing.value, zero.value, no.value, no.data_type) == (None, 0, 0, "n")


@pytest.mark.parametrize(("rows", "sheets"), [(0, [[]]), (2, [[0, 1]]), (5, [[0, 1], [2, 3], [4]])])
def test_a_long_table_goes_on_in_further_sheets(monkeypatch, rows, sheets):
    monkeypatch.setattr("spreadsheets.workbook_writer.MOST_ROWS", 3)
    write_workbook(Path("a.xlsx"), [("a", [Variable("n", "N", "integer")], ([n] for n in range(rows)))])
    workbook = load_workbook("a.xlsx")
    assert workbook.sheetnames == ["a", "a 2", "a 3"][: len(sheets)]
    assert [[cell.value for cell in sheet["A"]] for sheet in workbook] == [["n", *each] for each in sheets]
