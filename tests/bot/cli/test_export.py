import asyncio
import csv
import io
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.storage import database_of
from bot.store.archive import encode_event
from bot.store.base import Commit
from bot.store.connect import open_store
from scoring.tables import REPORTED_GROUPS
from study.saving import save_events
from testkit.servers import free_port
from testkit.turns import sample_answers, turns_of


def export(*options):
    result = CliRunner().invoke(app, ["export", *options], catch_exceptions=False)
    assert result.exit_code == 0
    return result


@pytest.fixture
def finished():
    """Also stores an unfinished interview, whose only food looks like a formula."""
    turns = turns_of("finished", sample_answers())
    dropped = turns_of("dropped", ["hi", "1", "1", "rice"])[-1]
    dropped.record.foods[0].words = "=bœuf épicé"
    with database_of(Settings()) as database:
        save_events(database, [*turns, dropped])
    return turns[-1].record


def test_json_has_the_score_and_each_food_and_amount(finished):
    (line,) = map(json.loads, export("--json").stdout.splitlines())
    assert (line["id"], line["gdqs"], line["risk"]) == ("finished", finished.score.gdqs, finished.score.risk)
    assert line["gdqs_plus"] + line["gdqs_minus"] == line["gdqs"]
    assert line["categories"] == finished.score.categories
    assert [food["words"] for food in line["foods"]] == [food.words for food in finished.foods]
    assert len(line["amounts"]) == len(finished.amounts) > 0


def test_csv_is_safe_in_excel_and_missing_is_not_zero(finished):
    export("--unfinished", "--output", "out.csv")
    written = Path("out.csv").read_bytes()
    assert written == export("--unfinished").stdout_bytes
    assert written.startswith(b"\xef\xbb\xbf")
    dropped, whole = csv.DictReader(io.StringIO(written.decode("utf-8-sig")))
    assert (dropped["status"], dropped["foods"], dropped["gdqs"]) == ("open", "'=bœuf épicé", "")
    assert {dropped[group] for group in REPORTED_GROUPS} == {""}
    assert float(whole["gdqs"]) == finished.score.gdqs
    assert {group: whole[group] for group in REPORTED_GROUPS} == finished.score.categories


def test_no_phone_number_is_exported(finished):
    assert "712345678" not in export("--json", "--unfinished").stdout + export("--unfinished").stdout


def test_what_a_killed_bot_left_in_the_store_is_included():
    async def leave_event():
        event = encode_event(turns_of("left", sample_answers())[-1])
        async with open_store(Settings()) as store:
            await store.commit(Commit("sms:+254712345678", "", b"state", None, events=(event,)), 0)

    asyncio.run(leave_event())
    assert json.loads(export("--json").stdout)["id"] == "left"


def test_with_redis_away_it_warns_and_exports_what_sql_has(finished, monkeypatch):
    monkeypatch.setenv("DIETCHAT_REDIS_URL", f"redis://127.0.0.1:{free_port()}")
    result = export("--json")
    assert json.loads(result.stdout)["id"] == "finished"
    assert "may be missing" in result.stderr


def test_the_wrong_folder_is_not_an_empty_study():
    with pytest.raises(UserError, match="no data in"):
        export()


@pytest.mark.parametrize(
    ("name", "advice"), [("no/such/out.csv", "cannot be written"), ("out.xls", "cannot be a .xls")]
)
def test_a_bad_output_name_is_explained(finished, name, advice):
    with pytest.raises(UserError, match=advice):
        export("--output", name)


def test_a_file_is_replaced_only_when_asked(finished):
    Path("roster.csv").write_text("id,phone")
    with pytest.raises(UserError, match="--force"):
        export("--output", "roster.csv")
    assert Path("roster.csv").read_text() == "id,phone"
    export("--output", "roster.csv", "--force")
    assert "gdqs" in Path("roster.csv").read_text(encoding="utf-8")


def test_a_folder_is_replaced_unasked_only_if_it_is_an_export(finished):
    Path("contacts.csv").write_text("id,phone")
    with pytest.raises(UserError, match=r"contacts\.csv already exists"):
        export("--output", "./")
    assert Path("contacts.csv").read_text() == "id,phone"
    export("--output", "data/")
    export("--output", "data/")
