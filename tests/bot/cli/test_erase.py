import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.storage import database_of
from dialogues.opening.consent import version_of
from study.saving import save_events
from testkit.turns import sample_answers, turns_of


def run(*arguments, typed=None):
    return CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)


def roster():
    return [json.loads(line)["id"] for line in run("roster", "list", "--json").stdout.splitlines()]


@pytest.fixture(autouse=True)
def study():
    Path("women.csv").write_text("id,phone\n007,+254712345678\n008,+254722000111\n722000111,+221771234567\n")
    run("roster", "import", "women.csv")
    with database_of(load_settings()) as database:
        save_events(database, turns_of("abc123", sample_answers()[:4]))


@pytest.mark.parametrize(
    "who", ["007", "abc123", "0712 345678", "254712345678", "00254712345678", "whatsapp:+254712345678"]
)
def test_she_is_found_by_any_name(who):
    shown = run("erase", who, typed="y\n").stdout
    assert "respondent 007" in shown and "4  rows of transcripts" in shown and "Erased." in shown
    assert roster() == ["008", "722000111"]
    assert "erased already" in run("erase", who, "--country", "KE").stdout


@pytest.mark.parametrize("typed", ["n\n", "\n", ""])
def test_nothing_goes_without_a_yes(typed):
    with pytest.raises(UserError, match="Nothing was erased"):
        run("erase", "007", typed=typed)
    assert len(roster()) == 3


@pytest.mark.parametrize("who", ["7", "+254700000001", "telegram:1", ""])
def test_someone_unknown_is_an_error(who):
    with pytest.raises(UserError, match="Nothing is stored"):
        run("erase", who, "--yes")


def test_an_id_that_is_anothers_number_is_not_guessed():
    with pytest.raises(UserError, match="--as id or --as phone"):
        run("erase", "722000111", "--yes")
    run("erase", "722000111", "--as", "phone", "--yes")
    assert roster() == ["007", "722000111"]


def test_the_old_roster_names_her_row_even_in_a_new_database():
    run("erase", "008", "--yes")
    Path("dietchat-data/records.sqlite3").unlink()
    result = run("roster", "import", "women.csv")
    assert "2 added" in result.stdout and "row 3: left out" in result.stderr
    assert roster() == ["007", "722000111"]


def test_a_restore_elsewhere_reads_a_copy_of_the_list(monkeypatch):
    run("erase", "008", "--yes")
    run("backup", "old.gz")
    run("erase", "007", "--yes")
    monkeypatch.setenv("DIETCHAT_DATA_DIR", "new")
    assert "2  erasures known" in run("restore", "old.gz", "--erasures", "dietchat-data/erasures.json").stdout
    assert roster() == ["722000111"]


def test_a_plain_restore_into_a_new_folder_leaves_her_out(monkeypatch):
    run("erase", "008", "--yes")
    run("backup", "old.gz")
    run("erase", "007", "--yes")
    monkeypatch.setenv("DIETCHAT_DATA_DIR", "new")
    assert not run("restore", "old.gz").stderr
    assert roster() == ["722000111"]


def test_a_consent_text_is_printed_by_its_version():
    (listed,) = map(json.loads, run("consent", "--json").stdout.splitlines())
    assert listed["version"] == version_of(listed["text"]) and "agree" in listed["text"]
    assert listed["text"] in run("consent", listed["version"].upper()).stdout
    with pytest.raises(UserError, match="No stored interview"):
        run("consent", "abc123")
