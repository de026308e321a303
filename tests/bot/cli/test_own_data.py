"""The analysis commands with no file."""

import json
import re
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest
from pytest import approx
from sqlalchemy import update

from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.storage import database_of
from dialogues.engine.enrolment import Enrolment
from study.results import read_results
from study.tables import contacts, respondents
from testkit.exports import dietchat, edit_record, exported, simulate
from testkit.reports import Written
from testkit.review import record_with, store

ALL_ROUNDS = ("", "Everyone, all rounds")
STUDY = """version = 1
name = "Lakeside"
countries = { KE = "Africa/Nairobi" }
[[rounds]]
id = "baseline"
opens = 2026-02-02
closes = 2026-02-22
"""


def as_json(command):
    return json.loads(dietchat(*command.split(), "--json").stdout)


def change_records(changes):
    with database_of(Settings()) as database:
        for result in list(read_results(database)):
            edit_record(database, result.record, **changes(result.record))


def test_the_report_agrees_with_estimate_and_with_its_own_export():
    simulate(64)
    Path("study.toml").write_text(STUDY)
    written, found = Written(), as_json("estimate --value gdqs --by arm")
    scores = written.rows("GDQS")
    assert scores[ALL_ROUNDS][2:5] == approx([found["overall"]["mean"], *found["overall"]["ci"]])
    gap = found["change"]["endline"]["differences"]["programme"]
    change = written.rows("GDQS change")["From baseline to endline", "Arm: programme minus comparison"]
    assert change[1:4] == approx([gap["estimate"], *gap["ci"]])
    lost = sum(row[0] for (block, _), row in written.rows("Points lost").items() if block == "endline")
    assert lost == approx(49 - found["rounds"]["endline"]["overall"]["mean"])
    statuses = Counter(row["status"] for row in exported("--table", "contacts", "--round", "baseline"))
    assert written.rows("Participation")["baseline", "Everyone"][10:12] == [statuses["finished"], 64]
    assert "<h1>Lakeside" in written.text
    assert "Round baseline was set for 2 February 2026 to 22 February 2026" in written.text
    assert "derived from an open recall" in written.text
    assert "://" not in written.html.replace("http://www.w3.org/2000/svg", "")

    dietchat("export", "--all", "--output", "tables")
    from_files = Written("tables")
    for sheet in written.workbook.sheetnames[1:]:
        assert from_files.rows(sheet) == written.rows(sheet), sheet
    assert from_files.text.split("Food catalogue version")[1] == written.text.split("Food catalogue version")[1]
    design = "--stratum stratum --cluster cluster --weight weight --round round --id respondent_id"
    assert as_json(f"estimate tables/interviews.csv --value gdqs --by arm {design}") == found


def test_the_methods_describe_only_the_rounds_reported():
    simulate(8)
    Path("study.toml").write_text(STUDY)
    text, rows = Written("--round", "midline").text, exported("--round", "midline")
    assert "This report covers only: midline." in text
    assert "baseline" not in text.partition("<body>")[2]

    def counted(sentence):
        return sum(map(int, re.findall(r"\((\d+)\)", re.search(f"{sentence}[^.]*", text)[0])))

    assert counted("Channels of those") == sum(row["mode"] == "self" for row in rows) < len(rows)
    amounts = exported("--table", "amounts", "--round", "midline")
    assert counted("The amounts of food groups") == sum(row["method"] in ("cubes", "brief") for row in amounts)
    assert "Kenya (" in text


def test_with_no_interviews_the_report_says_so():
    simulate(0)
    assert "There are no finished interviews yet" in Written().text
    with pytest.raises(UserError, match="no finished interviews"):
        dietchat("estimate", "--value", "gdqs")


def test_a_study_with_no_roster():
    simulate(4)
    change_records(lambda record: {"enrolment": None})
    with database_of(Settings()) as database, database.begin() as connection:
        connection.execute(update(respondents).values(columns="{}"))
    scores = [float(row["gdqs"]) for row in exported()]
    written = Written()
    assert written.rows("GDQS")["", "Everyone"][:3] == approx([len(scores), len(scores), mean(scores)])
    assert "the intervals are too narrow" in written.text
    assert "People who gave them" not in written.text
    assert as_json("estimate --value gdqs")["overall"]["mean"] == approx(mean(scores))


def stored(*records, address=None):
    with database_of(Settings()) as database:
        for record in records:
            store(database, record, address)


def own_and_exported(*options):
    dietchat("export", "--all", "--output", "tables")
    return Written(*options), Written("tables", *options)


@pytest.mark.parametrize("command", ["report", "estimate --value gdqs"])
@pytest.mark.parametrize("column", ["weight", "stratum", "cluster"])
def test_a_respondent_with_no_place_in_the_design_is_named_and_never_dropped(command, column):
    simulate(4)
    id = exported()[0]["respondent_id"]
    cells = {name: "1" for name in ("weight", "stratum", "cluster") if name != column}
    with database_of(Settings()) as database, database.begin() as connection:
        connection.execute(update(respondents).where(respondents.c.id == id).values(columns=json.dumps(cells)))
    with pytest.raises(UserError, match=f"have no {column}, though others have one: {id}\\."):
        dietchat(*command.split())


def test_a_reviewed_food_is_one_food_under_its_name_in_each_round():
    def eaten(id, round, words):
        return record_with({words: "legumes"}, id=id, enrolment=Enrolment(respondent_id=id, round=round))

    taught = eaten("b", "1", "Zorblats")
    taught.foods[0].food_id, taught.foods[0].name = "reviewed_zorblat", "zorblat"
    stored(eaten("a", "1", "Zorblat"), taught, eaten("c", "2", "lentils"))
    for written in own_and_exported():
        foods = {block: row[:2] for (block, _), row in written.rows("Foods").items()}
        assert foods == {"Round 1": ["zorblat", 100], "Round 2": ["lentils", 100]}


def test_a_call_back_counts_under_the_mode_that_finished_it():
    simulate(16)
    with database_of(Settings()) as database, database.begin() as connection:
        connection.execute(update(contacts).where(contacts.c.status == "finished").values(channel="sms"))
    phoned = sum(row["mode"] == "enumerator" for row in exported("--round", "baseline"))
    assert Written().rows("Participation")["baseline", "Mode: enumerator"][10] == phoned > 0


def test_a_yes_or_no_answer_is_labelled_in_words():
    simulate(8)
    Path("study.toml").write_text(f'{STUDY}[[questions]]\nid = "usual_day"\ntext = {{ en = "Usual?", fr = "Usuel ?" }}')
    for written in own_and_exported("--by", "usual_day", "--round", "baseline", "--lang", "fr"):
        assert {label for block, label in written.rows("GDQS") if block == "usual_day"} == {"non", "oui"}


def test_interviews_from_one_phone_are_not_independent():
    for number, foods in enumerate(({"beans": "legumes"}, {"cake": "sweets"}, {})):
        stored(*(record_with(foods, id=f"{number}-{day}") for day in range(10)), address=f"sms:+25471234567{number}")
    found = as_json("estimate --value gdqs")["overall"]
    assert (found["n"], found["df"]) == (30, 2)
    assert Written().rows("GDQS")["", "Everyone"][2:5] == approx([found["mean"], *found["ci"]])


def test_one_round_against_another_and_chat_against_enumerators():
    simulate(24)
    rounds = as_json("validate --test baseline --reference midline")
    rows = {(row["respondent_id"], row["round"]): float(row["gdqs"]) for row in exported()}
    gaps = [
        rows[id, "midline"] - score for (id, at), score in rows.items() if at == "baseline" and (id, "midline") in rows
    ]
    assert rounds["mean_difference"]["estimate"] == approx(mean(gaps))
    assert (len(rounds["categories"]), rounds["risk_bands"]["n"]) == (25, len(gaps))

    with pytest.raises(UserError, match="Nobody has finished interviews as both"):
        dietchat("validate")

    def as_modes(record):
        return {"mode": "enumerator" if record.enrolment.round == "midline" else "self"}

    change_records(as_modes)
    assert as_json("validate")["n"] >= len(gaps)
    with pytest.raises(UserError, match=r"take: .*baseline"):
        dietchat("validate", "--test", "weighed")
    with pytest.raises(UserError, match="both 'chat' and 'baseline'"):
        dietchat("validate", "--reference", "baseline")


def test_a_calcium_study_is_validated_and_reported():
    simulate(24, instrument="calcium")
    firsts = {row["respondent_id"]: float(row["calcium_mg"]) for row in reversed(exported())}
    days = [
        f"{id};{day};{mg + extra:.2f}".replace(".", ",")
        for id, mg in firsts.items()
        for day, extra in ((1, 40), (2, 60))
    ]
    Path("recalls.csv").write_text("\n".join(["ID;Day;Calcium mg", *days]))
    found = as_json("validate --reference-table recalls.csv --log --by sex")
    assert (found["n"], found["mean_difference"]["estimate"]) == (len(firsts), approx(50))
    assert found["icc"]["estimate"] is not None
    assert set(found["by"]) == {"female", "male"}

    Path("recalls.csv").write_text("\n".join(["id;day;value", *(day.lstrip("0") for day in days)]))
    with pytest.raises(UserError, match="where the roster has '0000"):
        dietchat("validate", "--reference-table", "recalls.csv")

    written = Written()
    total = written.rows("Calcium")[ALL_ROUNDS][2]
    assert total == approx(as_json("estimate --value calcium_mg --lonely adjust")["overall"]["mean"])
    total = written.rows("Calcium")["Round", "midline"][2]
    sources = [row[0] for (block, _), row in written.rows("Calcium sources").items() if block == "midline"]
    assert sources == sorted(sources, reverse=True)
    assert total / 3 < sum(sources) <= total


def test_a_mesa_study_is_fitted_scored_and_reported():
    simulate(48, instrument="mesa")
    dietchat("mesa", "fit", "--keep-weak", "--output", "scale.json")
    options = ("--scale", "scale.json", "--cutoffs", "95", "105")
    days = {
        day["id"]: day for day in map(json.loads, dietchat("mesa", "score", *options, "--json").stdout.splitlines())
    }
    levels = Counter()
    for row in exported():
        levels[days[row["id"]]["level"]] += float(row["weight"])
    levels.pop(None, None)
    shares = Written(*options).rows("MESA levels")[ALL_ROUNDS][2::4]
    assert shares == approx([100 * levels[level] / levels.total() for level in ("healthy", "mixed", "unhealthy")])
