import pytest

from dialogues.calcium.several import GROUPS
from scoring.calcium.items import ITEMS
from scoring.calcium.usda import USDA_TABLE
from tests.dialogues.calcium.test_week import answers, started

SIDES = ("rice", "potatoes", "beans")
BLANK = (None, None)


def at_the_sides(**options):
    return started(**options).send("1", "5", "0", "1 2 3", "0", "7b", "3b")


def sides(chat):
    return [answers(chat).get(item) for item in SIDES]


@pytest.mark.parametrize("group", GROUPS)
def test_foods_asked_together_share_their_portions_and_hold_little_calcium(group):
    assert len({ITEMS[item] for item in group}) == 1
    assert all(food.grams[1] * food.mg_per_100g / 100 < 80 for food in map(USDA_TABLE.foods.get, group))


@pytest.mark.parametrize(
    "reply",
    [
        "2a 7c 0",
        "2A,7C,0",
        "a2 c 7 and 0",
        "twice, small\nevery day, big bowl\nnever",
        "twice small, daily big and none",
        "potatoes 7c rice 2a beans 0",
    ],
)
def test_three_foods_in_one_reply(reply):
    chat = at_the_sides().send(reply)
    assert sides(chat) == [("2_days", "a"), ("every_day", "c"), None]
    assert "Noted. " in chat.text and chat.question == "week_review"
    assert sides(chat.send("back")) == [BLANK] * 3


@pytest.mark.parametrize(
    "reply", ["2a 7c", "3a 4c", "2a 7c 1a 1b", "3 4", "2 3 1", "3 4b", "b\n6", "2a 7 1b", "sorry 2a, 7c, 1b"]
)
def test_answers_that_do_not_match_the_foods_are_asked_one_at_a_time(reply):
    chat = at_the_sides().send(reply)
    assert sides(chat) == [BLANK] * 3 and chat.question == "week_days"


def test_she_learns_on_single_foods():
    assert "- " not in started().send("0", "0", "0", "1 2 3", "0").text
