"""`dietchat rounds`."""

import asyncio
import json

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from bot.cli import main
from bot.cli.rounds import app
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.storage import database_of, transaction
from study.roster.importing import import_people
from study.tables import audit
from testkit.rounds import TOMORROW, add_to_study, utc, write_study
from testkit.twilio import twilio_error

PRICES = "[prices.KE]\nsms_sent = 0.1\nsms_received = 0.01\nwhatsapp_message = 0.02\nwhatsapp_template = 0.04"


def run(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


def priced_study(*rounds, people=100, **sending):
    write_study(*rounds, **sending)
    add_to_study(PRICES)
    channels = ["sms", "whatsapp", "telegram", "enumerator"]
    rows = [
        {"id": f"P{n}", "phone": f"+25471200{n:04}", "language": "en", "channel": channels[n % 4], "enumerator": "E"}
        for n in range(people)
    ]
    with database_of(Settings()) as database, database.begin() as connection:
        import_people(connection, rows, utc("03-01"))


def test_with_no_answers_the_cost_is_that_of_invitations_and_reminders():
    priced_study(("2027-03-01", "2027-03-28"))
    plan = run("plan", "--response-rate", "0", "--json")
    lines = {line["channel"]: (line["people"], line["sent"], line["cost"]) for line in plan["lines"]}
    assert lines == {"enumerator": (25, 0, 0), "sms": (50, 150, 15), "whatsapp": (25, 75, 4.5)}
    assert any("not joined on Telegram: 25" in warning for warning in plan["warnings"])


def test_a_cost_with_no_prices_is_unknown_and_not_zero():
    priced_study(("2027-03-01", "2027-03-28"), people=4)
    write_study(("2027-03-01", "2027-03-28"))
    plan = run("plan", "--json")
    assert {line["channel"]: line["cost"] for line in plan["lines"]} == {"enumerator": 0, "sms": None, "whatsapp": None}
    assert plan["total"]["cost"] is None and "unknown" in run("plan")


def test_interviews_add_their_rehearsed_length_and_caps_are_warned_of(monkeypatch):
    priced_study(("2027-03-01", "2027-03-01"), ("2027-04-01", "2027-04-30", "three_recalls"))
    plan = run("plan", "--response-rate", "100", "--json")
    sms = [line for line in plan["lines"] if line["channel"] == "sms"]
    assert [(line["round"], line["interviews"], line["invitations"]) for line in sms] == [
        ("r1", 50, 50),
        ("r2", 150, 150),
    ]
    assert sms[0]["sent"] > sms[0]["received"] > 50 * 8
    assert sms[0]["cost"] == pytest.approx(0.1 * sms[0]["sent"] + 0.01 * sms[0]["received"], abs=0.1)
    assert not any("room for" in warning for warning in plan["warnings"])
    monkeypatch.setenv("DIETCHAT_PAID_MESSAGES_PER_DAY", "500")
    assert "On 2027-03-01" in (text := run("plan")) and "Raise DIETCHAT_PAID_MESSAGES_PER_DAY" in text


@pytest.mark.parametrize("instrument", ["calcium", "mesa"])
def test_each_instrument_has_a_length(instrument):
    priced_study(("2027-03-01", "2027-03-01"), people=1)
    add_to_study(f'[[rounds]]\nid = "x"\nopens = 2027-04-01\ncloses = 2027-04-01\ninstrument = "{instrument}"')
    gdqs, other = (line["received"] for line in run("plan", "--response-rate", "100", "--json")["lines"])
    assert gdqs != other >= 8


def test_mistakes_say_what_to_do():
    with pytest.raises(UserError, match="study init"):
        run("status")
    write_study((TOMORROW, TOMORROW))
    with pytest.raises(UserError, match="DIETCHAT_DATA_DIR"):
        run("pause")
    with pytest.raises(UserError, match="roster import"):
        run("plan")
    with pytest.raises(UserError, match="percentage"):
        run("plan", "--response-rate", "0.6")
    with pytest.raises(UserError, match="WhatsApp is not set up"):
        run("templates")


async def test_pause_resume_and_status_reach_the_running_bot(field):
    write_study((TOMORROW, TOMORROW))
    field.enrol({"id": "A1", "phone": "+254712345678"})
    run("pause")
    assert await field.run(utc("03-05T15:00")) == []
    assert "Paused since" in run("status")
    field.bot.twilio.faults["Messages"].append(twilio_error(21408))
    run("resume")
    await field.settle()
    status = run("status", "--json")
    assert (status["paused_since"], status["rounds"][0]["failed"]) == (None, 1)
    assert status["failures"] == {"Twilio error 21408 (HTTP 400)": 1}


async def test_templates_are_made_once_and_show_their_fate(twilio, monkeypatch):
    write_study((TOMORROW, TOMORROW))
    for name, value in twilio.settings.items():
        monkeypatch.setenv(f"DIETCHAT_{name.upper()}", value)

    async def statuses(*options):
        return [(row["status"], row["reason"]) for row in await asyncio.to_thread(run, "templates", "--json", *options)]

    assert await statuses("--check") == [("missing", "")] * 6
    twilio.faults["Approval"].append(twilio_error(20500, 500))
    with pytest.raises(UserError, match="20500"):
        await statuses()
    assert await statuses() == [("received", "")] * 6
    assert "has yet to decide" in await asyncio.to_thread(run, "templates", "--check")
    twilio.review("rejected", "INVALID_FORMAT")
    assert await statuses() == [("rejected", "INVALID_FORMAT")] * 6
    assert len(twilio.templates) == 6
    twilio.templates.clear()
    twilio.reviews.clear()
    assert await statuses() == [("received", "")] * 6


@pytest.mark.parametrize(("outcome", "actions"), [("sent", ["rounds send-now"]), ("already", [])])
def test_an_invitation_from_the_command_line_is_in_the_audit_trail(monkeypatch, outcome, actions):
    priced_study(("2027-03-01", "2027-03-28"), people=1)
    monkeypatch.setattr("bot.operations.rounds.invite_one", lambda *_: outcome)
    CliRunner().invoke(main.app, ["rounds", "send-now", "P0"])
    with transaction(Settings()) as connection:
        assert connection.scalars(select(audit.c.action)).all() == actions
