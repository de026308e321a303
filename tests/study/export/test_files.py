from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from openpyxl import load_workbook

from bot.errors import UserError
from spreadsheets.columns import column
from study.export.files import write_folder
from study.export.table import Table
from testkit.exports import add_to_roster, dietchat, export_columns, exported, rows_of, simulate

TABLES = ["interviews", "amounts", "foods", "mesa", "contacts", "codebook"]


@pytest.fixture
def study():
    simulate(8)
    add_to_roster([{"id": "000001", "Région": "Thiès", "region": "Ouest", "2e visite": "=oui"}])
    export_columns("Région", "region", "2e visite")


def as_in_csv(value, entry, labels):
    if pd.isna(value) or value == "":
        return ""
    if entry["type"] == "choice":
        (described,) = (each for each in entry["values"].split(" | ") if f" ({value:.0f}) = " in each)
        assert described.endswith(labels[value])
        return described.split()[0]
    if entry["type"] in ("date", "time"):
        return value.isoformat() + "Z" * (entry["type"] == "time")
    return value if entry["type"] == "text" else float(value)


@pytest.mark.parametrize(("format", "suffix"), [("stata", "dta"), ("spss", "sav")])
def test_labelled_files_hold_what_the_csv_holds(study, format, suffix):
    dietchat("export", "--unfinished", "--all", "--output", "out")
    dietchat("export", "--unfinished", "--all", "--format", format, "--output", "out")
    for table in TABLES[:-1]:
        frame, about = getattr(pyreadstat, f"read_{suffix}")(f"out/{table}.{suffix}")
        rows = rows_of(f"out/{table}.csv")
        entries = [entry for entry in rows_of("out/codebook.csv") if entry["table"] == table]
        assert about.column_names_to_labels == {entry["stata_spss_name"]: entry["label"] for entry in entries}
        for entry in entries:
            name, is_number = entry["stata_spss_name"], entry["type"] in ("integer", "number", "yes_no")
            cells = [row[entry["name"]].removeprefix("'") for row in rows]
            found = [as_in_csv(value, entry, about.variable_value_labels.get(name)) for value in frame[name]]
            assert found == [float(cell) if cell and is_number else cell for cell in cells]


def test_a_workbook_has_a_sheet_for_each_table(study):
    dietchat("export", "--output", "study.XLSX")
    workbook = load_workbook("study.XLSX")
    assert workbook.sheetnames == TABLES
    header, *rows = workbook["interviews"].values
    sheet, plain = [dict(zip(header, row, strict=True)) for row in rows], exported()
    assert [(r["respondent_id"], r["gdqs"], r["weight"]) for r in sheet] == [
        (r["respondent_id"], float(r["gdqs"]), float(r["weight"])) for r in plain
    ]
    assert [f"{row['started_at'].isoformat()}Z" for row in sheet] == [row["started_at"] for row in plain]
    assert {(row["région"], row["2e_visite"]) for row in sheet} == {("Thiès", "=oui"), (None, None)}


@pytest.mark.parametrize("name", ["none.csv", "none.xlsx", "none.dta", "none.sav"])
def test_no_interviews_still_give_a_file(study, name):
    assert "Exported 0 finished interviews" in dietchat("export", "--since", "2030-01-01", "--output", name).stderr
    assert Path(name).stat().st_size > 0


def test_some_columns_alone(study):
    assert list(exported("--columns", "ID, gdqs,Weight")[0]) == ["id", "gdqs", "weight"]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--round basline", "The rounds are: baseline, endline, midline"),
        ("--since 2026-03-02 --until 2026-03-01", "is after"),
        ("--format stata", "needs a file"),
        ("--all", "needs a folder or a workbook"),
        ("--all -o out.dta", "needs a folder or a workbook"),
        ("--all --table foods -o out", "Leave out"),
        ("--format spss -o out.dta", "Name the file out.sav"),
        ("--columns gdsq", "no column 'gdsq'"),
        ("-o no/such.dta", "cannot be written"),
        ("-o no/such.xlsx", "cannot be written"),
        ("-o no/such/folder/", "cannot be written"),
    ],
)
def test_mistakes_are_explained(study, options, advice):
    with pytest.raises(UserError, match=advice):
        dietchat("export", *options.split())


@pytest.mark.parametrize("format", ["csv", "excel", "stata"])
def test_a_failed_export_replaces_no_file(format):
    def table(name, *divisors):
        return Table(name, name, [column("share", "Share", "number", lambda n: 1 / n)], lambda: divisors)

    write_folder(Path("out"), format, [table("a", 1), table("b", 1)])
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    with pytest.raises(ZeroDivisionError):
        write_folder(Path("out"), format, [table("a", 2), table("b", 2, 0)])
    assert {path: path.read_bytes() for path in Path("out").iterdir()} == before
