import json
from pathlib import Path

import pytest

from dialogues.own_questions.definition import OwnQuestion
from scoring.mesa import ITEMS
from study.database import open_database
from study.export.tables import open_export
from study.results import read_results
from testkit.exports import add_to_roster, dicts_of, dietchat, edit_record, export_columns, exported, rows_of, simulate
from testkit.synthetic.study import simulate_study

HERS = {
    "id": "000001",
    "Région d'origine": "Thiès",
    "status": "married",
    "roster status": "old",
    "foods": "=1+1",
    "Height": "161.5",
    "household id": "12",
    "plot": "007",
    "born": "1990-03-12",
    "owns phone": "yes",
    "Village name": "Ndiaganiao",
}
PERSONAL = {"Prénom": "Xyzzy", "other": "0722 000 111", "notes": "ring +254733000222 first", "tel 2": "1234567"}
PERSONAL |= {"guardian": "Plugh", "national id": "K-99x1", "date of birth": "1990-03-12", "coordinates": "-0.17 34.92"}


def test_roster_columns_are_carried_and_never_hide_ours():
    simulate(4)
    add_to_roster([HERS, {"id": "000002", "height": "150"}])
    export_columns(*HERS)
    row = next(row for row in exported("--unfinished") if row["respondent_id"] == "000001")
    assert (row["cluster"], row["stratum"], row["site"], row["arm"]) == ("0100", "Kisumu urban", "Kisumu", "comparison")
    assert (row["roster_status"], row["roster_roster_status"], row["roster_foods"]) == ("married", "old", "'=1+1")
    assert (row["région_d_origine"], row["plot"], row["born"]) == ("Thiès", "007", "1990-03-12")
    assert (row["owns_phone"], row["village_name"]) == ("yes", "Ndiaganiao")
    lines = map(json.loads, dietchat("export", "--json").stdout.splitlines())
    line = next(line for line in lines if line["respondent_id"] == "000001")
    assert (line["status"], line["roster_status"], line["household_id"]) == ("finished", "married", "12")
    assert (line["height"], type(line["weight"]), type(line["age"])) == (161.5, float, int)
    assert line["consent_version"] and line["consent_at"].endswith("Z")


def test_whatever_identifies_her_is_left_out_unless_asked_for():
    simulate(4)
    add_to_roster([{"id": "000001", **PERSONAL}])
    hers = next(row for row in exported("--table", "contacts", "--with-phones") if row["respondent_id"] == "000001")
    assert (hers["phone"], hers["prénom"], hers["tel_2"]) == ("+254700000000", "Xyzzy", "1234567")
    assert any(row["address"].endswith(row["phone"]) for row in exported("--with-phones"))
    result = dietchat("export", "--unfinished", "--output", "out/")
    dietchat("export", "--unfinished", "--json", "--output", "out/")
    assert "prénom, other, notes, tel_2, guardian, national_id, date_of_birth, coordinates." in result.stderr
    everything = "".join(path.read_text("utf-8") for path in Path("out").iterdir())
    assert [secret for secret in (*PERSONAL.values(), "700000000", hers["join_code"]) if secret in everything] == []


def test_a_column_that_is_asked_for_by_name_is_given():
    simulate(20)
    add_to_roster([{"id": f"{n:06}", "Village": "AB"[n % 2], "status": "married"} for n in range(1, 21)])
    assert {row["roster_status"] for row in exported("--columns", "id,roster_status")} == {"married"}
    assert set(json.loads(dietchat("estimate", "--value", "gdqs", "--by", "village", "--json").stdout)["by"]) >= {
        "A",
        "B",
    }


def test_own_questions_have_typed_columns_and_no_answer_is_lost():
    with open_database("sqlite:///records.sqlite3") as database:
        study = simulate_study(database, 2)
        cooks = OwnQuestion(id="arm", kind="choice", text={"fr": "Qui cuisine ?"}, choices={"me": {"fr": "Moi"}})
        study = study.model_copy(update={"questions": (*study.questions, cooks)})
        first, second, *_ = (result.record for result in read_results(database))
        edit_record(database, first, own_answers={"usual_day": "no", "household_size": "0", "arm": "me"})
        edit_record(database, second, own_answers={"usual_day": None, "household_size": "many", "dropped": "é"})
        with open_export(database, study) as export:
            one, two, *_ = dicts_of(export.tables["interviews"])
            (entry,) = (
                row
                for row in dicts_of(export.tables["codebook"])
                if row["name"] == "question_arm" and row["table"] == "mesa"
            )
    names = ("usual_day", "household_size", "question_arm", "other_answers")
    assert [one[name] for name in names] == [False, 0, "me", None]
    assert [two[name] for name in names] == [None, None, None, '{"household_size": "many", "dropped": "é"}']
    assert (entry["label"], entry["values"]) == ("Qui cuisine ?", "me (1) = Moi")


@pytest.mark.parametrize("instrument", ["gdqs", "calcium", "mesa"])
def test_the_codebook_describes_every_column_and_value(instrument):
    simulate(40, instrument=instrument)
    dietchat("export", "--unfinished", "--output", "out/")
    codebook = rows_of("out/codebook.csv")
    assert {entry["table"] for entry in codebook} == {path.stem for path in Path("out").iterdir()} - {"codebook"}
    for table in {entry["table"] for entry in codebook}:
        rows, entries = rows_of(f"out/{table}.csv"), [entry for entry in codebook if entry["table"] == table]
        assert [entry["name"] for entry in entries] == [entry["stata_spss_name"] for entry in entries] == list(rows[0])
        assert all(0 < len(entry["label"]) <= 80 for entry in entries)
        for entry in (entry for entry in entries if entry["values"]):
            described = {value.split()[0] for value in entry["values"].split(" | ")}
            assert {row[entry["name"]] for row in rows} <= {"", *described}


def test_the_channels_of_the_api_are_labelled_in_words():
    simulate(2)
    dietchat("export", "--output", "out/")
    assert "API, as SMS" in next(row["values"] for row in rows_of("out/codebook.csv") if row["name"] == "channel")


def test_contacts_hold_those_who_never_answered():
    simulate(40)
    add_to_roster([{"id": "late", "phone": "+254711000000", "arm": "programme"}])
    contacts = exported("--table", "contacts")
    assert len({row["respondent_id"] for row in contacts}) == 41
    assert (contacts[-1]["respondent_id"], contacts[-1]["status"], contacts[-1]["arm"]) == ("late", "", "programme")
    missed = [row for row in contacts if row["status"] == "missed"]
    assert {(bool(row["interview_id"]), bool(row["question"])) for row in missed} == {(True, True), (False, False)}
    for chosen in (("--round", "midline"), ("--since", "2026-02-10", "--until", "2026-06-10")):
        finished = {row["interview_id"] for row in exported("--table", "contacts", *chosen) if row["finished_at"]}
        assert set() < finished == {row["id"] for row in exported(*chosen)} < {row["id"] for row in exported()}


@pytest.mark.parametrize("name", ["interviews.csv", "study.xlsx"])
def test_the_interviews_go_straight_into_estimate(name):
    simulate(50)
    dietchat("export", "--output", name)
    design = ("--stratum", "stratum", "--cluster", "cluster", "--weight", "weight")
    found = json.loads(dietchat("estimate", name, "--value", "gdqs", *design, "--by", "arm", "--json").stdout)
    rows = exported()
    mean = sum(float(row["gdqs"]) * float(row["weight"]) for row in rows) / sum(float(row["weight"]) for row in rows)
    assert (found["overall"]["n"], found["overall"]["mean"]) == (len(rows), pytest.approx(mean))
    assert set(found["by"]) == {"programme", "comparison"}


def test_the_mesa_table_goes_straight_into_fit():
    simulate(250, instrument="mesa")
    dietchat("export", "--table", "mesa", "--output", "mesa.csv")
    found = json.loads(dietchat("mesa", "fit", "mesa.csv", "--keep-weak", "--json").stdout)
    assert [item["item"] for item in found["items"]] == list(ITEMS)


def test_the_mesa_table_of_gdqs_recalls_goes_straight_into_score():
    simulate(10)
    dietchat("export", "--unfinished", "--table", "mesa", "--output", "mesa.csv", "--force")
    places = {"mpf": -1, "pf": 0, "upf": 1}
    Path("items.csv").write_text("item,a,b,tau\n" + "".join(f"{i},1,{places[kind]},-1\n" for i, kind in ITEMS.items()))
    lines = dietchat("mesa", "score", "mesa.csv", "--parameters", "items.csv", "--json").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == [row["id"] for row in exported()]
