"""Follows docs/instruments.md on a copy of the dialogue."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/instruments.md").read_text(encoding="utf-8")
# Where each addition of the page's table goes, and what must come before it.
PLACES = {
    "`InstrumentId`": (r"InstrumentId = Literal\[", ""),
    "the imports": (r"import Instrument\n", ""),
    "`INSTRUMENTS`": (r"INSTRUMENTS: .* = \{", ""),
    "`State`": (r"class State\(BaseModel\):\n", "    "),
    "`ANSWERS`": (r"ANSWERS = \(", ""),
    "`Record`": (r"class Record\(BaseModel\):\n", "    "),
}
RUN = """
from bot.cli.main import app
from bot.config.settings import load_settings
from bot.operations.storage import database_of
from sqlalchemy import select
from study.tables import interviews

for command in ("script", "chat --lang en"):
    app([*command.split(), "--instrument", "water"], standalone_mode=False)
with database_of(load_settings()) as database, database.engine.connect() as connection:
    print(connection.execute(select(interviews.c.instrument, interviews.c.record)).one())
"""


def follow_the_page(folder):
    shutil.copytree(ROOT / "dialogues", folder / "dialogues")
    (folder / "dialogues/wording/water").mkdir()
    for name, code in re.findall(r"`(dialogues/\S+\.(?:py|toml))`[^|]*?```\w+\n(.*?)```", PAGE, re.DOTALL):
        (folder / name).write_text(code, encoding="utf-8")
    for language in ("fr", "sw", "es"):
        (folder / f"dialogues/wording/water/{language}.po").touch()
    for name, place, addition in re.findall(r"^\| `(dialogues/\S+)` \| (.+?) \| `(.+)` \|$", PAGE, re.MULTILINE):
        pattern, indent = PLACES[place]
        line = indent + addition.replace("\\|", "|")
        code, count = re.subn(pattern, rf"\g<0>{line}\n", (folder / name).read_text(encoding="utf-8"), count=1)
        assert count, place
        (folder / name).write_text(code, encoding="utf-8")


def test_the_page_gives_a_working_instrument(tmp_path):
    follow_the_page(tmp_path)
    env = {"PATH": os.environ["PATH"], "PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}", "HOME": str(tmp_path)}
    replies = "yes\nback\nyes\n5 or more\n"
    run = subprocess.run(
        [sys.executable, "-c", RUN], input=replies, cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    script, chat = run.stdout.split("> yes", 1)
    assert "`glasses`: How many" in script and "`purpose`: This survey asks about the water" in script
    assert "I undid" in chat and "2 5 or more" in chat and "All done" in chat
    assert re.search(r"\('water', .*glasses\W+many", chat)
