import random
from dataclasses import replace
from datetime import date, time
from pathlib import Path

import pytest

from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.config.study_file import load_study
from bot.errors import UserError
from dialogues.engine.context import Options

STORED = Path(__file__).parents[1] / "stored" / "study-1.toml"
TEXT = STORED.read_text(encoding="utf-8")


def edited(old, new):
    assert old in TEXT
    Path("study.toml").write_text(TEXT.replace(old, new, 1), encoding="utf-8")
    return load_study(load_settings())


def test_a_file_of_version_1_opens():
    study = load_study(load_settings(), STORED)
    assert [(r.id, r.opens, r.schedule, study.instrument_in(r)) for r in study.rounds] == [
        ("1", date(2090, 3, 1), "three_recalls", "gdqs"),
        ("end", date(2090, 6, 1), "twice", "calcium"),
    ]
    assert (study.sending.quiet_from, study.prices["KE"].sms_sent) == (time(19, 30), 0.05)
    assert study.questions[0].choices["home"] == {"en": "At home", "fr": "Chez moi"}


def test_the_study_file_decides_over_the_settings(monkeypatch):
    assert load_study(load_settings()) is None
    for name, value in {"STUDY": STORED, "LANGUAGES": "sw", "FEEDBACK": "true", "EXPIRE_HOURS": 12}.items():
        monkeypatch.setenv(f"DIETCHAT_{name}", str(value))
    study, options = load_study(load_settings()), load_context(load_settings()).options
    assert options.expires_after.total_seconds() == 12 * 3600
    assert replace(options, expires_after=Options.expires_after) == Options(
        amounts={"telegram": "cubes", "whatsapp": "brief", "sms": "brief", "web": "cubes"},
        enumerator_amounts="brief",
        consent=study.consent,
        questions=study.questions,
    )
    monkeypatch.setenv("DIETCHAT_STUDY", "gone.toml")
    with pytest.raises(UserError, match=r"gone\.toml cannot be read"):
        load_study(load_settings())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notepads_encodings_read_alike(encoding):
    Path("study.toml").write_text(TEXT, encoding=encoding, newline="\r\n")
    assert load_study(load_settings()) == load_study(load_settings(), STORED)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("version = 1", 'Version = "1"'),
        ('"gdqs"', '"GDQS"'),
        ('["en", "fr"]', '"English, FR"'),
        ("feedback = false", 'Feedback = "No"'),
        ('KE = "Africa/Nairobi"', 'Kenya = "africa/nairobi"'),
        ('fr = "Nous', 'French = "Nous'),
        ('id = "1"', "id = 1"),
        ("2090-03-01", '"2090-3-1"'),
        ("three_recalls", "Three recalls"),
        ("[sending]", "[Sending]"),
        ('quiet_from = "19:30"', 'quiet-from = "7:30 PM"'),
        ('"19:30"', '"19h30"'),
        ('"08:00"', "8"),
        ("[2090-03-08]", "2090-03-08"),
        ('kind = "choice"\n', ""),
        ("text.en", "text.EN"),
        ('rounds = ["1"]', "rounds = 1"),
        ("0.05", '"0,05"'),
    ],
)
def test_what_has_one_meaning_is_taken(old, new):
    assert edited(old, new) == load_study(load_settings(), STORED)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2\nnovelty = 1", "version: it is for a newer dietchat"),
        ("version = 1", "", "version: start the file with"),
        ('"Women\'s diets"', "“Diets”", "line 2, name: it has curly quotation marks"),
        ('"Women\'s diets"', '"Diets”', "line 2, name: it has curly quotation marks"),
        ('"Women\'s diets"', '"Diets', 'line 2, name: its closing " is missing'),
        ('"Women\'s diets"', '"""Diets', 'line 2: a text between """'),
        ('"Women\'s diets"', '"The "big" one"', 'line 2, name: its text holds a "'),
        ('"gdqs"', "gdqs", "line 3, instrument: put text in quotation marks"),
        ('"gdqs"', '"gqds"', "instrument: 'gqds' is not one of: gdqs, calcium, mesa. Did you mean gdqs?"),
        ("= false", "= False", "line 5, feedback: write true or false"),
        ("feedback", "feedbak", "feedbak: there is no such key. Did you mean feedback?"),
        ("reminders = 1", "feedback = true", "sending.feedback: it belongs at the top of the file"),
        ('SN = "Africa/Dakar"', "feedback = true", "countries.feedback: it belongs at the top of the file"),
        ("reminders = 1", "reminders = true", "sending.reminders: it should be a number"),
        ("reminders = 1", "reminders = -1", "sending.reminders: it should be greater than or equal to 0"),
        ("reminders = 1", "per_minute = 1", "line 41, per_minute: it is given twice"),
        ('"fr"]', '"frr-x"]', "languages: 'frr-x' is not a language"),
        ('"fr"]', '"wo"]', "languages: there is no wording for wo"),
        ("SN =", "XX =", "countries.XX: 'XX' is not a country"),
        ("Africa/Dakar", "Africa/Senegal", "countries.SN: 'Africa/Senegal' is not a time zone"),
        ("[prices.KE]", "[prices.TZ]", "prices.TZ: this country is not under [countries]"),
        ("[prices.KE]", "[prices]", "prices.sms_sent: it belongs under a heading like [prices.KE]"),
        ("0.05", "0,05", "sms_sent: write a number with a decimal point"),
        ("0.05", "nan", "prices.KE.sms_sent: it should be"),
        ("2090-03-01", "01/03/2090", "line 24, opens: write a real date as year-month-day"),
        ("2090-03-01", "2090-02-30", "line 24, opens: write a real date"),
        ("2090-03-01", '"01/03/2090"', "[[rounds]] number 1, opens: '01/03/2090' is not a date written as"),
        ("2090-03-28", "2090-02-28", "[[rounds]] number 1, closes: the round closes on 2090-02-28, before it opens"),
        ("2090-03-28", "2090-03-04", '[[rounds]] number 1, closes: the round is too short for "three_recalls"'),
        ("2090-06-21", "2090-06-07", '[[rounds]] number 2, closes: the round is too short for "twice"'),
        ("2090-06-21", "2900-06-21", "closes: a round may last up to 366 days"),
        ("closes = 2090-06-21", "", "[[rounds]] number 2, closes: it is missing"),
        ('id = "end"', 'id = "1"', "[[rounds]] number 2, id: '1' is also the id of number 1"),
        ('"19:30"', "19:30", "quiet_from: put a time in quotation marks"),
        ('"19:30"', '"7:30"', "sending.quiet_from: this leaves the night open"),
        ('fr = "Nous', '#fr = "Nous', "consent: there is no text in fr"),
        ('text.fr = "Où', '#"', "[[questions]] number 1, text: there is no text in fr"),
        ("choices.away.fr", "#", "[[questions]] number 1, choices.away: there is no text in fr"),
        ('"number"', '"choice"', "[[questions]] number 2, choices: give from 2 to 20 choices"),
        ('"children"', '"How many"', "[[questions]] number 2, id: 'How many' cannot name a column"),
        ('"children"', '"meal_place"', "[[questions]] number 2, id: 'meal_place' is also the id of number 1"),
        ("lowest = 0", "lowest = 30", "[[questions]] number 2, highest: it is below lowest"),
        ('["1"]', '["ends"]', "rounds: no round has the id 'ends'. Did you mean end?"),
        pytest.param("version", "#" * 200_000, "too large for a study file", id="large"),
        pytest.param('"EUR"', "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_names_its_file_key_and_cause(old, new, message):
    with pytest.raises(UserError, match=r"^study\.toml") as refusal:
        edited(old, new)
    assert message in str(refusal.value)


def test_no_value_of_another_type_gives_a_traceback():
    chance, refused = random.Random(1), 0
    values = ("1", "1.5", "true", '""', '"x"', "[]", "[1]", "[[]]", "{}", "{a = 1}", "[{}]", "9999-12-31", "08:00:00")
    keys = [line for line in TEXT.splitlines() if " = " in line]
    whole = ("rounds", "questions", "sending", "prices", "consent", "countries", "amounts")
    texts = [f'version = 1\nname = "x"\n{key} = {value}' for key in whole for value in values]
    texts += [TEXT.replace(k, f"{k.split(' = ')[0]} = {value}") for k in keys for value in chance.sample(values, 5)]
    for text in texts:
        Path("study.toml").write_text(text, encoding="utf-8")
        try:
            load_study(load_settings())
        except UserError:
            refused += 1
    assert len(texts) / 2 < refused < len(texts)


def test_accents_that_a_mac_stores_apart_are_joined():
    Path("study.toml").write_text('version = 1\nname = "E\u0301tude"\n', encoding="utf-8")
    assert load_study(load_settings()).name == "Étude"
