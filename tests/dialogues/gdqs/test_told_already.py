"""What she has told once is neither asked again nor stored twice."""

import pytest

from tests.dialogues.chat import Chat
from tests.dialogues.gdqs.test_details import parts


def words(chat):
    return [food.words for food in chat.record.foods]


def test_a_dash_after_a_dish_opens_its_contents():
    chat = Chat(country="IN").ate("thali - chapati, curd")
    assert (chat.question, parts(chat)) == ("review", ["chapati", "curd"])


def test_a_food_of_the_same_meal_is_not_added_again_as_an_ingredient():
    assert words(Chat(country="IN").ate("thali, chapati, curd").send("chapati, curd, okra")).count("chapati") == 1


def test_a_food_of_the_same_meal_is_not_offered_as_an_ingredient():
    assert "onion" not in Chat().ate("githeri, onions").text


def test_a_loose_time_leaves_the_meal_to_be_asked():
    chat = Chat().agree().send("tea", "rice. evening mango")
    assert chat.question == "occasion" and "I have mango" in chat.text
    assert chat.send("mango and beans").foods[2:] == [("dinner", "mango"), ("dinner", "beans")]


def test_saying_that_a_food_stands_twice_never_adds_it():
    chat = Chat().ate("mango", "mango").send("the mango is on there twice, I only had one")
    assert (chat.question, words(chat)) == ("remove", ["mango", "mango"])


def test_what_was_in_a_dish_can_be_told_at_the_read_back():
    chat = Chat().ate("0", "githeri").send("0", "the githeri had carrots and kale in too")
    assert (chat.question, chat.foods[-2:]) == ("review", [("lunch", "carrots"), ("lunch", "kale")])
    assert words(chat).count("githeri") == 1


def test_a_choice_is_taken_though_a_remark_follows():
    chat = Chat().ate("tea, toast").until("extras").send("2. Toast was white")
    assert chat.groups["toast"] == "refined_grains" and "milk" in chat.groups


@pytest.mark.parametrize(
    "reply", ["2 haha not yam", "2 lang", "2, we get it from the dairy", "2 its what we always buy"]
)
def test_a_remark_does_not_undo_a_number(reply):
    assert Chat().ate("milk").until_probe().send(reply).groups["milk"] == "low_fat_dairy"


@pytest.mark.parametrize(
    ("reply", "category"),
    [
        ("A obviously", "low"),
        ("just a tiny bit really, A", "low"),
        ("A big plate", "high"),
        ("like a matchbox", "middle"),
        ("2 spoons and 2 spoons", "high"),
        ("a plate, well about a spoon", "middle"),
    ],
)
def test_a_letter_or_several_measures_among_words(reply, category):
    assert Chat("sms").ate("beans").until("range").send(reply).categories["legumes"] == category


@pytest.mark.parametrize(
    ("reply", "occasion"), [("after work around 5:30", "afternoon_snack"), ("2am", "evening_snack"), ("all day", None)]
)
def test_any_answer_to_when_is_taken(reply, occasion):
    chat = Chat().ate("eggs").send("mango", reply)
    assert (chat.question, chat.foods[-1]) == ("review", (occasion, "mango"))


def test_another_name_for_a_word_adds_no_food_that_the_meal_has():
    chat = Chat().agree().send("coke, blorptu", "0", "0").choose("is a food").send("its the small bottle of coke")
    assert words(chat) == ["coke"]


def test_swahili_and_in_an_english_message_drops_nothing():
    assert words(Chat().agree().send("ugali sukuma na mayai")) == ["ugali", "sukuma", "mayai"]


def test_sugar_at_one_meal_leaves_another_meals_tea_to_be_asked():
    assert "Sugar or honey in your tea" in Chat().ate("tea", "0", "honey").until("extras").text


def test_a_choice_is_taken_though_a_question_follows():
    chat = Chat().ate("githeri").send("1 2. how many more questions?")
    assert "minutes" in chat.text and parts(chat)[2:] == ["onion", "tomato"]


def test_a_count_that_fails_is_followed_by_the_same_food():
    assert "Your eggs" in Chat().ate("eggs, okra").until("count").send("hmm").text


def test_saying_what_a_food_is_removes_nothing_and_keeps_her_numbers():
    chat = Chat(country="IN").ate("tea, roti").until("extras").send("Roti is atta. 2 and 3")
    assert words(chat) == ["tea", "roti", "milk", "sugar"]


def test_a_drink_at_noon_leaves_the_afternoon_to_be_asked():
    assert "For lunch/afternoon" in Chat().agree().send("eggs in the morning, at noon a soda").text


@pytest.mark.parametrize("reply", ["2 pieces", "a lot"])
def test_a_measure_does_not_overturn_a_comparison(reply):
    chat = Chat("sms").ate("beef, chicken").until("smaller").choose("beef").until("range")
    assert chat.send(reply).categories["red_meat"] == "middle"


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("tilapia", "one small fish", "fish_shellfish", "middle"),
        ("tilapia", "a small piece, we were 11 at the bowl", "fish_shellfish", "middle"),
        ("milk powder", "2 spoons", "high_fat_dairy", "middle"),
        ("beans", "B. Just 5 spoons", "legumes", "middle"),
        ("beans", "Its blended inside, maybe B", "legumes", "middle"),
        ("beans", "2 soup spoon", "legumes", "middle"),
        ("masala chai", "half a cup", "high_fat_dairy", "middle"),
    ],
)
def test_an_amount_that_we_suggest_is_taken(food, reply, group, category):
    assert Chat("sms").ate(food).until("range").send(reply).categories[group] == category


def test_each_cube_is_also_given_in_words_and_asking_about_one_is_no_answer():
    chat = Chat("whatsapp").ate("beans").until("range")
    assert "Cube 5 is about the size of an egg" in chat.text
    assert (chat.send("which cube?").question, chat.record.amounts) == ("range", [])


def test_a_word_in_small_talk_gets_no_menu():
    assert Chat().agree().send("eggs. biznes was slow").question == "occasion"
