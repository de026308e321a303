from dataclasses import replace

import pytest

from catalog.builtin import builtin_catalogue
from catalog.matching.matcher import Matcher
from study.review.learning import learn
from study.review.rulings import as_dish, as_group
from testkit.review import decision, known_as, record_with, revised
from tests.dialogues.chat import Chat
from tests.dialogues.mesa.test_interview import ate, child, found


@pytest.mark.parametrize(
    ("words", "food"),
    [
        ("banana bread", "plain_cake"),
        ("mandazi", "plain_cake"),
        ("twinkie", "sweets"),
        ("cheesecake", "sweets"),
        ("baklava", "sweets"),
        ("injera", "bread"),
        ("fried plantain", "corn_potatoes"),
        ("Mazoe", "juice"),
        ("corn dog", "pizza_burger"),
        ("instant soup", "instant_pasta"),
        ("sugarcane", None),
        ("honey", None),
        ("tea with lemon", None),
    ],
)
def test_a_food_counts_as_what_a_child_would_tick(words, food):
    assert found(ate(words)) == ([("breakfast", food)] if food else [])


def test_no_sweetener_is_one_of_the_sweets_even_in_review():
    assert {food.mesa for food in builtin_catalogue().foods.values() if "sweetener" in food.tags} == {None}
    assert revised(record_with({"zuki": None}), zuki=known_as("honey")).record.mesa.items["lunch_upf"] is False


@pytest.fixture(scope="module")
def teach():
    rulings = {"kwezuzu": as_group("refined_grains"), "blorfo": as_group("legumes"), "zimzam": as_dish([])}
    catalogue = learn(builtin_catalogue(), [decision(words, ruling) for words, ruling in rulings.items()])
    matcher = Matcher(catalogue)

    def taught(chat):
        chat.context = replace(chat.context, catalogue=catalogue, matcher=matcher)
        return chat

    return taught


def test_a_grain_learned_by_its_group_leaves_its_occasion_unknown_in_a_recall(teach):
    record = teach(Chat(meal_questions=6)).ate("kwezuzu, banana", "blorfo").until().record
    assert {item: answer for item, answer in record.mesa.items.items() if answer is not False} == {
        "breakfast_mpf": True,
        "breakfast_pf": None,
        "breakfast_upf": None,
        "morning_snack_mpf": True,
    }


def test_the_interview_asks_once_what_such_a_grain_is_most_like(teach):
    chat = teach(child()).send("kwezuzu")
    assert chat.question == "kind"
    chat.send("1", "blorfo", "kwezuzu", "0", "0", "0")
    assert found(chat) == [("breakfast", "bread"), ("morning_snack", "beans"), ("lunch", "bread")]
    assert chat.asked.count("kind") == 1


def test_the_interview_asks_what_was_in_a_learned_dish_that_has_no_recipe(teach):
    chat = teach(child()).send("zimzam", *["0"] * 5)
    assert chat.question == "ingredients"
    assert found(chat.send("bread, ham")) == [("breakfast", "bread"), ("breakfast", "sausages")]
