import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.storage import database_of
from study.enumerators.staff import join
from study.roster.codes import code_in


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def listed():
    return [json.loads(line) for line in run("enumerator", "list", "--json").stdout.splitlines()]


def joins(code):
    with database_of(load_settings()) as database, database.begin() as connection:
        return join(connection, code_in(code), "sms:+254799000001", datetime.now(UTC))


@pytest.fixture(autouse=True)
def roster():
    rows = ["A1,+254712345671,phone,Élise", "A2,+254712345672,phone,ÉLISE", "A3,+254712345673,phone,Élise"]
    rows += ["B1,+254712345674,phone,E2", "C1,+254712345675,phone,"]
    Path("roster.csv").write_text("\n".join(["id,phone,channel,enumerator", *rows]), encoding="utf-8")
    run("roster", "import", "roster.csv")


def test_she_is_invited_joins_and_is_revoked():
    result = run("enumerator", "invite", "élise", "--lang", "FR", "--bot", "our_study_bot", "--json")
    invited = json.loads(result.stdout)
    assert (invited["id"], invited["language"]) == ("Élise", "fr")
    assert invited["telegram_link"] == f"https://t.me/our_study_bot?start={code_in(invited['join_code'])}"
    assert "not invited, or were revoked: E2 (1)." in result.stderr and "no enumerator: C1" in result.stderr
    assert [(row["status"], row["people"]) for row in listed()] == [("invited", 3)]
    assert joins(invited["join_code"])
    shown = run("enumerator", "list").stdout
    assert "joined" in shown and "sms" in shown and "799000001" not in shown
    assert "Élise (3)" in run("enumerator", "revoke", "ÉLISE").stderr
    assert listed()[0]["status"] == "revoked" and not joins(invited["join_code"])


def test_a_new_invitation_cancels_the_last_and_keeps_her_language():
    first = run("enumerator", "invite", "E2", "--lang", "sw").stdout
    second = json.loads(run("enumerator", "invite", "e2", "--json").stdout)
    assert second["language"] == "sw" and not joins(first) and joins(second["join_code"])


def test_an_id_that_the_roster_lacks_is_pointed_out():
    assert "nobody on the roster has E9" in run("enumerator", "invite", "E9").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["revoke", "E9"], "No enumerator"), (["invite", " "], "1 to 60"), (["invite", "E2", "--lang", "xx"], "wording")],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, cause):
    with pytest.raises(UserError, match=cause):
        run("enumerator", *arguments)
    assert listed() == []
