"""Conditions, ages and countries' own terms, from the study file to the commands that read it."""

from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.config.study_file import load_study
from bot.errors import UserError
from bot.operations.forecast import plan_rounds
from bot.operations.rounds import rounds_status
from bot.operations.storage import database_of, transaction
from bot.operations.study_check import check_study, require_own_words
from bot.operations.wording import script_lines
from dialogues.own_questions.definition import Range
from study.export.tables import open_export
from study.protocol import Study
from study.roster.importing import import_people
from testkit.exports import dicts_of
from testkit.review import record_with, store

TEXT = """version = 1
name = "Mlo"
languages = ["en"]
min_age = 15
contact = "Wanjiru"
sending.fall_back_to_sms = false
consent.en = "Approved in Nairobi."
countries = { KE = "Africa/Nairobi", SN = "Africa/Dakar" }
rounds = [{ id = "base", opens = 2090-03-01, closes = 2090-03-14 }]

[by_country.Senegal]
consent.en = "Approved in Dakar…"
channel = "whatsapp"
rounds.base = { opens = 2090-04-01, closes = 2090-04-14 }

[[questions]]
id = "crops"
kind = "several"
text.en = "Which do you grow?"
choices = { maize.en = "Maize", beans.en = "Beans" }
before_recall = true
eligible_if = ["maize", "beans"]

[[questions]]
id = "bags"
kind = "number"
text.en = "How many bags?"
highest = 50
only_if = { crops = "maize", roster.Arm = ["a", "b"] }

[[questions]]
id = "sold"
text.en = "Did you sell any?"
only_if.bags = { lowest = 1 }
"""


def edited(old="", new=""):
    assert old in TEXT
    Path("study.toml").write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    return load_study(load_settings())


def enrol(**columns):
    people = [{"id": "1", "phone": "+254712345678"}, {"id": "2", "phone": "+221771234567"}]
    with transaction(load_settings()) as connection:
        import_people(connection, [each | columns for each in people], datetime.now(UTC), confirmed=True)


def warnings():
    return "\n".join(check_study(load_settings())[2])


def test_the_keys_are_read_and_survive_being_written_out():
    study = edited()
    assert study.questions[1].only_if == {"crops": ("maize",), "roster.arm": ("a", "b")}
    assert study.questions[2].only_if == {"bags": Range(lowest=1)}
    assert Study.model_validate(study.model_dump(mode="json")) == study


def test_a_country_falls_back_on_the_study():
    study = edited()
    senegal, kenya = study.in_country("SN"), study.in_country("KE")
    assert (senegal.contact, senegal.sending.channel) == ("Wanjiru", "whatsapp")
    assert (senegal.rounds[0].opens, kenya.rounds[0].opens) == (date(2090, 4, 1), date(2090, 3, 1))
    (row,) = rounds_status(load_settings())["rounds"]
    assert (row["opens"], row["closes"]) == ("2090-03-01", "2090-04-14")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("min_age = 15", "min_age = 14", "min_age: the GDQS is for ages 15 and over, since"),
        ("min_age = 15", "max_age = 17", "max_age: it is below min_age, which is 18"),
        ('crops = "maize"', 'crop = "maize"', "number 2, only_if.crop: no question has the id"),
        ('crops = "maize"', 'sold = "yes"', "sold is not asked before this question"),
        ('crops = "maize"', "bags = 1", "bags is not asked before this question"),
        ('crops = "maize"', 'crops = "rice"', "is not an answer to crops: maize, beans, none"),
        ('crops = "maize"', "crops = []", "give an answer like"),
        ('crops = "maize"', "crops = { lowest = 1 }", "a range needs a question"),
        ("{ lowest = 1 }", "{ min = 1 }", "write a range with one end or both"),
        ("{ lowest = 1 }", "{ lowest = 3, highest = 2 }", "highest is below lowest"),
        ("{ lowest = 1 }", "{ lowest = 51 }", "accepts only up to 50, so it is never 51 or more"),
        ("{ lowest = 1 }", '">1"', "is not a number"),
        ("only_if.bags = { lowest = 1 }", 'only_if = "bags > 1"', "write only_if as a table"),
        ("only_if.bags =", "before_recall = true\nonly_if.bags =", "bags is not asked before"),
        ("before_recall = true", "", "only a question with before_recall"),
        ('["maize", "beans"]', '"yes"', "eligible_if: .* is not an answer to crops"),
        ("beans.en", "none.en", 'adds "None of these" itself'),
        ("beans.en", '"dry beans".en', "it names a column"),
        ("by_country.Senegal", "by_country.GH", "not under \\[countries\\]"),
        ("rounds.base", "rounds.bas", "by_country.SN.rounds.bas: no round has the id"),
        (", closes = 2090-04-14", "", "by_country.SN.rounds.base.closes: the round closes on 2090-03-14, before"),
        ("opens = 2090-04-01", "starts = 2090-04-01", "write each round's dates on a line"),
        ('consent.en = "Approved in Dakar…"', 'consent = "Yes"', "write a line for each language"),
        ('channel = "whatsapp"', "reminders = 1", "a country can have only its own consent, contact, channel, rounds"),
    ],
)
def test_a_mistake_is_named(old, new, said):
    with pytest.raises(UserError, match=said):
        edited(old, new)


def test_conditions_are_checked_against_the_roster_once_there_is_one():
    edited()
    assert "unchecked, and hold for nobody: arm" in warnings()
    assert not load_settings().records_file.exists()
    enrol(group="a")
    with pytest.raises(UserError, match="Question bags: only_if: the roster has no column"):
        warnings()
    enrol(arm="A")
    assert warnings() == "Question bags: only_if: nobody on the roster has b under arm."


def test_warnings_go_by_the_channels_in_use():
    edited('channel = "whatsapp"', "")
    assert "by_country.SN.consent.en holds '…'" in warnings()
    edited('"whatsapp"', '"web"')
    assert ("holds '…'" in warnings(), "DIETCHAT_PUBLIC_URL" in warnings()) == (False, True)
    enrol(arm="a", channel="sms")
    assert ("holds '…'" in warnings(), "DIETCHAT_PUBLIC_URL" in warnings()) == (True, False)


def test_a_countrys_own_faults_are_found():
    edited("opens = 2090-04-01, closes = 2090-04-14", "opens = 2020-04-01, closes = 2020-04-14")
    assert "Senegal: Every round has closed" in warnings()
    with pytest.raises(UserError, match=r"by_country\.SN\.contact still holds \[CONTACT\]"):
        require_own_words(edited('channel = "whatsapp"', 'contact = "[CONTACT]"'))


def test_the_forecast_has_each_countrys_channel():
    edited()
    enrol(arm="a")
    lines = plan_rounds(load_settings(), 100)["lines"]
    assert [(line["country"], line["channel"], line["interviews"]) for line in lines] == [
        ("KE", "sms", 1),
        ("SN", "whatsapp", 1),
    ]
    assert all(line["received"] > 8 for line in lines)


def test_the_script_for_one_countrys_board():
    edited()
    script = "\n".join(script_lines(load_context(load_settings()), "en", "sms", "SN"))
    assert all(
        text in script for text in ("Dakar", "Wanjiru", "15 and over", "ask_assent", "only if bags is 1 or more")
    )
    assert "Nairobi" not in script


@pytest.mark.parametrize(
    ("answers", "cells"),
    [
        ({"crops": "beans"}, [False, True, "answered", None]),
        ({"crops": "none"}, [False, False, "answered", None]),
        ({"crops": None}, [None, None, "skipped", None]),
        ({}, [None, None, "not_asked", None]),
        ({"crops": "maize rice"}, [True, False, "answered", '{"crops": "maize rice"}']),
    ],
)
def test_the_export_has_a_column_for_each_choice(answers, cells):
    study = edited()
    # The default context, which all tests share, must not be read from this study.
    Path("study.toml").unlink()
    with database_of(load_settings()) as database:
        store(database, record_with({}, own_answers=answers))
        with open_export(database, study) as export:
            (row,) = dicts_of(export.tables["interviews"])
            labels = {each["name"]: each["label"] for each in dicts_of(export.tables["codebook"])}
    assert [row[name] for name in ("crops_maize", "crops_beans", "crops_status", "other_answers")] == cells
    assert {"guardian_agreed", "screened_out"} <= row.keys()
    assert labels["bags_status"].endswith("only if crops is maize and roster.arm is a or b")
