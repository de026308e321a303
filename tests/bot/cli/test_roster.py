import asyncio
import csv
import json
import os
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError
from spreadsheets.errors import TableError
from spreadsheets.header import Columns
from spreadsheets.reader import read_table
from study.roster.codes import code_in
from testkit.commands import start_dietchat
from testkit.telegram import FakeTelegram
from testkit.workbooks import save_workbook

KENYA = "+254712345678"


def run(*arguments, **settings):
    env = {f"DIETCHAT_{name.upper()}": value for name, value in settings.items()}
    return CliRunner().invoke(app, ["roster", *arguments], env=env, catch_exceptions=False)


def load(text, *options):
    Path("roster.csv").write_text(text, encoding="utf-8")
    return run("import", "roster.csv", *options)


def listed(command="list", *arguments, **settings):
    return [json.loads(line) for line in run(command, "--json", *arguments, **settings).stdout.splitlines()]


def test_an_untidy_workbook_is_imported_as_it_looks():
    rows = [
        ["Liste des participantes"],
        [],
        ["Identifiant", "Numéro de téléphone", "Pondération", "Arm"],
        ["007", 712345678, 1.234, "A"],
        [],
        ["Kisumu county"],
        ["1E5", 221771234567.0, "2,5"],
        [date(2030, 3, 1), "0722 000 111", 3, 2],
        [1001.0],
        ["Total", None, 6.734],
    ]
    save_workbook("roster.xlsx", Notes=[["Read me"]], Women=rows)
    result = run("import", "roster.xlsx", "--country", "kenya", "--yes")
    assert result.stdout == "4 added, 0 changed, 0 unchanged.\n"
    assert "row 6: it holds only a remark" in result.stderr
    assert [(row["id"], row["phone"], row["weight"], row["arm"]) for row in listed()] == [
        ("007", KENYA, "1.234", "A"),
        ("1001", None, None, None),
        ("1E5", "+221771234567", "2.5", None),
        ("2030-03-01", "+254722000111", "3", "2"),
    ]


def test_ids_with_spaces_are_not_remarks_and_a_second_id_is_a_column():
    load(f"id,phone,participant id\nKE 1,{KENYA},x\nSN 22,,\nSource: census of 2030,,\n")
    assert [(row["id"], row["participant_id"]) for row in listed()] == [("KE 1", "x"), ("SN 22", None)]


def test_errors_name_their_row_and_column_and_nothing_changes():
    load(f"id,phone\na,{KENYA}\n")
    with pytest.raises(UserError) as refusal:
        load("ID;Tel;Weight\na;0722000111;1\n\nb;2,54712E+11;heavy\na;;1\n", "--country=KE")
    _, weight, phone, twice, end = str(refusal.value).splitlines()
    assert phone.startswith("  row 4, column Tel: '2,54712E+11' has lost")
    assert weight == "  row 4, column Weight: 'heavy' is not a number"
    assert twice == "  row 5, column ID: 'a' is given twice, first in row 2"
    assert end == "Nothing was imported."
    assert [row["phone"] for row in listed()] == [KENYA]


SHEET = f"id,phone,name\n1,{KENYA},Amina\n"


@pytest.mark.parametrize(("answer", "name"), [(b"y\n", "Grace"), (b"\n", "Amina")])
def test_at_a_terminal_it_asks_before_overwriting_someone(answer, name):
    load(SHEET)
    Path("second.csv").write_text("id,phone,name\n1,+254722000111,Grace\n")
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    with start_dietchat("roster import second.csv", stdin=terminal) as process:
        assert "all the same?" in process.stderr.read()
    os.close(keyboard)
    os.close(terminal)
    assert [row["name"] for row in listed()] == [name]


def test_a_file_with_corrected_ids_is_stopped_until_the_first_is_undone():
    assert "held back from exports and the webhook: name." in load(SHEET).stderr
    with pytest.raises(UserError, match=r"(?s)KE-1 is 1.*Nothing was imported"):
        load(SHEET.replace("\n1", "\nKE-1"))
    assert "1 removed" in run("undo").stdout
    load(SHEET.replace("\n1", "\nKE-1"))
    assert [row["id"] for row in listed()] == ["KE-1"]


def test_the_heading_tells_a_sampling_weight_from_kilograms():
    with pytest.raises(UserError, match="row 2, column Weight: 48 could be kilograms"):
        load("id,phone,Weight\na,,48\nb,,95\n", "--yes")
    load("id;phone;Weight;Sampling weight\na;;48;52,5\n")
    assert [(row["weight"], row["body_weight"]) for row in listed()] == [("52.5", "48")]


def test_a_file_without_phones_updates_but_adds_nobody():
    load(f"id,phone\na,{KENYA}\nb,\n")
    assert "nothing was saved" in load("id,arm\na,B\n", "--dry-run").stdout
    assert "arm" not in listed()[0]
    assert "  arm changed for a\nNot in this file, and left as they are: 1." in load("id,arm\na,B\n").stdout
    with pytest.raises(UserError, match="no column is headed 'phone'"):
        load(f"id,contact\nc,{KENYA}\n")


@pytest.mark.parametrize("name", ["long.csv", "long.xlsx"])
def test_a_table_past_its_callers_limit_is_refused(name):
    rows = [["id"], *([f"p{n}"] for n in range(100))]
    Path("long.csv").write_text("\n".join(row[0] for row in rows))
    save_workbook("long.xlsx", People=rows)
    assert len(read_table(Path(name), Columns(["id"], most_rows=100)).rows) == 100
    with pytest.raises(TableError, match="over 50 rows"):
        read_table(Path(name), Columns(["id"], most_rows=50))


async def test_links_carry_her_code_to_each_channel_that_is_on():
    load("id,phone\na,\n")
    twilio = {"twilio_account_sid": "AC1", "twilio_auth_token": "t", "twilio_whatsapp_from": "+15550100100"}
    async with FakeTelegram() as telegram:
        [row] = await asyncio.to_thread(listed, "links", **twilio, **telegram.settings)
    assert row["telegram_link"] == f"https://t.me/our_study_bot?start={code_in(row['join_code'])}"
    assert row["whatsapp_link"] == f"https://wa.me/15550100100?text={row['join_code']}"


def test_codes_last_until_renewed_and_never_become_a_column():
    load("id,phone\n=a,\nb,\n")
    before = listed("links")
    run("links", "b", "--output", "links.csv", "--bot", "@diet_bot")
    [row] = csv.DictReader(Path("links.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["id"], row["join_code"]) == ("b", before[1]["join_code"])
    assert "1 unchanged" in run("import", "links.csv").stdout
    assert listed("links") == before
    [renewed] = listed("renew", "b")
    assert listed("links") == [before[0], renewed] != before


def test_withdrawing_lasts_through_an_import_and_can_be_undone():
    load("id,phone\na,\nb,\n")
    with pytest.raises(UserError, match="Nobody on the roster has the id 'c'"):
        run("withdraw", "b", "c")
    run("withdraw", "a")
    load("id,phone\na,\nb,\n")
    assert run("list").stdout == "id  active\na   no\nb   yes\n"
    assert [row["id"] for row in listed("links")] == ["b"]
    run("withdraw", "a", "--undo")
    assert [row["active"] for row in listed()] == [True, True]
