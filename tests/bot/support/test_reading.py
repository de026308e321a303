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
        "I did not get the KES 50 airtime",
        "I didn't get my KES 50",
        "i havent got my 50 bob",
        "Where is my KES 50?",
        "I didn't get my 50",
        "not received ksh50",
        "my airtime has not reflected",
        "Sijapata airtime",
        "when do i get the 50 shillings airtime",
        "I did not receive my 50 shillings airtime from last time",
        "I haven't received the airtime from last month",
        "Will the airtime come on Safaricom?",
        "I did the survey last week. You promised me 100/=",
    ],
    "person": [
        "I want to talk to someone",
        "Can I speak with a real person please?",
        "this makes no sense, let me talk to a human",
        "agent please",
        "please call me",
        "I have a complaint",
        "I want to talk to someone about my child",
        "Is there a person I can talk to?",
        "can i talk to a real human",
        "talk to agent",
        "rice and beans, I want to talk to someone",
        "Please call me on 0722000000",
        "I would like to speak to the manager",
        "I want to talk to some one",
        "I need help from a person",
        "My child is sick and I need to speak with somebody urgently",
        "No, I want to talk to someone",
        "Naweza ongea na mtu?",
        "Puis-je parler à quelqu’un de l'équipe ?",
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
        "50 bob",
        "I got 50 bob worth",
        "chips for 50 bob",
        "I did not have 50 bob",
        "I didn't get paid so I did not eat",
        "I did not get lunch",
        "I didn't get 2",
        "I went to talk to the manager",
        "someone came to talk to me",
        "I don't want to talk to anyone",
        "nothing, I need to talk to someone at work",
        "I had rice and I want to talk to someone",
        "I need to talk to my husband first",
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
    assert topic("I want to talk to someone about milk", may_be_answer=False) == "person"


def test_a_study_question_keeps_its_answer():
    texts = ("airtime", "talk to someone", "when do I get my airtime", "I want to talk to someone")
    assert [topic(text, only_own_left=True) for text in texts] == [None, None, "airtime", "person"]
