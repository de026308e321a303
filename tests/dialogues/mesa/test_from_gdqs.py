from dataclasses import replace

import pytest

from dialogues.mesa.result import mesa_of
from tests.dialogues.chat import LongChat


def foods(chat):
    return [food.food for food in chat.until().record.mesa.foods if food.food]


def test_only_a_finished_recall_has_items():
    chat = LongChat().ate("bread, banana", "coke", "rice, beans, lentils")
    assert chat.record.mesa is None
    mesa = chat.until().record.mesa
    assert {item for item, answer in mesa.items.items() if answer is not False} == {
        *("breakfast_pf", "breakfast_mpf", "morning_snack_upf", "lunch_mpf")
    }
    assert mesa.food_count == 5


@pytest.mark.parametrize(
    ("meal", "expected"),
    [("tea with sugar", []), ("coffee with milk", ["coffee_milk"]), ("cheese pizza", ["pizza_burger"])],
)
def test_the_rules_for_sugar_coffee_and_pizza(meal, expected):
    assert foods(LongChat().ate(meal)) == expected


def test_a_dish_counts_as_its_parts():
    assert foods(LongChat().ate("sandwich").send("bread, ham")) == ["bread", "sausages"]


@pytest.mark.parametrize(
    ("meal", "question", "answer", "expected"),
    [
        ("meat", "probe", "Sausage", ["sausages"]),
        ("biscuits", "extras", "None", []),
        ("biscuits", "extras", "sweet, iced", ["cream_cookies"]),
        ("deep fried potatoes", "where_fried", "at home", ["fries"]),
        ("blorfo", "kind", "Sweet", ["sweets"]),
    ],
)
def test_her_answers_change_the_link(meal, question, answer, expected):
    assert foods(LongChat().agree().send(meal).until(question).choose(answer)) == expected


def test_a_forgotten_occasion_is_unknown():
    items = LongChat().ate("bread", "dont know").until().record.mesa.items
    assert [item for item, answer in items.items() if answer is None] == [
        f"morning_snack_{kind}" for kind in ("mpf", "pf", "upf")
    ]


def test_milk_in_one_of_two_teas_is_unknown_only_there():
    items = LongChat().ate("tea", "0", "0", "tea").until("extras").choose("Milk").until().record.mesa.items
    assert [item for item, answer in items.items() if answer is None] == ["breakfast_mpf", "afternoon_snack_mpf"]


def test_a_reviewed_food_settles_its_occasion():
    record = LongChat().agree().send("blorfo", "0").choose("don't know").until().record
    reviewed = [replace(record.foods[0], group="eggs", basis="chosen")]
    after = mesa_of(reviewed, record.occasions).items
    assert (record.mesa.items["breakfast_mpf"], after["breakfast_mpf"], after["breakfast_upf"]) == (None, True, False)
