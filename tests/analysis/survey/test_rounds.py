import pytest

from analysis.survey.reading import Request, estimate_column
from analysis.survey.rounds import rounds_in_order
from analysis.user_table import UserTable
from spreadsheets.sheet import Sheet


def sheet(*rows):
    return Sheet(None, list(enumerate(rows, start=1)))


def ordered(*rows):
    table = UserTable(sheet(*rows), None, ["round"])
    return rounds_in_order(table, "round").levels, table.warnings


@pytest.mark.parametrize(
    "names",
    [
        ("Baseline", "mid-line", "ENDLINE"),
        ("avant", "après"),
        ("T2", "T10"),
        ("Q4 2025", "Q1 2026"),
        ("2025-11-30", "2026-02-01"),
        ("midline 2026", "endline 2027"),
        ("1 start", "2 harvest"),
    ],
)
def test_the_order_of_rows_does_not_decide_that_of_rounds(names):
    assert ordered(("round",), *zip(reversed(names))) == (names, [])


@pytest.mark.parametrize(
    "names",
    [
        ("Jun 2026", "Dec 2026"),
        ("6 months", "1 year"),
        ("15/01/2026", "02/06/2026"),
        ("11/25", "02/26"),
        ("wet", "dry"),
    ],
)
def test_an_order_that_the_names_do_not_settle_is_that_of_the_file_and_is_named(names):
    levels, (warning,) = ordered(("round",), *zip(names))
    assert levels == names
    assert f"in the file's order: {names[0]!r}, {names[1]!r}" in warning


def test_an_export_sorted_by_person_keeps_the_order_of_time():
    rows = [("dry", "2026-08-01"), ("wet", "2026-03-02"), ("dry", "2026-08-03")]
    assert ordered(("round", "recalled_day"), *rows) == (("wet", "dry"), [])


def test_an_export_estimated_with_no_design_is_warned_of():
    table = sheet(("id", "respondent_id", "weight", "gdqs"), ("a", "p", "1", "10"), ("b", "p", "3", "20"))
    unused, repeated = estimate_column(table, None, Request("gdqs"))[1]
    assert "add --weight weight" in unused
    assert "add --id respondent_id" in repeated


def test_in_an_export_a_person_counts_once_in_a_round():
    header, *rows = (
        line.split(",")
        for line in ("id,respondent_id,round,visit,gdqs", "a,p,1,1,10", "b,p,1,2,14", "c,q,1,1,30", "d,q,2,1,31")
    )
    found, _ = estimate_column(sheet(header, *rows), None, Request("gdqs", person="respondent_id", round="round"))
    assert found.rounds["1"].overall.mean == 21
    assert "no id is in two rounds" in estimate_column(sheet(header, *rows), None, Request("gdqs", round="round"))[1][0]
    other = sheet(("id", "gdqs"), ("p", "10"), ("p", "14"), ("q", "30"))
    assert "people with more rows count for more" in estimate_column(other, None, Request("gdqs", person="id"))[1][0]
