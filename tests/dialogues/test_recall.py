"""Naming, removing and timing the foods of a day, in any language."""

import pytest

from tests.dialogues.chat import Chat


def chat(language, country, *replies):
    return Chat("sms", language=language, country=country, languages=(language,)).agree().send(*replies)


def test_an_inflected_general_food_is_removed():
    talk = chat("am", "ET", "ዳቦ እና ሙዝ", "0", "0", "ዳቦውን ሰርዝ")
    assert [words for _, words in talk.foods] == ["ሙዝ"]


@pytest.mark.parametrize(
    ("language", "country", "reply", "listed"),
    [("ar", "EG", "موز, تفاح", "موز، تفاح"), ("am", "ET", "ሙዝ, ፓፓያ", "ሙዝ፣ ፓፓያ"), ("hi", "IN", "केला, सेब", "केला, सेब")],
)
def test_a_list_has_the_comma_of_its_script(language, country, reply, listed):
    talk = chat(language, country, reply, "0", "0")
    assert listed in talk.text


@pytest.mark.parametrize(
    ("time", "occasion"),
    [("05:30", "breakfast"), ("5h", "breakfast"), ("4h30", "breakfast"), ("5:30", "afternoon_snack")],
)
def test_a_time_on_the_24_hour_clock_is_not_moved_to_the_afternoon(time, occasion):
    talk = chat("en", "KE", "rice", "0", "0", "I forgot mango").until("when").send(time)
    assert (occasion, "mango") in talk.foods


def test_a_food_with_no_name_in_the_language_is_shown_by_the_words_typed():
    (item,) = chat("ha", "NG", "kohlrabbi").state.day.foods
    assert (item.food.id, item.food.name) == ("kohlrabi", "kohlrabbi")
