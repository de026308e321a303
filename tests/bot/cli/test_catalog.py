import json
from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError


def run(*arguments, catch=False):
    return CliRunner().invoke(app, ["catalog", *arguments], catch_exceptions=catch)


def workbook_with(*row):
    run("export", "ours.xlsx", "--empty")
    book = load_workbook("ours.xlsx")
    book["Foods"].append(row)
    book.save("ours.xlsx")


def test_export_edit_check_and_search(monkeypatch):
    workbook_with(None, "zorblat", None, None, "legumes")
    assert "added: 1, changed: 0" in run("check", "ours.xlsx").stdout
    assert json.loads(run("search", "zorblat", "--json").stdout)["status"] == "unknown"
    monkeypatch.setenv("DIETCHAT_CATALOG", "ours.xlsx")
    (found,) = json.loads(run("search", "zorblat", "--json").stdout)["candidates"]
    assert (found["id"], found["groups"]) == ("zorblat", ["legumes"])


def test_a_workbook_with_errors_fails_its_check_and_is_not_used(monkeypatch):
    workbook_with("zorblat", None, None, None, "pulses")
    result = run("check", "ours.xlsx", "--json", catch=True)
    (error,) = json.loads(result.stdout)["errors"]
    assert (error["sheet"], error["row"], error["column"]) == ("Foods", 2, "group")
    assert isinstance(result.exception, UserError)
    monkeypatch.setenv("DIETCHAT_CATALOG", "ours.xlsx")
    with pytest.raises(UserError, match=r"DIETCHAT_CATALOG: ours\.xlsx: sheet 'Foods', row 2, column group"):
        run("search", "rice")


def test_export_replaces_nothing_unasked():
    Path("ours.xlsx").write_text("a week of work")
    with pytest.raises(UserError, match="already exists"):
        run("export", "ours.xlsx", "--empty")
    assert Path("ours.xlsx").read_text() == "a week of work"
    run("export", "ours.xlsx", "--empty", "--force")
    assert load_workbook("ours.xlsx").sheetnames[0] == "Foods"


@pytest.mark.parametrize(("file", "message"), [("ours.csv", "must end in"), ("absent/ours.xlsx", "cannot be written")])
def test_export_to_a_bad_place(file, message):
    with pytest.raises(UserError, match=message):
        run("export", file, "--empty")


def test_search_shows_the_group_or_the_probe():
    assert "?milk_fat (whole, low)" in run("search", "lait", "--lang", "fr").stdout
    assert "legumes" in run("search", "mung_beans").stdout
