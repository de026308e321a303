import pytest

from dialogues.gdqs.measures import BY_CUBE
from scoring.tables import cube_ml
from tests.dialogues.chat import Chat, LongChat


@pytest.mark.parametrize(
    ("replies", "category"),
    [(["3"], "low"), (["4", "smaller"], "low"), (["4", "1"], "middle"), (["5"], "middle"), (["7", "bigger"], "high")],
)
def test_one_cube_for_the_group_and_a_follow_up_at_a_cutoff(replies, category):
    chat = LongChat().ate("apple", "banana").until("cube")
    assert "apple + banana" in chat.text and "own share" in chat.text and chat.messages[0].picture == "cubes"
    record = chat.send(*replies).record
    assert record.score.categories["other_fruits"] == category
    assert [(amount.method, amount.covers) for amount in record.amounts] == [("cubes", (1, 2))]


def smaller(channel="sms"):
    return Chat(channel).ate("cabbage, carrots, kale, beans").until("smaller")


@pytest.mark.parametrize("reply", ["a b", "AB", "A and B", "a,b", "B A"])
def test_ways_to_say_which_were_smaller(reply):
    assert smaller().send(reply).state.day.amounts == smaller().send("A B").state.day.amounts != {}


@pytest.mark.parametrize("reply", ["1", "1 2", "a z", "a lot"])
def test_a_digit_is_never_a_choice_of_amount(reply):
    chat = smaller().send(reply)
    assert (chat.question, chat.record.amounts) == ("smaller", [])
    assert chat.send(reply).question != "smaller"


@pytest.mark.parametrize("channel", ["sms", "whatsapp"])
@pytest.mark.parametrize("reply", ["1", "one", "just the one", "2 eggs", "a couple"])
def test_eggs_are_counted(channel, reply):
    assert Chat(channel).ate("eggs").until("count").send(reply).categories["eggs"] == "high"


@pytest.mark.parametrize(
    ("food", "reply", "group", "category"),
    [
        ("almonds", "10 almonds", "nuts_seeds", "middle"),
        ("almonds", "a handful", "nuts_seeds", "high"),
        ("beans", "1 plate", "legumes", "high"),
        ("beans", "half a teaspoon", "legumes", "low"),
        ("kale", "bit bigger", "dark_green_leafy_vegetables", "high"),
    ],
)
def test_everyday_measures(food, reply, group, category):
    assert Chat("sms").ate(food).until("range").send(reply).categories[group] == category


@pytest.mark.parametrize(
    ("foods", "category"), [("2 eggs", "high"), ("2 eggs, scrambled egg", "high"), ("20 g egg", "middle")]
)
def test_a_stated_amount_can_settle_a_group(foods, category):
    chat = LongChat("sms").ate(foods).until()
    assert [(amount.method, amount.category) for amount in chat.record.amounts] == [("stated", category)]


@pytest.mark.parametrize("foods", ["30 g egg", "20 g egg, scrambled egg", "200 g milk powder"])
def test_a_stated_amount_that_is_close_partial_or_a_powder_settles_nothing(foods):
    assert {"range", "count"} & set(LongChat("sms").ate(foods).until().asked)


def test_each_measure_is_close_to_its_cube():
    assert all(abs(measure.ml / cube_ml(cube) - 1) < 0.15 for cube, measure in BY_CUBE.items())
