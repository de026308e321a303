"""An instrument added from outside: the folder water/, and one line of the registry."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.wordings import builtin_wordings, english_source
from dialogues.instruments import INSTRUMENTS
from study.export.interviews import builtin_columns
from tests.extending.water.interview import Water

STUDY = """version = 1
name = "Water"
instrument = "Water"
languages = ["en"]
[[rounds]]
id = "r1"
opens = 2040-01-02
closes = 2040-01-20
"""


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(INSTRUMENTS, "water", Water())
    Path("study.toml").write_text(STUDY)
    forget_wording()
    yield
    forget_wording()


def forget_wording():
    english_source.cache_clear()
    builtin_wordings.cache_clear()


def run(command, replies=None):
    return CliRunner().invoke(app, command.split(), input=replies, catch_exceptions=False).stdout


def test_it_is_asked_stored_exported_and_reported():
    first = run("chat --save", "yes\nback\nyes\nAbout six\n")
    assert "the water that you drink" in first and "I undid" in first and "Water, ml a day: 1500" in first
    for _ in range(5):
        run("chat --save", "yes\n1\n")
    assert [json.loads(line)["water_ml"] for line in run("export --json").splitlines()] == [1500, *[500] * 5]
    assert len(run("export --table glasses").splitlines()) == 1 + 6 + 5 * 2
    run("report")
    page = Path("report.html").read_text()
    assert "Drinking water" in page and "666.7" in page


def test_the_study_file_the_script_and_the_forecast_know_it():
    assert "the question on water, once" in run("study check")
    assert "How many glasses" in run("script") and "How many glasses" not in run("script --instrument gdqs")
    Path("people.csv").write_text("id,phone\nA1,+254712345678\n")
    run("roster import people.csv")
    assert json.loads(run("rounds plan --response-rate 100 --json"))["total"]["received"] == 3


def test_the_export_has_a_label_for_it():
    (column,) = (each for each in builtin_columns(["water"]) if each.name == "instrument")
    assert column.choices["water"] == Water.name
