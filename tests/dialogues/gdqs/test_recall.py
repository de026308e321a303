import pytest

from dialogues.gdqs.identify import MENUS
from scoring.tables import DEEP_FRIED, GROUPS
from tests.dialogues.chat import LongChat


@pytest.mark.parametrize("reply", ["0", "no", "Nothing.", "I didn't eat anything", "I skipped breakfast", "none"])
def test_ways_to_say_nothing(reply):
    record = LongChat().agree().send(reply).record
    assert (record.occasions, record.foods) == ({"breakfast": "told"}, [])


@pytest.mark.parametrize("reply", ["yes", "1", "who is this?", "ok thanks", "👍"])
def test_a_reply_without_food_leaves_the_occasion_open(reply):
    assert LongChat().agree().send(reply).record.occasions == {}


@pytest.mark.parametrize(
    ("language", "day", "foods"),
    [
        ("en", "Breakfast: egg. Lunch: beans, mango\nsupper - kale", ["egg", "beans", "mango", "kale"]),
        ("en", "egg for breakfast, beans and mango for lunch, kale for dinner", ["egg", "beans", "mango", "kale"]),
        ("fr", "matin: oeuf, à midi haricots et mangue, le soir gombo", ["oeuf", "haricots", "mangue", "gombo"]),
    ],
)
def test_a_whole_day_at_once_leaves_only_the_gaps(language, day, foods):
    chat = LongChat(language=language).agree().send(day)
    assert chat.foods == list(zip(["breakfast", "lunch", "lunch", "dinner"], foods, strict=True))
    assert chat.send("0", "0", "0").question == "review"


@pytest.mark.parametrize("text", ["a dinner roll", "beans left over from dinner"])
def test_a_meal_word_is_not_always_a_label(text):
    assert [occasion for occasion, _ in LongChat().agree().send(text).foods] == ["breakfast"]


def test_a_long_sms_in_two_parts_is_one_meal_even_if_cut_inside_a_word():
    first = "egg".ljust(149, ",") + " man"
    assert LongChat("sms").agree().burst(first, "go").foods == [("breakfast", "egg"), ("breakfast", "mango")]


def test_a_program_that_waits_for_each_reply_is_never_in_a_burst():
    chat = LongChat().send("hi", "1", "egg", "mango", after=0.01)
    assert chat.foods == [("breakfast", "egg"), ("morning_snack", "mango")]


def test_the_kinds_reach_every_group():
    assert {outcome for menu in MENUS.values() for outcome in menu.values()} >= GROUPS.keys() - {DEEP_FRIED}
