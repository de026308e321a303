"""Replies that nobody planned for, but that people send."""

import pytest

from tests.dialogues.chat import LongChat
from tests.dialogues.gdqs.test_details import parts


def at_dinner(language="en", lunch="rice, kale"):
    return LongChat(language=language).agree().send("0", "0", lunch, "0")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sorry not rice, ugali", ["kale", "ugali"]),
        ("sorry it was ugali not rice", ["kale", "ugali"]),
        ("it wasn't rice but ugali", ["kale", "ugali"]),
        ("I meant brown rice", ["kale", "brown rice"]),
    ],
)
def test_putting_the_last_meal_right_leaves_the_next_one_open(text, words):
    chat = at_dinner().send(text)
    if chat.question == "meal_or_correction":
        chat.choose("corrects")
    assert chat.foods == [("lunch", word) for word in words]
    assert "evening meal" in chat.text


def test_putting_a_meal_right_in_french():
    assert at_dinner("fr", "riz").send("c'était pas du riz mais du mil", "2").foods == [("lunch", "mil")]


def test_an_apology_for_being_late_is_no_correction():
    assert at_dinner().send("sorry, I had fish").foods[-1] == ("dinner", "fish")


@pytest.mark.parametrize(
    ("text", "words"),
    [("same", ["rice", "kale"]), ("same but no kale", ["rice"]), ("same and a mango", ["rice", "kale", "mango"])],
)
def test_the_same_again(text, words):
    assert at_dinner().send(text).foods[2:] == [("dinner", word) for word in words]


@pytest.mark.parametrize("text", ["no beans", "same as yesterday", "yes", "my kids had eggs", "leftovers"])
def test_what_does_not_tell_her_meal_leaves_it_open(text):
    chat = at_dinner().send(text)
    assert "dinner" not in chat.record.occasions and len(chat.foods) == 2


def test_leftovers_are_asked_about_and_never_copied():
    chat = at_dinner().send("leftovers and a mango")
    assert chat.foods[2:] == [("dinner", "mango")] and "what were the leftovers" in chat.text


def test_a_label_after_a_dish_starts_a_new_meal():
    assert LongChat().agree().send("lunch: rice and beans, supper: ugali").foods[-1] == ("dinner", "ugali")


def test_a_whole_day_can_rule_out_the_rest():
    assert LongChat().agree().send("no breakfast, for lunch rice, for dinner kale, nothing else").question == "review"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("1 to 3", ["onion", "tomato", "potato"]),
        ("1 2 not 3", ["onion", "tomato"]),
        ("onion, 2 potatoes", ["onion", "potatoes"]),
    ],
)
def test_ranges_denials_and_counts_among_ingredients(reply, expected):
    assert parts(LongChat().ate("githeri").send(reply)) == ["maize", "beans", *expected]


def test_a_number_that_could_be_a_choice_or_a_count_is_asked_again():
    assert LongChat().ate("githeri").send("1 carrot").question == "ingredients"


def test_each_word_of_a_dish_name_counts():
    assert {"lentils", "rice"} <= {food.food_id for food in LongChat(country="IN").ate("dal chawal").record.foods}


def test_a_named_dish_is_mixed_even_if_she_recalls_one_ingredient():
    assert LongChat().ate("githeri").send("1").record.mixed_dishes == 1


def test_quick_numbers_join_a_list_but_never_answer_an_unseen_question():
    chat = LongChat().ate("githeri").burst("1", "2", "3")
    assert (parts(chat)[2:], chat.question) == (["onion", "tomato", "potato"], "review")
    chat = LongChat().ate("apple, egg").until("cube").burst("8", "9")
    assert [amount.cube for amount in chat.record.amounts] == [8] and "did not use" in chat.text


@pytest.mark.parametrize("text", ["sorry 3", "I meant 3", "*3"])
def test_a_number_can_be_put_right(text):
    chat = LongChat().ate("grapes, egg").until("cube").send("8", text)
    assert [(amount.group, amount.cube) for amount in chat.record.amounts] == [("other_fruits", 3)]


def test_only_the_milk_of_a_milky_tea_is_asked():
    chat = LongChat("sms", country="IN").ate("4 cups of masala chai").until("range")
    assert "milk in the masala chai" in chat.text


@pytest.mark.parametrize("text", ["1 litre of whole milk for the family", "we shared 1 litre of whole milk"])
def test_a_shared_amount_is_not_hers(text):
    assert "range" in LongChat("sms").ate(text).until().asked


@pytest.mark.parametrize("channel", ["sms", "telegram"])
@pytest.mark.parametrize(("reply", "category"), [("2 eggs", "high"), ("1 cup", "high"), ("20 g", "middle")])
def test_an_amount_in_words(channel, reply, category):
    chat = LongChat(channel).ate("scrambled egg").until("count" if channel == "sms" else "cube").send(reply)
    assert [(amount.method, amount.category) for amount in chat.record.amounts] == [("stated", category)]


@pytest.mark.parametrize("reply", ["12", "2 apples", "5 or 6"])
def test_a_doubtful_amount_in_words_is_not_taken(reply):
    assert LongChat().ate("egg").until("cube").send(reply).record.amounts == []


def test_not_knowing_an_amount_asks_for_a_guess_and_none_offers_to_remove():
    chat = LongChat().ate("egg").until("cube")
    assert "best guess" in chat.send("idk").text and "Last part" not in chat.text
    assert chat.send("I didn't eat that").question == "remove"


@pytest.mark.parametrize(
    ("reply", "groups"), [("not skimmed", {"milk": "high_fat_dairy"}), ("I meant soy milk", {"soy milk": "legumes"})]
)
def test_words_at_a_probe(reply, groups):
    assert LongChat().ate("milk").until_probe().send(reply).groups == groups


@pytest.mark.parametrize(
    ("reply", "groups"),
    [
        ("all white", ["refined_grains", "refined_grains"]),
        ("white bread, brown rice", ["refined_grains", "whole_grains"]),
        ("brown bread", ["whole_grains", None]),
        ("both brown", ["whole_grains", "whole_grains"]),
        ("brown", [None, None]),
    ],
)
def test_words_at_the_joint_probe(reply, groups):
    assert list(LongChat().ate("bread, rice").until("extras").send(reply).groups.values()) == groups


def test_words_at_the_extras():
    chat = LongChat().ate("tea, beans").until("extras").send("milk no sugar")
    assert list(chat.groups) == ["tea", "beans", "milk"] and "Sugar" not in chat.text and "oil" in chat.text
    assert LongChat().ate("tea, beans").until("extras").send("just sugar").question == "cube"
    assert list(LongChat().ate("tea, beans").until("extras").send("both").groups) == ["tea", "beans"]


@pytest.mark.parametrize(
    ("reply", "where"), [("i bought them", "bought"), ("my mum made them", "home"), ("oven", None)]
)
def test_words_about_frying(reply, where):
    chat = LongChat().ate("fries").until("where_fried").send(reply)
    assert chat.question != "where_fried" and chat.record.foods[0].deep_fried == where


@pytest.mark.parametrize("reply", ["0", "nothing missing", "no nothing else", "all good thx", "👍🏾"])
def test_ways_to_confirm_the_day(reply):
    assert LongChat().ate("egg").send(reply).state.day.review == "confirmed"


def test_moving_and_counting_at_the_read_back():
    assert LongChat().ate("egg, kale").send("the kale was at dinner").foods == [
        ("breakfast", "egg"),
        ("dinner", "kale"),
    ]
    assert LongChat().ate("egg, kale").send("there was kale at dinner too").foods[1:] == [
        ("breakfast", "kale"),
        ("dinner", "kale"),
    ]
    assert len(LongChat().ate("egg, kale").send("3 eggs").foods) == 2


def test_saying_that_a_word_is_no_food():
    assert LongChat().agree().send("blorptu", "ignore it").foods == []
