import random

import pytest

from bot.providers.render import render
from dialogues.engine.messages import Tap
from dialogues.mesa.food_list import NUMBERS
from dialogues.wording.gsm import is_gsm
from scoring.mesa import MESA_FOODS
from tests.dialogues.chat import Chat


def child(channel="telegram", language="en", age="15", **options):
    return Chat(channel, language, instrument="mesa", **options).send("hi", age, "1", "1")


def ate(*meals, **options):
    return child(**options).send(*meals, *["0"] * (6 - len(meals)))


def found(chat):
    return [(food.occasion, food.food) for food in chat.until().record.mesa.foods if food.food]


def yeses(chat):
    return {item for item, answer in chat.until().record.mesa.items.items() if answer}


def test_a_day_by_numbers_takes_six_replies_and_a_read_back():
    chat = ate("1 9", "23", "12,17, 18", "0", "28 32")
    assert "Lunch: rice, beans, meat or chicken" in chat.text
    record = chat.send("1").record
    assert chat.asked == ["age", "guardian", "assent", *["occasion"] * 6, "review", None]
    assert yeses(chat) == {"breakfast_pf", "breakfast_upf", "morning_snack_mpf", "lunch_mpf", "dinner_upf"}
    assert {food.food_id for food in record.foods} == {None}
    assert (record.mesa.food_count, record.score, None in record.mesa.items.values()) == (8, None, False)


@pytest.mark.parametrize("language", ["en", "fr", "sw", "es"])
def test_each_name_on_the_list_can_be_typed(language):
    start = child(language=language)
    assert NUMBERS.keys() == MESA_FOODS.keys()
    for food, number in NUMBERS.items():
        label = start.context.voice(language, "telegram").say(f"mesa_food.{food}")
        for reply in (str(number), label, f"{number} {label}"):
            chat = Chat(language=language, instrument="mesa")
            chat.state = start.state
            foods = chat.send(reply).record.foods
            assert (reply, [each.mesa for each in foods]) == (reply, [food])


@pytest.mark.parametrize(
    ("reply", "foods"),
    [
        ("2 eggs", ["eggs"]),
        ("6 nuggets and 32", ["nuggets", "soda"]),
        ("1 7 mango", ["bread", "milk", "fruit"]),
        ("1 7 2 eggs", ["bread", "milk", "eggs"]),
        ("1.7-23", ["bread", "milk", "fruit"]),
        ("12 rice 17 beans", ["rice", "beans"]),
        ("200 ml of milk, 1/2 banana", ["milk", "fruit"]),
        ("bread at 7", ["bread"]),
        ("I had 20", ["eggs"]),
        ("fried potatoes", ["fries"]),
        ("cheese pizza", ["pizza_burger"]),
        ("coffee with milk and sugar", ["coffee_milk"]),
        ("beef stew", ["beef_poultry"]),
    ],
)
def test_numbers_and_words_need_no_question(reply, foods):
    chat = ate(reply)
    assert chat.question == "review"
    assert [food for _, food in found(chat)] == foods


@pytest.mark.parametrize(("answer", "foods"), [("yes", ["milk", "rice"]), ("no", ["milk"])])
def test_a_number_that_may_be_an_amount_is_asked_about(answer, foods):
    chat = child().send("milk 12")
    assert 'Did "12" mean rice' in chat.text
    assert [food for _, food in found(chat.send(answer))] == foods


@pytest.mark.parametrize(("answer", "item"), [("29", True), ("crisps", True), ("0", False), ("dont know", None)])
def test_an_unknown_food_is_asked_about_and_kept(answer, item):
    record = child().send("blorfo", answer).until().record
    assert record.mesa.items["breakfast_upf"] is item
    assert "blorfo" in (record.foods[0].words, record.foods[0].first_words)


@pytest.mark.parametrize(
    ("meal", "question", "answer", "item", "with_that_item"),
    [
        ("cornflakes", "additions", "yes", "breakfast_mpf", "cornflakes, banana"),
        ("omelette", "additions", "cheese", "breakfast_pf", "omelette, bread, coke"),
        ("biscuits", "probe", "2", "breakfast_upf", "biscuits, coke"),
        ("sandwich", "additions", "ham", "breakfast_upf", "sandwich, 1 7 32"),
        ("blorfo", "kind", "32", "breakfast_upf", "blorfo, 1 7 32"),
    ],
)
def test_a_detail_is_asked_only_if_it_could_change_an_item(meal, question, answer, item, with_that_item):
    assert item in yeses(child().send(meal).until(question).send(answer))
    assert ate(with_that_item).question == "review"


def test_a_whole_day_and_a_repeated_meal():
    chat = child().send("breakfast: 1, morning snack: 0, lunch: 12 17", "0", "same as lunch but no 17 and 32")
    assert [food for occasion, food in found(chat) if occasion != "dinner"] == ["bread", "rice", "beans"]
    chat = ate("0", "0", "12 17", "0", "same as lunch but no 17")
    assert found(chat) == [("lunch", "rice"), ("lunch", "beans"), ("dinner", "rice")]


def test_a_food_at_no_known_time_leaves_its_class_unknown():
    items = ate("32").send("I forgot sweets", "dont know").until().record.mesa.items
    assert (items["breakfast_upf"], items["lunch_upf"], items["lunch_mpf"]) == (True, None, False)


@pytest.mark.parametrize("slip", ["4", "1 2"])
def test_a_stray_number_at_the_read_back_adds_no_food(slip):
    assert ate("12").send(slip).foods == [("breakfast", "rice")]


def test_back_undoes_what_was_assumed_too():
    chat = child()
    before = chat.state.day
    assert chat.send("stew, fried potatoes, noodles", "back").state.day == before


def test_a_day_that_she_cannot_recall_has_no_items():
    record = child().send(*["dont know"] * 7).until().record
    assert (record.status, record.mesa) == ("incomplete", None)


@pytest.mark.parametrize("language", ["en", "fr", "sw", "es"])
def test_sms_sends_the_list_once_and_on_request(language):
    chat = child("sms", language)
    texts = [chat.text, *(chat.send(reply).text for reply in ("1", "7", "list", "12", "0", "0", "0", "1"))]
    assert [text.count("32 ") for text in texts] == [1, 0, 0, 1, 0, 0, 0, 0, 0]
    assert all(map(is_gsm, texts)) and chat.record.mesa.food_count == 3


@pytest.mark.parametrize("age", ["9", "15"])
@pytest.mark.parametrize("language", ["en", "fr", "sw", "es"])
def test_the_list_fits_one_whatsapp_message_with_its_button(language, age):
    chat = child("whatsapp", language, age)
    (part,) = render("whatsapp", chat.messages[0])
    assert part.style == "buttons"
    assert chat.send(Tap(chat.state.token, 0)).record.occasions == {"breakfast": "told"}


def test_parent_and_child_answer_together_up_to_13():
    assert "your child" in child(age="13").text and "your child" not in child(age="14").text


@pytest.mark.parametrize("seed", range(25))
def test_any_replies_leave_an_interview_that_can_be_finished(seed):
    replies = (
        *("1", "2", "0", "3", "12 17", "99", "milk 12", "noodles", "blorfo", "sandwich", "dessert", "tea", "biscuits"),
        *("back", "list", "?", "restart", "sorry, 5", "and 7", "remove 12", "I forgot 30", "same", "dont know", "💥"),
        *("lunch: 1, dinner: pizza", "change 12 to 13", "omelette, 7 7 7", "not food", "1-", "² ٣", "I forgot a stew"),
    )
    chance, chat = random.Random(seed), child(("sms", "whatsapp")[seed % 2])
    for _ in range(30):
        chat.send(chance.choice(replies), after=chance.choice((1, 10, 10)))
    record = chat.until().record
    assert record.status == "incomplete" or len(record.mesa.items) == 18


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("1 glass of 7", ["milk"]),
        ("23, 2 slices of 1", ["fruit", "bread"]),
        ("2 x 20 and 7", ["eggs", "milk"]),
        ("1 20x2", ["bread", "eggs"]),
    ],
)
def test_a_count_beside_a_number_of_the_list_is_no_food(text, foods):
    assert [food for _, food in found(ate(text))] == foods


def test_two_small_numbers_multiplied_are_asked_about():
    assert child().send("2 x 1").question == "kind"
