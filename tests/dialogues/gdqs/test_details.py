import pytest

from tests.dialogues.chat import Chat


def parts(chat):
    return [food.words for food in chat.record.foods if food.dish_id]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("1 2 and kale", ["onion", "tomato", "kale"]),
        ("1 2 kale", ["onion", "tomato", "kale"]),
        ("beans and 2 eggs", ["eggs"]),
        ("2 eggs", ["eggs"]),
        ("2, beans", ["tomato"]),
        ("all but 5 and carrot", ["onion", "tomato", "potato"]),
    ],
)
def test_ingredients_are_ticked_and_added_in_one_reply(reply, expected):
    assert parts(Chat().ate("githeri").send(reply)) == ["maize", "beans", *expected]


@pytest.mark.parametrize(
    ("dish", "reply", "groups"),
    [
        ("pizza", "olives", {"refined_grains", "high_fat_dairy"}),
        ("fish and chips", "nothing else", {"fish_shellfish", "white_roots_tubers"}),
    ],
)
def test_a_dish_keeps_its_core(dish, reply, groups):
    chat = Chat(country="GB").ate(dish)
    chat = chat.send(reply) if chat.question == "ingredients" else chat
    assert groups <= set(chat.until().groups.values())


def test_a_typed_word_that_is_part_of_an_offered_name_is_not_guessed():
    chat = Chat().ate("samosa").send("pastry").choose("crust")
    assert chat.groups["pastry"] == "refined_grains"


def test_a_dish_does_not_hold_itself():
    chat = Chat(country="IN").ate("dal").send("dal, onion")
    assert "dal (lentils, onion)" in chat.text
    assert Chat(country="US").ate("tacos").send("beef, chili").question == "review"


def test_what_she_ruled_out_is_not_asked():
    chat = Chat().ate("tea no sugar no milk, beans").until("extras")
    assert "ugar" not in chat.text and "Milk" not in chat.text


@pytest.mark.parametrize(
    ("meals", "category"),
    [
        (["beans"], "low"),
        (["soup (leek, potato)"], "middle"),
        (["soup (leek, potato)", "soup (leek, potato)"], "high"),
        (["beans, olive oil"], "high"),
        (["tea with milk, bread and butter", "cornflakes with milk"], "low"),
    ],
)
def test_the_oil_rule(meals, category):
    assert Chat().ate(*meals).categories["liquid_oils"] == category


@pytest.mark.parametrize(("where", "fried", "oil"), [("1", "high", "low"), ("2", "low", "high"), ("3", "low", "low")])
def test_bought_fried_food_counts_twice_and_home_frying_as_oil(where, fried, oil):
    categories = Chat().ate("fries").until("where_fried").send(where).categories
    assert (categories["white_roots_tubers"], categories["purchased_deep_fried"]) == ("high", fried)
    assert categories["liquid_oils"] == oil
