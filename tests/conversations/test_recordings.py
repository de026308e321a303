import difflib
from pathlib import Path

import pytest

from testkit.recordings import replay

FOLDER = Path(__file__).parent
RECORDINGS = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.txt"))


@pytest.mark.parametrize("name", RECORDINGS)
async def test_the_bot_says_and_stores_what_was_recorded(name, monkeypatch, pytestconfig):
    recorded = (FOLDER / name).read_text(encoding="utf-8")
    assert recorded.startswith("# "), "A recording begins with a comment that says what it shows."
    assert "\nrecorded:\n" in recorded, "A recording shows what was stored, with the step 'recorded:'."
    played = await replay(recorded, monkeypatch)
    if pytestconfig.getoption("record"):
        (FOLDER / name).write_text(played, encoding="utf-8", newline="\n")
    elif played != recorded:
        diff = difflib.unified_diff(recorded.split("\n"), played.split("\n"), name, "the bot", n=6, lineterm="")
        advice = "If the change is meant, run: pytest tests/conversations --record"
        pytest.fail("\n".join([*diff, advice]), pytrace=False)
