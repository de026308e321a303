import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.providers.render import render
from dialogues.engine.messages import Tap
from tests.dialogues.chat import Chat


def started(age=17, **options):
    chat = Chat(instrument="calcium", **options).send("hi", str(age), "1", "1")
    assert chat.question == "week_list"
    return chat


def picked(drinks="1", breakfast="5", **options):
    """Milk and bread, unless told otherwise."""
    return started(**options).send(drinks, breakfast, "0", "0", "0")


def answers(chat):
    return {item: (answer.frequency, answer.portion) for item, answer in chat.state.week.answers.items()}


def test_a_whole_interview_gives_calcium_a_day():
    chat = picked().send("7b", "3 2")
    assert "Milk to drink: every day, medium glass\nBread: 3-4 days, two slices" in chat.text
    assert chat.record.calcium is None
    calcium = chat.send("yes").record.calcium
    assert calcium.mg_per_day == pytest.approx(258 * 1.2 + 0.5 * 58 * 1.38)
    assert (calcium.main_sources, len(calcium.items)) == (("milk", "bread"), 45)
    assert "mg" not in chat.text


@pytest.mark.parametrize(("reply", "per_100g"), [("yes", 140), ("no", 11), ("dunno", 11)])
def test_added_calcium(reply, per_100g):
    chat = picked("5", "0").send("7b", reply, "1")
    assert chat.record.calcium.mg_per_day == pytest.approx(2.63 * per_100g)


@pytest.mark.parametrize(
    ("reply", "added"),
    [("both", ["yes", "yes"]), ("no", ["no", "no"]), ("orange", ["yes", "no"]), ("5", ["unsure"] * 2)],
)
def test_one_question_does_for_both_juices(reply, added):
    chat = picked("5 6", "0").send("7b", "1a", reply, "1")
    assert [item.added_calcium for item in chat.record.calcium.items if item.grams] == added


@pytest.mark.parametrize("channel", ["telegram", "whatsapp"])
def test_an_unclear_reply_gets_one_question_at_a_time_with_buttons_for_that_item_only(channel):
    chat = picked(channel=channel)
    assert chat.messages[0].picture == "glasses"
    for reply, buttons in (("lots", 8), ("4", 4)):
        assert len(render(channel, chat.send(reply).messages[0])[0].buttons) == buttons
    chat.send(Tap(chat.state.token, 3))
    assert answers(chat)["milk"] == ("3_4_days", "c") and chat.question == "week_item"


@pytest.mark.parametrize(("reply", "portion"), [("2 glasses", "d"), ("2", "b"), ("c", "c"), ("a glass", "b")])
def test_the_portion_alone(reply, portion):
    assert answers(picked().send("5", reply))["milk"] == ("5_6_days", portion)


@pytest.mark.parametrize(
    ("reply", "items", "moves_on"),
    [
        ("159", {"milk", "orange_juice", "yogurt"}, True),
        ("1 5 and yoghurt", {"milk", "orange_juice", "yogurt"}, True),
        ("milk and pizza", {"milk", "pizza"}, True),
        ("milk n oj", {"milk", "orange_juice"}, True),
        ("pizza", {"pizza"}, False),
        ("only 1", {"milk"}, True),
        ("milk every day", {"milk"}, False),
        ("milk 7b, soda 2a", {"milk", "soda"}, False),
        ("milk, tea", {"milk"}, False),
        ("everything except milk and soda", set(), False),
        ("no milk", set(), False),
        ("2 milks", set(), False),
        ("1-3", set(), False),
    ],
)
def test_picking_from_a_list(reply, items, moves_on):
    chat = started().send(reply)
    assert (set(answers(chat)), bool(chat.state.week.lists_done)) == (items, moves_on)


@pytest.mark.parametrize(
    ("replies", "milk"),
    [
        (["sorry, 2c"], ("2_days", "c")),
        (["sorry 2"], ("2_days", "b")),
        (["milk 1a"], ("1_day", "a")),
        (["change milk to 1a"], ("1_day", "a")),
        (["change milk", "1a"], ("1_day", "a")),
        (["back", "1a"], ("1_day", "a")),
        (["remove milk"], None),
        (["back", "0"], None),
    ],
)
def test_a_correction_is_not_taken_for_the_next_item(replies, milk):
    found = answers(picked().send("7b", *replies))
    assert (found.get("milk"), found["bread"]) == (milk, (None, None))


@pytest.mark.parametrize(
    "replies", [["I forgot pizza"], ["pizza"], ["2", "pizza"], ["2", "3", "1"], ["yes", "I forgot pizza"]]
)
def test_adding_at_the_read_back_or_just_after(replies):
    chat = picked().send("7b", "3b", *replies, "1c")
    assert chat.question == "week_review" and "Pizza: 1 day, three slices" in chat.text and "Bread" in chat.text


def test_french_articles_are_not_numbers():
    assert set(answers(started(language="fr").send("du lait, un yaourt"))) == {"milk", "yogurt"}
    assert set(answers(started(language="fr").send("un et soda"))) == {"milk", "soda"}


def test_same_repeats_the_portion_only_on_the_same_scale():
    found = answers(picked("1 3").send("2c", "same", "same"))
    assert (found["milkshake"], found["bread"]) == (("2_days", "c"), ("2_days", None))


def test_parent_and_child_are_addressed_together_up_to_13():
    assert "the child have" in started(13).text and "child" not in started(14).text


REPLIES = [
    "0",
    "1",
    "2",
    "3",
    "1 5",
    "3b",
    "b",
    "yes",
    "back",
    "restart",
    "milk",
    "remove milk",
    "sorry 2",
    "and 6",
    "x",
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(REPLIES) | st.text(max_size=8), max_size=25))
def test_any_replies_leave_a_record(replies):
    record = picked("1 5").send(*replies).record
    assert (record.calcium is not None) == (record.status == "finished")
