"""Late foods, foods taken for one, and amounts, as people word them in each language."""

import pytest

from tests.dialogues.chat import Chat

COUNTRIES = {
    **{"en": "KE", "fr": "SN", "es": "MX", "pt": "MZ", "sw": "TZ", "ha": "NG"},
    **{"am": "ET", "ar": "EG", "hi": "IN", "bn": "BD", "id": "ID"},
}


def after(language, *meals):
    return Chat("sms", language, COUNTRIES[language]).ate(*meals)


def foods(chat, *, in_dish=False):
    """The ids of the foods that stand by themselves, or of those in dishes."""
    items = (item for item in chat.state.day.foods if (item.dish_id is not None) == in_dish)
    return [item.food.id if item.food else item.words for item in items]


@pytest.mark.parametrize(
    "reply",
    [
        "oh i forgot roasted maize in the afternoon",
        "maize in the afternoon",
        "I also had maize",
        "the roasted maize is not there",
        "the maize is missing",
    ],
)
def test_a_late_food_is_not_the_ingredient_of_that_name(reply):
    chat = after("en", "tea", "githeri").until("review").send(reply)
    assert (foods(chat)[-1], foods(chat, in_dish=True)) == ("maize", ["maize", "beans"])
    assert "Added" in chat.text


@pytest.mark.parametrize(
    ("language", "meal", "reply"),
    [
        ("en", "rice", "I don't see the banana"),
        ("fr", "riz", "la banane n'y est pas"),
        ("es", "arroz", "no aparece el plátano"),
        ("pt", "arroz", "a banana não está na lista"),
        ("sw", "wali", "ndizi mbivu haipo"),
        ("am", "ዳቦ", "ሙዝ አልተመዘገበም"),
        ("ar", "رز", "الموز مش موجود"),
        ("hi", "chawal", "kela list me nahi hai"),
        ("bn", "ভাত", "কলা লিস্টে নেই"),
        ("id", "nasi", "pisangnya belum ada"),
    ],
)
def test_a_food_missing_from_the_read_back_is_added(language, meal, reply):
    chat = after(language, meal).until("review").send(reply)
    assert (foods(chat)[1:], chat.question) == (["banana"], "when")


@pytest.mark.parametrize(
    ("language", "meal", "reply", "question"),
    [
        ("en", "rice", "the rice is not there", "repeated"),
        ("en", "rice", "I forgot brown rice", "repeated"),
        ("hi", "chawal", "kela nahi hai", "eaten"),
        ("ha", "shinkafa", "ban ga ayaba ba", "eaten"),
    ],
)
def test_she_is_asked_where_that_could_mean_two_things(language, meal, reply, question):
    chat = after(language, meal).until("review").send(reply)
    assert (foods(chat)[0], chat.question) == ("rice", question)


@pytest.mark.parametrize(
    ("language", "dish", "reply"),
    [
        ("en", "beef stew", "1, tomato is not there"),
        ("am", "ምስር ወጥ", "ዘይት፣ ቲማቲም የለም"),
        ("ar", "سلطة", "خيار، مفيش طماطم"),
        ("id", "sayur asem", "1 2, tomat ga ada"),
        ("pt", "salada", "alface, nenhum tomate"),
    ],
)
def test_a_food_that_a_dish_lacked_is_not_added(language, dish, reply):
    chat = after(language, dish).until("ingredients").send(reply)
    assert not chat.state.misses
    assert "tomato" not in foods(chat, in_dish=True)


@pytest.mark.parametrize(
    ("language", "meal", "reply"),
    [("id", "nasi", "ga ada, cuma teh"), ("id", "nasi", "ga ada selain teh"), ("ar", "رز", "مفيش غير شاي")],
)
def test_nothing_but_a_food_is_that_food(language, meal, reply):
    assert foods(after(language, meal, reply)) == ["rice", "tea"]


@pytest.mark.parametrize(
    ("language", "meal", "reply"),
    [
        ("id", "nasi, es jeruk", "eh es jeruknya ga jadi, yg bener teh"),
        ("id", "nasi, es jeruk", "es jeruk gajadi yg betul teh"),
        ("en", "rice, coke", "the coke, should be tea"),
        ("ar", "رز، بيبسي", "بلاش البيبسي، الصح شاي"),
    ],
)
def test_the_right_food_takes_the_place_of_the_wrong_one(language, meal, reply):
    chat = after(language, meal).until("review").send(reply)
    assert (foods(chat), chat.foods[-1][0]) == (["rice", "tea"], "breakfast")


@pytest.mark.parametrize(
    ("language", "meal", "reply", "alone", "inside"),
    [
        ("bn", "লাল শাক ডাল", "শাক আর ডাল আলাদা ছিল", ["dal", "amaranth_leaves"], ["lentils"]),
        ("en", "spinach dal", "they were separate", ["dal", "spinach"], ["lentils"]),
        ("en", "githeri", "the maize and beans were separate", ["maize", "beans"], []),
        ("en", "beef stew", "onion but 2 eggs on the side", ["beef_stew", "egg"], ["beef", "onion"]),
        ("ha", "shinkafa da wake", "daban daban ne", ["rice", "cowpeas"], []),
    ],
)
def test_foods_that_were_separate_leave_the_dish(language, meal, reply, alone, inside):
    chat = after(language, meal).until("ingredients").send(reply)
    assert (foods(chat), foods(chat, in_dish=True)) == (alone, inside)


def test_a_reply_may_tick_ingredients_and_set_a_food_apart():
    chat = after("hi", "khichdi aam ka achar").send("1 4, achar alag se tha")
    assert (foods(chat), foods(chat, in_dish=True)[-1], chat.question) == (["khichdi", "achar"], "ghee", "review")


def test_a_food_may_be_set_apart_at_the_read_back():
    chat = after("fr", "dal aux épinards").until("review").send("les épinards étaient à part")
    assert "spinach" in foods(chat) and "spinach" not in foods(chat, in_dish=True)


@pytest.mark.parametrize(("reply", "eaten"), [("both", 2), ("1 2", 2), ("2", 2), ("1", 1)])
def test_two_foods_with_no_comma_are_each_stored_once(reply, eaten):
    chat = Chat("sms").agree().send("carrot honey", reply)
    assert foods(chat) == ["honey", "carrot"][:eaten]


def test_oil_and_a_spice_need_no_question():
    chat = after("am", "ምስር ወጥ").send("ዘይት በርበሬ")
    assert (foods(chat, in_dish=True)[-2:], chat.question) == (["oil", "berbere"], "review")


def test_another_name_is_taken_even_if_it_needs_a_question():
    chat = Chat("sms").agree().send("blorf").until("kind").send("lemon", "1")
    assert foods(chat) == ["lemon"]


def test_another_name_for_a_listed_dish_adds_no_second_one():
    chat = Chat("sms", "fr", "SN").agree().send("thieb, bou dieune", "c'est le riz au poisson")
    assert foods(chat) == ["thieboudienne"]


def test_a_dish_holds_each_ingredient_once():
    assert foods(after("pt", "caril de feijao nhemba"), in_dish=True) == ["cowpeas"]
    assert foods(after("bn", "লাল শাক ডাল").send("শাক আর ডাল"), in_dish=True) == ["amaranth_leaves", "lentils"]
    chat = after("es", "caldo de pollo con verduras").send("zanahoria, calabacita")
    assert "zanahoria" not in [option.label for option in chat.messages[-1].options]
    assert foods(chat.send("zanahoria y repollo"), in_dish=True).count("carrot") == 1


@pytest.mark.parametrize(
    ("language", "text", "food"),
    [
        ("ar", "ولمون", "lemon"),
        ("ar", "وطماتم", "tomato"),
        ("ar", "طماطماية", "tomato"),
        ("ar", "werk far5a", "chicken"),
        ("es", "tortiyas", "tortilla"),
        ("fr", "thieb bou dieune", "thieboudienne"),
    ],
)
def test_attached_words_and_spellings_lead_to_the_food(language, text, food):
    (mention,) = Chat().context.matcher.read(text, language, COUNTRIES[language])
    assert mention.candidates[0].food.id == food


def test_a_food_is_named_back_without_her_slip_or_ending():
    chat = Chat("sms", "es", "MX").agree().send("tortiias")
    assert "tortiias" not in [option.label for option in chat.messages[-1].options]
    assert "tortiias" not in chat.send("1").until("review").send("1").text.lower()
    chat = after("bn", "ভাত").send("রাতে একটা কলাও খাইছিলাম")
    assert foods(chat) == ["rice", "banana"] and "কলাও" not in chat.text


def test_a_milky_drink_is_said_back_as_the_drink():
    assert "chai (" in after("hi", "chawal").send("sham ko chai bhi pi").text


@pytest.mark.parametrize(
    ("language", "food", "reply", "grams"),
    [
        ("ar", "جبنه قريش", "حتة قد علبة الكبريت", 29),
        ("en", "cheddar", "a small piece as big as a matchbox", 24),
        ("pt", "carne de vaca", "um pedaço do tamanho de uma caixa de fósforos", 24),
        ("hi", "paneer", "machis jitna", 29),
        ("en", "beef", "2 pieces the size of an egg", 96),
        ("fr", "boeuf", "un morceau gros comme un oeuf", 48),
        ("id", "tempe", "sebesar telur", 44),
        ("ar", "سكر", "معلقتين صغيرين", 7),
        ("en", "sugar", "2 small spoons", 7),
        ("en", "sugar", "2 level spoons", 15),
        ("pt", "carapau frito", "um peixe", 80),
        ("id", "ikan asin", "sepotong kecil", 56),
        ("ar", "خيار، طماطم", "خيارة وطماطماية", 300),
        ("en", "onion, tomato", "an onion and a tomato", 200),
        ("ar", "طماطم", "عصرة صغيرة", 0),
    ],
)
def test_an_amount_in_her_own_measure(language, food, reply, grams):
    (amount,) = after(language, food).until("range").send(reply).state.day.amounts.values()
    assert round(amount.grams) == grams


@pytest.mark.parametrize(
    ("language", "food", "reply"),
    [("en", "beef", "a piece as big as my thumb"), ("ar", "جبنه قريش", "حتة قد علبة السجاير")],
)
def test_a_size_that_we_do_not_know_is_asked_again(language, food, reply):
    assert not after(language, food).until("range").send(reply).state.day.amounts
