import csv
import json
from pathlib import Path

import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.storage import transaction
from study.roster.importing import import_people
from testkit.airtime import owe, write_paying_study
from testkit.rounds import add_to_study, utc, write_study

ROUND = ("2027-03-01", "2027-03-28")


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False).output


def enrol(count, **columns):
    people = [{"id": f"{n:03}", "phone": f"+25471200{n:04}", "language": "en", **columns} for n in range(count)]
    with transaction(Settings()) as connection:
        import_people(connection, people, utc("03-01"))


def states():
    return {row["id"]: row["state"] for row in map(json.loads, run("payments list --json").splitlines())}


@pytest.fixture
def listed():
    write_paying_study()
    enrol(3)
    with transaction(Settings()) as connection:
        owe(connection, utc("03-01"), "000", "001", "002")
    run("payments export list.csv")
    return list(csv.reader(Path("list.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_a_payment_is_on_one_list_until_it_is_retried(listed):
    assert listed[1] == ["P-000", "000", "+254712000000", "50", "KES", ""]
    with pytest.raises(UserError, match="add --again"):
        run("payments export second.csv")
    assert not Path("second.csv").exists()
    assert run("payments mark-paid p-000") == "Paid: 1.\n"
    assert run("payments mark-paid P-000") == "Already paid: 1.\n"
    assert "in it: 2." in run("payments export again.csv --again")
    with pytest.raises(UserError, match="P-000 is paid"):
        run("payments retry P-001 P-000")
    run("payments retry P-002")
    assert states() == {"P-000": "paid", "P-001": "exported", "P-002": "waiting"}
    assert "KE, in KES: 50 paid, 100 owed, 0 promised, 850 left of 1000." in run("payments list")


def test_a_list_that_cannot_be_written_takes_nothing(listed):
    run("payments retry P-000")
    with pytest.raises(UserError, match="cannot be written"):
        run("payments export no/such/folder.csv")
    assert states()["P-000"] == "waiting"


@pytest.mark.parametrize("form", ["xlsx", "cp1252", "utf-16"])
def test_the_list_is_read_as_a_spreadsheet_saves_it(listed, form):
    marks = ("Payé", "", "no")
    rows = [
        listed[0],
        *([row[0], int(row[1]), "2,54712E+11", 50, "KES", m] for row, m in zip(listed[1:], marks, strict=True)),
    ]
    if form == "xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save("saved")
    else:
        separator = ";" if form == "cp1252" else "\t"
        Path("saved").write_text("\r\n".join(separator.join(map(str, row)) for row in rows), encoding=form)
    run("payments mark-paid --file saved")
    assert states() == {"P-000": "paid", "P-001": "exported", "P-002": "exported"}
    run("payments mark-paid --file saved --all")
    assert states() == {"P-000": "paid", "P-001": "paid", "P-002": "exported"}


def test_a_fault_in_the_list_changes_nothing(listed):
    for rows, fault in (("P-000,", "add --all"), ("P-000,yes\nP-001,later", "unclear"), ("P-000,yes\nP-9,yes", "P-9")):
        Path("saved.csv").write_text(f"payment_id,paid\n{rows}")
        with pytest.raises(UserError, match=fault):
            run("payments mark-paid --file saved.csv")
    assert set(states().values()) == {"exported"}


def test_study_check_says_what_is_paid():
    write_paying_study()
    said = run("study check")
    assert "Airtime in Kenya: KES 50 once for each person" in said and "covers 20 interviews" in said
    assert "People in Senegal get no airtime" in said and "Africa's Talking is not set up" in said


@pytest.mark.parametrize(
    ("section", "fault"),
    [
        ('[incentives.KE]\namount = 50\ncurrency = "Ksh"\nbudget = 500', "not the three-letter code"),
        ('[incentives.KE]\namount = 50\ncurrency = "KES"', "incentives.KE.budget: it is missing"),
        ('[incentives.KE]\namount = 50\ncurrency = "KES"\nbudget = 20', "below the amount"),
        ('[incentives.KE]\namount = 0\ncurrency = "KES"\nbudget = 20', "greater than 0"),
        ('[incentives.KE]\namount = 0.125\ncurrency = "KES"\nbudget = 20', "two decimals"),
        ('[incentives.NG]\namount = 50\ncurrency = "NGN"\nbudget = 500', "not under"),
        ("[incentives]\namount = 50", r"\[incentives.KE\]"),
    ],
)
def test_study_check_refuses_a_faulty_incentive(section, fault):
    write_study()
    add_to_study(section)
    with pytest.raises(UserError, match=fault):
        run("study check")


def test_the_plan_counts_airtime_against_its_budget():
    write_paying_study((*ROUND, "twice"))
    enrol(30, channel="api")
    plan = json.loads(run("rounds plan --response-rate 50 --json"))
    assert plan["incentives"] == [
        {"country": "KE", "currency": "KES", "amount": 50, "payments": 30, "cost": 1500, "budget": 1000}
    ]
    assert any("pays 20 of 30 interviews" in warning for warning in plan["warnings"])


def test_the_plan_charges_only_whatsapp_replies_beyond_each_months_free_ones():
    write_study(ROUND, ("2027-04-01", "2027-04-28"), channel="whatsapp")
    add_to_study("[prices.KE]\nwhatsapp_reply = 0.01")
    enrol(200)
    total = json.loads(run("rounds plan --response-rate 100 --json"))["total"]
    assert total["cost"] == pytest.approx(0.01 * (total["sent"] - total["invitations"] - 2 * 1000), abs=0.03)
    assert total["cost"] > 1


def test_the_plan_charges_only_the_invitations_of_a_link(monkeypatch, twilio):
    for name, value in (twilio.settings | {"public_url": "https://bot.example.org"}).items():
        monkeypatch.setenv(f"DIETCHAT_{name.upper()}", str(value))
    write_study(ROUND, channel="web")
    add_to_study("[prices.KE]\nsms_sent = 0.1\nsms_received = 1")
    enrol(10)
    (line,) = json.loads(run("rounds plan --response-rate 100 --json"))["lines"]
    assert (line["channel"], line["sent"], line["received"], line["cost"]) == ("web", 10, 0, 1)
