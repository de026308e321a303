import pytest

from tests.dialogues.chat import Chat, context_with


def food_ids(chat):
    return [item.food.id for item in chat.state.day.foods if item.food]


def at_range(food, language="en", country="KE"):
    return Chat("sms", language, country).ate(food).until("range")


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("milk", "2 spoons of milk powder", "high_fat_dairy", "middle"),
        ("milk", "1 spoon", "high_fat_dairy", "low"),
        ("tomato", "about 2 tablespoons", "other_vegetables", "middle"),
        ("tomato", "less than 2 tablespoons", "other_vegetables", "low"),
        ("tomato", "1 tablespoon", "other_vegetables", "low"),
        ("tilapia", "half a cup", "fish_shellfish", "high"),
        ("lentils", "2 teaspoons", "legumes", "middle"),
        ("tomato", "probably just B", "other_vegetables", "middle"),
    ],
)
def test_an_amount_lands_where_the_question_puts_it(food, reply, group, category):
    chat = at_range(food).send(reply)
    assert not chat.state.misses
    assert chat.categories[group] == category


@pytest.mark.parametrize("reply", ["not A", "between A and B", "A or B"])
def test_a_letter_that_other_words_qualify_is_not_picked(reply):
    chat = at_range("tomato").send(reply)
    amount = chat.state.day.amounts.get("other_vegetables")
    assert amount is None or (reply.startswith("between") and amount.level == 1)


@pytest.mark.parametrize(
    ("language", "dish", "foods"),
    [
        ("hi", "kulthi ki dal", ["dal", "horse_gram"]),
        ("hi", "मूंग दाल की खिचड़ी", ["khichdi", "mung_beans", "rice"]),
        ("bn", "katla macher jhol", ["fish_curry", "catla"]),
        ("en", "paneer korma", ["korma", "paneer"]),
        ("en", "carrot poriyal", ["poriyal", "carrot"]),
        ("en", "mushroom biryani", ["biryani", "mushroom", "rice"]),
    ],
)
def test_the_food_in_a_dishs_name_replaces_the_usual_one(language, dish, foods):
    assert food_ids(Chat("sms", language, "IN").ate(dish)) == foods


@pytest.mark.parametrize(
    ("text", "foods"),
    [
        ("7etet gebna w ba3daha borto2ana", ["cheese", "orange"]),
        ("2 ta3meya w 5yara", ["falafel", "cucumber"]),
        ("shorbet 3ads 3ashan sayma", ["lentil_soup"]),
        ("r8eef w fer5a", ["bread", "chicken"]),
        ("2eggs", ["egg"]),
    ],
)
def test_digits_spell_romanised_arabic(text, foods):
    mentions = context_with().matcher.read(text, "ar", "EG")
    assert [(m.status, m.candidates[0].food.id) for m in mentions] == [("sure", food) for food in foods]


def test_an_unknown_word_with_digits_is_kept_whole():
    assert [m.words for m in context_with().matcher.read("roz w zar3ou7a", "ar", "EG")] == ["roz", "zar3ou7a"]


@pytest.mark.parametrize(("reply", "grams"), [("3 ma3ale2", 36), ("ma3la2teen", 24), ("ma3la2a wa7da", 12)])
def test_a_digit_in_an_arabic_measure_is_no_count(reply, grams):
    chat = at_range("حمص حب", "ar", "EG").send(reply)
    assert chat.state.day.amounts["legumes"].grams == pytest.approx(grams)


@pytest.mark.parametrize("reply", ["maize and cassava", "a mix of cassava, maize", "1 and 3"])
def test_a_staple_of_two_flours_counts_in_both_groups(reply):
    chat = Chat("sms", country="CD").ate("bukari").until("probe").send(reply).until()
    assert {food.group for food in chat.record.foods} == {"refined_grains", "white_roots_tubers"}


def test_a_fried_food_named_after_its_statement_is_not_asked_again():
    chat = Chat("sms").ate("rice and tilapia").until("extras")
    number = next(option.key for option in chat.messages[-1].options if "fried" in option.label)
    assert chat.send(f"{number} tilapia").question == "where_fried"
    assert [item.words for item in chat.state.day.foods if item.frying == "deep"] == ["tilapia"]
