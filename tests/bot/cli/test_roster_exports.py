"""Rosters as KoboToolbox, ODK and SurveyCTO export them, the kept mapping, and the sheet of bad rows."""

import io
import json
import os
import re
import shlex
from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.roster import list_people
from bot.operations.roster_import import preview_roster
from testkit.commands import start_dietchat
from testkit.workbooks import save_workbook

ONE, TWO, THREE = "+254712345678", "+254722000111", "+254733000222"


def run(*arguments):
    return CliRunner().invoke(app, ["roster", *arguments], catch_exceptions=False)


def load(text, *options):
    Path("form.csv").write_text(text, encoding="utf-8")
    return run("import", "form.csv", *options)


def refusal(text, *options):
    with pytest.raises(UserError) as error:
        load(text, *options)
    return str(error.value)


def people():
    rows = [person.as_row() for person in list_people(load_settings())]
    return [{name: cell for name, cell in row.items() if cell and name not in ("active", "country")} for row in rows]


def options_in(message):
    return [shlex.split(found) for found in re.findall(r"""--map (?:"[^"]*"|'[^']*')""", message)]


EXPORTS = {
    "kobo": "start;end;today;deviceid;phonenumber;who/respondent_id;contact/phone;design/arm;design/weight;home/owns;"
    "home/owns/phone;home/owns/radio;home/_gps_latitude;_id;_uuid;_submission_time;__version__;_index\n"
    f"t;t;d;x;{TWO};007;{ONE};A;48.5;phone;1;0;-0.1;9001;u;t;v;1\n",
    "kobo with colons": "who:respondent_id;contact:phone;design:arm;design:weight;home:owns;home:owns:phone;_id\n"
    f"007;{ONE};A;48.5;phone;1;9001\n",
    "kobo with dots": "who.respondent_id,contact.phone,design.arm,design.weight,home.owns,home.owns.phone,_id\n"
    f"007,{ONE},A,48.5,phone,1,9001\n",
    "kobo less its own columns": f"hhid,contact/phone,design/arm,design/weight,home/owns\n007,{ONE},A,48.5,phone\n",
    "kobo tidied": "Who/Respondent Id,phone,design/arm,design/weight,owns,Id,Uuid,Submission Time\n"
    f"007,{ONE},A,48.5,phone,9001,u,t\n",
    "odk": "SubmissionDate,deviceid,who-participant_id,a-b-phone,design-arm,design-weight,home-owns,home-owns/phone,"
    "home-gps-Latitude,meta-instanceID,KEY,SubmitterID,Status,ReviewState,DeviceID,Edits,FormVersion\n"
    f"t,x,007,{ONE},A,48.5,phone,1,-0.1,u,u,5,,approved,x,0,3\n",
    "surveycto": "SubmissionDate,starttime,devicephonenum,duration,caseid,hhid,phone,arm,sampling_weight,owns,site,"
    f"SET-OF-members,instanceID,formdef_version,KEY\nt,t,{TWO},60,,007,{ONE},A,48.5,phone,n/a,u/members,u,2,u\n",
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_each_tools_export_gives_the_same_person(tool):
    load(EXPORTS[tool])
    assert people() == [{"id": "007", "phone": ONE, "arm": "A", "weight": "48.5", "owns": "phone"}]
    assert "1 unchanged" in load(EXPORTS[tool]).stdout


def test_it_says_what_it_did_not_read_and_what_the_tool_rejected():
    said = load(f"start,hhid,phone,_id,_validation_status\nt,a,{ONE},1,Not Approved\n").stderr
    assert "own, and are not read: start, _id, _validation_status." in said
    assert "rejected in the survey tool are read like any other: 2." in said


def test_a_workbook_with_labels_and_a_sheet_of_repeats():
    consent = "I have read " + "this and " * 30
    header = ["Who/Respondent ID", "Contact/Phone number", "Other", "Other", "Follow-up (day/month)", consent, "_id"]
    repeats = [["id", "age", "_index", "_parent_index"], [1, 4, 1, 1]]
    save_workbook("form.xlsx", Form=[header, ["007", ONE, "x", "y", "3/4", "OK", 9001]], children=repeats)
    assert "'Form' is read, and not: children" in run("import", "form.xlsx").stderr
    [her] = people()
    assert list(her.values()) == ["007", ONE, "x", "y", "3/4", "OK"]
    assert list(her)[2:5] == ["other", "other_2", "follow_up_day_month"]


def test_someone_elses_details_are_not_hers():
    load(f"hhid,w/phone,husband/phone,child/age,village/name,enumerator/id,a/note,b/note,_id\n1,{ONE},2,3,V,E1,x,y,9\n")
    others = {"husband_phone": "2", "child_age": "3", "village_name": "V", "a_note": "x", "b_note": "y"}
    assert people() == [{"id": "1", "phone": ONE, "enumerator": "E1", **others}]


def test_a_whole_questionnaire_gives_the_columns_that_a_roster_needs():
    questions = ",".join(f"diet/q{number}" for number in range(300))
    load(f"hhid,phone,who/name,{questions},_id\n1,{ONE},Awa,{'x,' * 300}9\n", "--map", "diet/q7=meals")
    assert people() == [{"id": "1", "phone": ONE, "name": "Awa", "meals": "x"}]


def test_a_plain_roster_keeps_its_meaning():
    load(f"respondent_id,hhid,phone,start,KEY,Village/site,alt-age,arm\na,h,{ONE},May,k,V,3,n/a\n")
    load(f"id,work-phone\na,{TWO}\n")
    others = {"hhid": "h", "start": "May", "key": "k", "village_site": "V", "alt_age": "3", "work_phone": TWO}
    assert people() == [{"id": "a", "phone": ONE, "arm": "n/a", **others}]


def test_a_roster_that_goes_by_the_tools_ids_is_not_enrolled_again_and_keeps_its_column_names():
    load(f"id,phone,home_size\n9001,{ONE},4\n")
    export = f"respondent_id,phone,home/size,_id\na,{ONE},5,9001\n"
    load(export, *options_in(refusal(export, "--yes"))[0])
    assert people() == [{"id": "9001", "phone": ONE, "home_size": "5", "respondent_id": "a"}]


def test_row_numbers_that_happen_to_be_ids_on_the_roster_raise_no_doubt():
    load(f"hhid,phone,_index\n1,{ONE},1\n")
    assert "1 added" in load(f"hhid,phone,_index\n2,{TWO},1\n").stdout


@pytest.mark.parametrize(
    ("header", "pairs"),
    [
        ("hhid,a/phone,b/phone,_id", ["a/phone=phone", "b/phone=phone"]),
        ("hhid,Phone,Phone,_id", ["Phone=phone", "Phone (2)=phone"]),
        ("hhid,Her $ phone?,note,_id", ["Her $ phone?=phone"]),
        ("respondent_id,phone,participant_id,_id", ["respondent_id=id", "participant_id=id"]),
        ("_id,phone,note,_uuid", ["_id=id"]),
        ("KEY,phone,note,SubmissionDate", ["KEY=id"]),
        ("code,phone,note,more", ["code=id"]),
    ],
)
def test_a_doubt_names_the_options_and_the_answer_is_kept(header, pairs):
    text = f"{header}\n7,{ONE},{TWO},9\n"
    options = options_in(refusal(text))
    assert options == [["--map", pair] for pair in pairs]
    load(text, *options[0])
    assert [(each["id"], each["phone"]) for each in people()] == [("7", ONE)]
    assert "1 unchanged" in load(text).stdout


def test_a_kept_choice_does_not_decide_against_a_heading_that_it_never_met():
    load(f"_id,phone\n1,{ONE}\n", "--map", "_id=id")
    assert "'_id' and 'respondent_id' could each be the id" in refusal(f"_id,respondent_id,phone\n2,b,{TWO}\n")


def test_the_mapping_can_be_seen_changed_and_forgotten():
    text = f"id,contact/phone 1,contact/phone 2,secret\na,{ONE},{TWO},s\n"
    load(text, "--map", "contact/phone 1=phone", "--dry-run")
    assert run("mapping").stdout == ""
    load(text, "--map", "Contact/Phone 1 = Téléphone", "--map", "secret=")
    load(text, "--map", "contact/phone 2=phone")
    assert (people()[0]["phone"], "secret" in people()[0]) == (TWO, False)
    assert run("mapping").stdout == "heading          column\nsecret           (ignored)\ncontact/phone 2  phone\n"
    run("mapping", "--forget", "secret")
    assert json.loads(run("mapping", "--json").stdout) == {"heading": "contact/phone 2", "column": "phone"}
    run("mapping", "--forget")
    assert run("mapping").stdout == ""
    assert "Did you mean secret?" in refusal(text, "--map", "secrt=")
    assert "--map takes" in refusal(text, "--map", "secret")


MIXED = (
    "code;contact/phone;design/weight;note;_id\n"
    f"001;{ONE};2,5;;1\n002;12;1.250;=1+1;2\n003;{THREE};1;;3\n003;+254733000333;1;;4\n"
)


def test_bad_rows_go_to_a_private_sheet_that_imports_once_mended():
    assert "the good row, and write the 3 bad rows" in refusal(MIXED, "--map", "code=id")
    assert "would be written to form-to-mend.xlsx" in load(MIXED, "--map", "code=id", "--skip-bad", "--dry-run").stdout
    assert (people(), list(Path().glob("*.xlsx"))) == ([], [])
    assert "left out: 3 (rows 3, 4, 5)" in load(MIXED, "--map", "code=id", "--skip-bad").stdout
    assert [each["id"] for each in people()] == ["001"]
    assert Path("form-to-mend.xlsx").stat().st_mode & 0o077 == 0
    book = load_workbook("form-to-mend.xlsx")
    header, *rows = book.active.values
    assert header == ("why_not_imported", "code", "contact/phone", "design/weight", "note", "_id")
    assert rows[1][0] == "Row 4, column code: '003' is given twice, again in row 5"
    book.active["C2"], book.active["B4"] = TWO, "004"
    book.save("form-to-mend.xlsx")
    assert "form-to-mend-2.xlsx" in load(MIXED, "--skip-bad").stdout
    assert "3 added" in run("import", "form-to-mend.xlsx").stdout
    assert people()[1] == {"id": "002", "phone": TWO, "weight": "1250", "note": "=1+1"}


def test_every_bad_row_is_written_and_nobody_is_imported_if_they_cannot_be():
    text = f"id,phone\ngood,{ONE}\n" + "".join(f"p{number},1\n" for number in range(450))
    assert "cannot be written" in refusal(text, "--skip-bad", "--output", "missing/bad.xlsx")
    assert people() == []
    assert len(json.loads(load(text, "--skip-bad", "--json").stdout)["bad_rows"]) == 450
    assert load_workbook("form-to-mend.xlsx").active.max_row == 451


def test_kilograms_are_not_let_in_by_skipping_a_row():
    text = "id,phone,weight\na,,48\nb,,60\n"
    load(text, *options_in(refusal(text, "--skip-bad"))[1])
    assert people()[0] == {"id": "a", "body_weight": "48"}


@pytest.mark.parametrize(("answer", "ids"), [(b"y\n", ["a"]), (b"\n", [])])
def test_at_a_terminal_it_offers_to_import_the_good_rows(answer, ids):
    Path("form.csv").write_text(f"id,phone\na,{ONE}\nb,12\n")
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    with start_dietchat("roster import form.csv", stdin=terminal) as process:
        assert "Import the good row" in process.stderr.read()
    os.close(keyboard)
    os.close(terminal)
    assert ([each["id"] for each in people()], Path("form-to-mend.xlsx").exists()) == (ids, bool(ids))


def test_a_page_can_preview_a_file_and_offer_its_bad_rows():
    settings, path, mapping = load_settings(), Path("form.csv"), {"code": "id"}
    path.write_text(MIXED)
    asking = preview_roster(settings, path)
    assert (asking.outcome, asking.questions[0].candidates) == (None, ["code", "_id"])
    to_mend = path.with_name("to-mend.xlsx")
    preview = preview_roster(settings, path, mapping=mapping, bad_rows_file=to_mend)
    assert [each.column for each in preview.columns] == ["id", "phone", "weight", "note", None]
    assert preview.samples[0] == ["001", ONE, "2,5", "", "1"]
    assert (preview.outcome.added, [each.row for each in preview.outcome.bad_rows]) == (["001"], [3, 4, 5])
    content = to_mend.read_bytes()
    assert [row[1] for row in load_workbook(io.BytesIO(content)).active.values] == ["code", "002", "003", "003"]
    assert people() == []
