from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.config.wordings import builtin_wordings
from bot.enumerators.appointments import NoAppointment, read_appointment

# A Wednesday. The round ends on the 20th.
NOW = datetime(2026, 3, 4, 12, 0, 20, tzinfo=ZoneInfo("Africa/Nairobi"))
ENGLISH = builtin_wordings()["en"]


def read(text, wordings=(ENGLISH,), now=NOW):
    try:
        at = read_appointment(text, wordings, now, lambda at: "outside" if (at.month, at.day) > (3, 20) else None)
    except NoAppointment as refusal:
        return refusal.reason
    return at.strftime("%-d %H:%M")


@pytest.mark.parametrize(
    ("meant", "texts"),
    {
        "5 15:00": "tomorrow 3pm | 3 P.M. tmrw | tomorrow at 3 | thu 15h | 5 March 1500 | 5/3 15:00 | 2026-03-05 3pm",
        "6 10:30": "fri 10:30 | Friday, 10.30am | day after tomorrow 10h30 | fri 6th mar 10:30 | fri १०:३०",
        "4 14:00": "in 2 hours | in 2h | after 120 min | 2pm | this afternoon at 2 | wed 14:00",
        "4 15:00": "15h | 15 h | 15:00 | 3 | today 3 o'clock",
        "4 13:30": "in 1h30 | in 1.5 hours | 90 minutes",
        "4 13:00": "in an hour",
        "4 12:30": "in half an hour | 12:30pm",
        "4 19:00": "7 | tonight at 7",
        "5 08:00": "tomorrow 8h | tomorrow 08:00 | tomorrow morning 8",
        "5 12:00": "tomorrow noon | tomorrow 12pm",
        "9 09:00": "mon 9 | next monday 9am",
        "ambiguous": "tomorrow 7 | fri 7:30 | next fri 3pm",
        "past": "9am | today 11:00 | 2 march 3pm | wed 9am | in 0 minutes",
        "night": "tomorrow 3am | tomorrow 12am | in 14 hours",
        "outside": "21 march 3pm | in 480 hours",
        "no_clock": "tomorrow | fri afternoon | 12 march",
        "unread": "soon | 25:00 | 10:75 | tomorrow fri 3pm | 30 feb 3pm | 3pm 4pm | not tomorrow 3pm | ? | in 2 | 13am",
    }.items(),
)
def test_times_as_people_type_them(meant, texts):
    assert {text: read(text) for text in texts.split(" | ")} == dict.fromkeys(texts.split(" | "), meant)


def test_a_date_that_fits_the_round_both_ways_round_is_refused():
    with pytest.raises(NoAppointment) as refusal:
        read_appointment("5/4 3pm", [ENGLISH], NOW, lambda _: None)
    assert [(at.day, at.month) for at in refusal.value.times] == [(5, 4), (4, 5)]


def test_a_few_hours_alone_may_be_a_wait_or_a_time():
    assert read("2h", now=NOW.replace(hour=10)) == "ambiguous"


def test_a_wait_is_right_across_a_change_of_the_clocks():
    assert read("in 12 hours", now=datetime(2026, 3, 7, 20, tzinfo=ZoneInfo("America/New_York"))) == "8 09:00"


def test_the_words_are_data_and_the_enumerators_language_outranks_english():
    words = {"tomorrow": "demain", "weekdays": "lundi, mardi/mar", "months": "janv", "ignored": "à"}
    own = ENGLISH.reworded({f"words.desk.when.{key}": text for key, text in words.items()}, own=True)
    typed = ("Demain à 9h15", "mar 16h", "in 1h", "tomorrow 3pm")
    assert [read(text, (own, ENGLISH)) for text in typed] == ["5 09:15", "10 16:00", "4 13:00", "5 15:00"]
