import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.errors import UserError

MANGO_DAY = ["1", "mango", "0", "0", "1", "0", "one"]


def run(*arguments, replies=()):
    return CliRunner().invoke(app, arguments, input="".join(f"{reply}\n" for reply in replies), catch_exceptions=False)


def exported(*options):
    return [json.loads(line) for line in run("export", "--json", *options).stdout.splitlines()]


def test_piped_replies_give_a_score_that_is_stored():
    assert "GDQS 16 of 49" in run("chat", replies=["1", *MANGO_DAY]).stdout
    assert [(line["gdqs"], line["channel"]) for line in exported()] == [(16, "terminal")]


def test_an_interview_cut_short_is_kept_and_not_scored():
    result = run("chat", "--lang", "FR", "--country", "sn", replies=["oui", "mangue"])
    assert "unfinished" in result.stderr and "GDQS" not in result.stdout
    assert exported() == []
    assert [line["gdqs"] for line in exported("--unfinished")] == [None]


def test_in_a_study_only_an_interview_that_is_saved_on_purpose_is_stored():
    Path("study.toml").write_text('version = 1\nname = "Mlo"\n')
    run("chat", "--lang", "en", replies=["yes", "mango"])
    assert exported("--unfinished") == []
    run("chat", "--lang", "en", "--save", replies=["yes", "mango"])
    assert [line["channel"] for line in exported("--unfinished")] == ["terminal"]


@pytest.mark.parametrize(
    "start",
    [("roster", "import", "roster.csv"), ("chat", "--lang", "fr", "--save"), ("study", "init", "--country", "KE")],
)
def test_earlier_practice_is_left_out_once_a_study_has_begun(start):
    Path("roster.csv").write_text("id,phone\na,\n")
    run("chat", "--lang", "en", replies=["yes", "mango"])
    assert len(exported("--unfinished")) == 1
    run(*start)
    assert "not among the study's data" in run("chat", "--lang", "en", replies=["yes", "mango"]).stderr
    assert "en" not in [line["language"] for line in exported("--unfinished")]


def test_practice_is_not_stored():
    assert "GDQS 16" in run("chat", "--lang", "en", "--no-save", replies=MANGO_DAY).stdout
    with pytest.raises(UserError, match="no data"):
        exported()


@pytest.mark.parametrize(
    ("option", "message"),
    [("--lang", "The languages are"), ("--country", "not a country"), ("--instrument", "instruments are")],
)
def test_a_wrong_option_is_named(option, message):
    with pytest.raises(UserError, match=message):
        run("chat", option, "xx")


def test_json_gives_a_line_for_each_turn_and_stores_nothing():
    replies = ["yes", "what?!", "pizza and a mango", "0", "0", "olives", "yes"]
    shown = run("chat", "--json", "--channel", "sms", "--lang", "en", "--country", "US", replies=replies).stdout
    lines = [json.loads(line) for line in shown.splitlines()]
    asked = ["consent", "meal", "meal", "meal", "meal", "ingredients", "review", "details"]
    assert [line["asking"] for line in lines] == asked
    assert {"words": "mango", "occasion": "breakfast", "groups": ["deep_orange_fruits"]} in lines[3]["foods"]
    assert {"words": "pizza", "occasion": "breakfast", "groups": []} in lines[3]["foods"]
    assert not Path("dietchat-data").exists()


def test_json_tells_a_refused_reply_and_each_category_once_it_is_settled():
    replies = [*MANGO_DAY[:-1], "zzz", "C"]
    *_, refused, last = map(json.loads, run("chat", "--json", "--lang", "en", replies=replies).stdout.splitlines())
    assert (refused["understood"], refused["asking"]) == (False, "amount")
    assert "deep_orange_fruits" not in refused["categories"]
    assert (last["understood"], last["asking"], last["categories"]["deep_orange_fruits"]) == (True, "done", "high")


MESA_DAY = ["10", "1", "1", "1 9", "0", "rice", "0", "0", "dont know", "1"]


def test_mesa_ends_with_its_items():
    shown = run("chat", "--lang", "en", "--instrument", "MESA", "--no-save", replies=MESA_DAY).stdout
    assert "3 of 18 items" in shown and "Breakfast: processed, ultra-processed" in shown and "GDQS" not in shown


def test_the_study_file_sets_the_instrument_unless_the_option_does():
    Path("study.toml").write_text('version = 1\nname = "School"\ninstrument = "mesa"\n')
    assert "of 18 items" in run("chat", "--lang", "en", "--no-save", replies=MESA_DAY).stdout
    assert "GDQS 16" in run("chat", "--lang", "en", "--no-save", "--instrument", "gdqs", replies=MANGO_DAY).stdout
    assert "4 of 4 finished" in run("simulate").stdout
