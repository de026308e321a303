import pytest

from bot.support.reading import request_in
from tests.dialogues.chat import Chat

ASKED = {
    "airtime": [
        "When do I get my airtime?",
        "wen will i get the credit pls",
        "Hello, I have not received my top-up yet",
        "AIRTIME",
        "will I be paid for this?",
        "where's my money",
        "still no airtime",
    ],
    "person": [
        "I want to talk to someone",
        "Can I speak with a real person please?",
        "this makes no sense, let me talk to a human",
        "agent please",
        "please call me",
        "I have a complaint",
    ],
    None: [
        "I bought airtime and bread",
        "rice. when do I get my airtime?",
        "2, where is my airtime",
        "yes when do I get my airtime",
        "no money",
        "I had no money for lunch",
        "mandazi on credit",
        "zorblat and airtime",
        "I had tea as I went to talk to someone",
        "are you a real person?",
        "one person",
        "please",
    ],
}


def topic(text, *, may_be_answer=True, **changes):
    chat = Chat().agree()
    found = request_in(chat.context, chat.state.model_copy(update=changes), text, may_be_answer=may_be_answer)
    return found and found[0]


@pytest.mark.parametrize(("expected", "text"), [(kind, text) for kind, texts in ASKED.items() for text in texts])
def test_during_an_interview(expected, text):
    assert topic(text) == expected


def test_between_interviews_other_words_do_not_matter_but_a_food_does():
    assert topic("I answered everything last Tuesday and my airtime never showed up", may_be_answer=False) == "airtime"
    assert topic("my number changed so I must speak to someone urgently", may_be_answer=False) == "person"
    assert topic("I forgot, I bought airtime and bread", may_be_answer=False) is None


def test_a_study_question_keeps_its_answer():
    texts = ("airtime", "talk to someone", "when do I get my airtime", "I want to talk to someone")
    assert [topic(text, only_own_left=True) for text in texts] == [None, None, "airtime", "person"]
