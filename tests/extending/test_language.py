"""A language added from outside, as two workbooks: its wording and its food names. It is a made-up one."""

import json
import re
from pathlib import Path

from openpyxl import load_workbook
from typer.testing import CliRunner

from bot.cli.main import app

OWN = {"language.name": "Zz", "words.yes": "jaja", "words.nothing": "nix"}


def run(command, replies=None):
    return CliRunner().invoke(app, command.split(), input=replies, catch_exceptions=False)


def test_it_needs_no_code(monkeypatch):
    run("wording export wording/zz.xlsx")
    assert "consent.ask: missing" in run("wording check wording/zz.xlsx").stderr
    book = load_workbook("wording/zz.xlsx")
    for key, english, translation, *_ in book.active.iter_rows(min_row=3):
        is_words = key.value.startswith("words.")
        translation.value = OWN.get(key.value) or (english.value if is_words else f"zz {english.value}")
    book.save("wording/zz.xlsx")
    assert " 0 errors, 0 warnings" in run("wording check wording/zz.xlsx").stdout

    Path("foods.csv").write_text("id,en,local,group\nmoonbean,moonbean,zz:wake,legumes\n")
    for name, value in {"WORDING_DIR": "wording", "CATALOG": "foods.csv", "LANGUAGES": "zz"}.items():
        monkeypatch.setenv(f"DIETCHAT_{name}", value)
    turns = [json.loads(line) for line in run("chat --json", "jaja\nwake\nnix\n").stdout.splitlines()]
    assert all(turn["understood"] and re.search(r"\bzz ", turn["text"]) for turn in turns)
    assert [food["groups"] for food in turns[-1]["foods"]] == [["legumes"]]
