"""Ordinary answers that look like corrections, commands or amounts."""

import pytest

from tests.dialogues.chat import LongChat
from tests.dialogues.gdqs.test_natural_replies import at_dinner


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "not the same, ugali", ["ugali"]),
        ("en", "same except the kale", ["rice"]),
        ("en", "same but only rice", ["rice"]),
        ("en", "change of plan we had ugali", ["ugali"]),
        ("en", "ugali. I also had a mango", ["ugali", "mango"]),
        ("en", "with my family we had ugali", ["ugali"]),
        ("en", "stop at the shop for a mango", ["mango"]),
        ("fr", "plutôt une mangue", ["mangue"]),
        ("fr", "ma femme a préparé du gombo", ["gombo"]),
    ],
)
def test_it_is_her_dinner(language, text, words):
    chat = at_dinner(language, "rice, kale" if language == "en" else "riz, chou").send(text)
    assert chat.foods[2:] == [("dinner", word) for word in words] and len(chat.foods) == 2 + len(words)


def test_an_apology_with_the_same_food_is_asked_about():
    chat = at_dinner().send("sorry for the delay, rice").choose("That is")
    assert chat.foods == [("lunch", "rice"), ("lunch", "kale"), ("dinner", "rice")]


def test_another_food_was_meant():
    assert at_dinner().send("ugali", "sorry I meant chapati").foods[2:] == [("dinner", "chapati")]
    assert at_dinner().send("*ugali").choose("rice").foods == [("lunch", "kale"), ("lunch", "ugali")]


def test_leftovers_at_lunch_are_not_breakfast():
    assert LongChat().agree().send("egg", "0", "leftovers").foods.count(("lunch", "egg")) == 0


def test_sorry_nothing_leaves_the_last_meal():
    chat = at_dinner().send("ugali", "sorry, 0")
    assert (chat.foods[-1], chat.question) == (("dinner", "ugali"), "review")


@pytest.mark.parametrize(("reply", "cube"), [("cube 1", 1), ("like a 6", 6)])
def test_a_cube_number_is_no_count(reply, cube):
    assert [amount.cube for amount in LongChat().ate("egg").until("cube").send(reply).record.amounts] == [cube]


def test_a_number_that_may_be_a_cube_or_a_count_is_asked_about():
    chat = LongChat().ate("egg").until("cube").send("1")
    assert (chat.question, chat.record.amounts) == ("cube_or_count", [])
    assert chat.choose("whole").categories["eggs"] == "high"


@pytest.mark.parametrize(
    "reply", ["less than 1/4 cup", "less than 1 egg", "1 cup twice", "a1", "sixty grams", "I didn't eat much"]
)
def test_an_amount_with_more_words_is_asked_again(reply):
    chat = LongChat("sms").ate("egg").until("count").send(reply)
    assert (chat.question, chat.record.amounts) == ("range", [])


def test_and_a_number_joins_the_last_list():
    chat = LongChat().ate("tea, bread, rice").until("extras").send("1", "and 2")
    assert chat.groups == {"tea": "none", "bread": "whole_grains", "rice": "whole_grains"}


def test_a_late_sorry_is_about_the_open_question():
    chat = LongChat().ate("grapes, kale").until("cube").send("9").send("sorry, 7", after=3600)
    assert [amount.cube for amount in chat.record.amounts] == [9, 7]


def test_a_hedge_is_no_denial():
    assert LongChat().ate("bread").until_probe().send("not sure maybe brown").groups == {"bread": "whole_grains"}


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("extras", "I didnt eat brown rice"),
        ("extras", "I didnt have milk in my tea"),
        ("review", "remove the sugar from my tea"),
    ],
)
def test_denying_a_detail_keeps_the_food(question, reply):
    groups = LongChat().ate("tea, bread, rice").until(question).send(reply).groups
    assert groups == {"tea": "none", "bread": None, "rice": None}


def test_an_exception_that_names_no_choice_is_asked_again():
    assert LongChat().ate("githeri").send("all except vegetables").question == "ingredients"


@pytest.mark.parametrize("reply", ["bought potatoes and fried them", "fried in a pan full of oil"])
def test_a_keyword_does_not_settle_frying(reply):
    assert LongChat().ate("fries").until("where_fried").send(reply).question == "where_fried"


def test_with_milk_answers_the_question_about_milk():
    assert "Milk with" not in LongChat().ate("tea, beans").until("extras").send("with milk").text


def test_no_snacks_confirms_the_day():
    assert LongChat().ate("egg").send("no sugar").state.day.review == "confirmed"


def test_a_day_whose_meals_are_all_forgotten_has_no_score():
    assert LongChat().agree().send("idk", "idk", "0", "idk", "0", "idk", "mango").until().record.status == "incomplete"
