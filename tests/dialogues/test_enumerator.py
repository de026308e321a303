import re

import pytest

from bot.providers.render import render
from dialogues.engine.enrolment import Enrolment
from dialogues.instruments import INSTRUMENTS
from tests.dialogues.chat import Chat
from tests.dialogues.test_own_questions import QUESTIONS

PHONED = Enrolment(respondent_id="KE-0042", enumerator_id="e1")
TYPING = re.compile(r"\b(send|write|type|tap|stop|your number|envoyez|écrivez|tapez|votre numéro)\b", re.IGNORECASE)


def phoned(channel="sms", language="en", **options):
    return Chat(channel, language, enrolment=PHONED, **options)


@pytest.mark.parametrize("instrument", INSTRUMENTS)
@pytest.mark.parametrize(
    ("channel", "language", "amounts"),
    [("sms", "en", "cubes"), ("whatsapp", "fr", "brief"), ("telegram", "en", "brief")],
)
def test_each_message_names_the_respondent_and_keeps_typing_out_of_what_is_read(instrument, channel, language, amounts):
    chat = phoned(channel, language, instrument=instrument, enumerator_amounts=amounts, questions=QUESTIONS)
    foods = iter(["githeri, tea, bread", "milk, samosa, blorptu", "1 2"])
    chat.send("hi")
    for _ in range(200):
        text = chat.messages[0].text
        assert re.match(r"\[\w+ KE-0042\]\n", text)
        assert not TYPING.search(re.sub(r"\[.*?\]", "", text, flags=re.DOTALL)), text
        if not chat.state.is_live:
            break
        chat.send((chat.state.consent and next(foods, None)) or chat.plain_answer())
    assert (chat.record.status, chat.record.mode) == ("finished", "enumerator")


@pytest.mark.parametrize("channel", ["sms", "telegram"])
def test_she_uses_her_own_cubes(channel):
    chat = phoned(channel, enumerator_amounts="cubes").ate("mango").until("cube")
    assert chat.messages[0].picture is None and "cup" not in chat.text
    assert "teaspoon" not in chat.send("what").text
    assert "cube 4" in chat.send("4").text and chat.messages[0].picture is None


@pytest.mark.parametrize(
    ("reply", "group"),
    [
        ("8", "legumes"),
        ("legume", "legumes"),
        ("Hard cheese", "hard_cheese"),
        ("cruciferous", "cruciferous_vegetables"),
        ("not scored", "none"),
    ],
)
def test_an_unknown_food_goes_straight_into_a_group(reply, group):
    food = phoned().agree().send("blorptu", reply).record.foods[0]
    assert (food.words, food.group, food.basis) == ("blorptu", group, "enumerator_placed")


@pytest.mark.parametrize("reply", ["0", "30", "1 2", "deep"])
def test_a_doubtful_group_is_asked_again_without_the_long_list(reply):
    chat = phoned().agree().send("blorptu", reply)
    assert chat.question == "kind" and "Legumes" not in chat.text


@pytest.mark.parametrize("channel", ["sms", "whatsapp", "telegram"])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_groups_fit_one_message(channel, language):
    (part,) = render(channel, phoned(channel, language).agree().send("blorptu").messages[0])
    assert len(part.buttons) == 29 or "\n29 " in part.text


def test_a_fast_typist_is_taken_at_her_word():
    assert phoned().agree().send("tea", "0").send("rice", after=1).foods[-1] == ("dinner", "rice")
