import pytest

from tests.dialogues.chat import LongChat


def reviewing(language="en", foods="egg, mango"):
    return LongChat(language=language).ate(foods)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("orange", ["egg", "mango", "orange"]),
        ("no, I also had an orange", ["egg", "mango", "orange"]),
        ("remove the eggs", ["mango"]),
        ("no egg", ["mango"]),
        ("I didn't have mango", ["egg"]),
        ("change egg to fish", ["mango", "fish"]),
        ("fish instead of egg", ["mango", "fish"]),
        ("I didn't eat egg, I had fish", ["mango", "fish"]),
        ("remove beans", ["egg", "mango"]),
    ],
)
def test_corrections_at_the_read_back(text, words):
    chat = reviewing().send(text).until("review")
    assert (list(chat.groups), chat.question) == (words, "review")


@pytest.mark.parametrize(
    ("text", "words"), [("j'ai oublié une orange", ["oeuf", "mangue", "orange"]), ("retirer la mangue", ["oeuf"])]
)
def test_corrections_in_french(text, words):
    assert list(reviewing("fr", "oeuf, mangue").until("cube").send(text).groups) == words


def test_a_late_correction_reopens_a_finished_interview():
    chat = reviewing().until().send("sorry I forgot an orange")
    assert (chat.record.status, chat.record.score) == ("open", None)
    assert chat.categories["citrus_fruits"] == "high"
    assert chat.send("I forgot beans", after=2 * 3600).record.status == "finished"


@pytest.mark.parametrize(
    ("language", "replies", "lunch"),
    [
        ("en", ["actually lunch was beans not rice"], ["beans"]),
        ("en", ["sorry lunch was beans", "1"], ["beans"]),
        ("en", ["sorry lunch was beans", "0"], ["rice", "beans"]),
        ("en", ["sorry, for lunch I also had beans"], ["rice", "beans"]),
        ("fr", ["pardon, à midi c'était des haricots", "1"], ["haricots"]),
    ],
)
def test_an_earlier_meal_is_put_right_by_its_name(language, replies, lunch):
    chat = LongChat(language=language).agree().send("0", "0", "rice" if language == "en" else "riz", "mango", *replies)
    assert [words for occasion, words in chat.foods if occasion == "lunch"] == lunch
    assert ("afternoon_snack", "mango") in chat.foods and "dinner" not in chat.record.occasions
