from dataclasses import replace

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.calcium_table import read_calcium_table, write_calcium_table
from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.errors import UserError
from dialogues.engine.recording import record_of
from scoring.calcium.table import CalciumTable
from scoring.calcium.usda import USDA_TABLE
from tests.dialogues.chat import Chat


def edited(tmp_path, old, new):
    path = tmp_path / "calcium.csv"
    write_calcium_table(path, USDA_TABLE)
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    return path


@pytest.mark.parametrize("name", ["calcium.csv", "calcium.xlsx"])
def test_the_exported_table_reads_back_the_same(tmp_path, name):
    path = tmp_path / name
    assert CliRunner().invoke(app, ["calcium", "export", str(path)]).exit_code == 0
    assert read_calcium_table(path) == USDA_TABLE
    assert USDA_TABLE.version in CliRunner().invoke(app, ["calcium", "check", str(path)]).output


def test_text_like_a_formula_stays_text(tmp_path):
    table = CalciumTable({**USDA_TABLE.foods, "milk": replace(USDA_TABLE.foods["milk"], description="=1+1")})
    write_calcium_table(tmp_path / "calcium.xlsx", table)
    assert read_calcium_table(tmp_path / "calcium.xlsx") == table


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",120,", ",lots,", "row 2, column calcium_mg_per_100g: 'lots' is not a number"),
        (",120,", ",,", "row 2, column calcium_mg_per_100g: it needs a number"),
        (",120,", ",-1,", "row 2, column calcium_mg_per_100g: it needs a number"),
        (",258,", ",100,", "row 2, column grams_b: it must be more than grams_a"),
        ("\nmilk,", "\nkefir,", "(?s)row 2, column item: 'kefir' is not an item.*no row for milk"),
        ("\nmilkshake,", "\nMilk,", "row 4, column item: milk has a row already"),
        (",1\n", ",2\n", "row 2, column format: .* only format 1"),
    ],
)
def test_errors_name_their_row_and_column(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        read_calcium_table(edited(tmp_path, old, new))


def test_the_setting_changes_the_result_and_its_version(tmp_path, monkeypatch):
    chat = Chat(instrument="calcium").send("hi", "20", "1", "1", "0", "0", "0", "0", "7b", "1")
    monkeypatch.setenv("DIETCHAT_CALCIUM_TABLE", str(edited(tmp_path, ",120,", ",100,")))
    calcium = record_of(load_context(load_settings()), chat.state).calcium
    assert calcium.mg_per_day == 258 and calcium.table_version != USDA_TABLE.version
