from datetime import timedelta

import pytest

from dialogues.engine.messages import Attachment, Edit, Text
from dialogues.engine.turn import needs_new_interview
from tests.dialogues.chat import LongChat

QUESTIONS = ["consent", "occasion", "kind", "ingredients", "review", "probe", "where_fried", "extras", "cube"]


def at(question):
    chat = LongChat().send("hi")
    if question not in ("consent", "occasion"):
        chat.send("1", "tea, bread, fries", "0", "githeri, meat", "0", "0", "blorptu")
    return chat.until(question)


def starts_anew(chat, text, after=timedelta(seconds=10)):
    return needs_new_interview(chat.context, chat.state, Text(text), chat.now + after)


@pytest.mark.parametrize("question", QUESTIONS)
def test_help_pause_language_and_stop_lose_nothing_at_any_question(question):
    chat = at(question)
    day, token = chat.state.day, chat.state.token
    assert "BACK" in chat.send("?").text
    assert chat.send("PAUSE").state.status == "paused"
    assert chat.send("ok").state.status == "open"
    assert chat.send("Language").question == "language"
    assert chat.send("2").state.language == "fr"
    assert chat.send("stop").state.status == "stopped"
    assert chat.send("1").messages == ()
    chat.send("/start")
    assert (chat.question, chat.state.day, chat.state.token) == (question, day, token)


@pytest.mark.parametrize("question", QUESTIONS[1:])
def test_restart_clears_the_day_and_back_brings_it_again(question):
    chat = at(question)
    day = chat.state.day
    assert "breakfast" in chat.send("restart").text and chat.foods == []
    if day.items:
        assert chat.send("back").state.day == day


def test_back_undoes_a_whole_interview_answer_by_answer():
    chat = LongChat().send("hi")
    days = []
    for reply in ["1", "tea, bread", "0", "githeri", "0", "0", "0", "1 2", "1", "1 2", "2", "1"]:
        days.append((chat.state.day, chat.state.token))
        chat.send(reply)
    assert chat.question == "cube"
    for before in reversed(days):
        chat.send("back")
        assert (chat.state.day, chat.state.token) == before
    assert "nothing to go back" in chat.send("back").text


@pytest.mark.parametrize("word", ["STOP", "Stop.", "cancel", "END", "quit", "unsubscribe", "Arrêt"])
def test_every_opt_out_word_holds_on_every_channel(word):
    for channel in ("sms", "whatsapp", "telegram"):
        assert LongChat(channel).agree().send(word).state.status == "stopped"


@pytest.mark.parametrize("event", [Attachment(), Edit("rice"), Text("x" * 2001), Text(", ".join(["egg"] * 51))])
def test_what_cannot_be_used_changes_nothing_and_says_why(event):
    chat = LongChat().agree()
    question = chat.text
    chat.send(event)
    assert chat.record.occasions == {}
    assert question.splitlines()[0] in chat.text and chat.text != question


def test_after_the_end_only_a_new_day_or_a_request_starts_another():
    chat = LongChat().ate("mango").until()
    assert not starts_anew(chat, "hello") and not starts_anew(chat, "thanks")
    assert starts_anew(chat, "restart") and starts_anew(chat, "/start")
    assert starts_anew(chat, "hello", timedelta(days=1))
    assert not starts_anew(chat, "STOP", timedelta(days=1))


def test_a_changed_question_does_not_take_the_old_number():
    chat = LongChat().ate("githeri")
    chat.context = LongChat(offer_ingredients=False).context
    assert "just changed" in chat.send("1").text
    assert "onion" not in chat.groups


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("pls stop texting me", "stopped"),
        ("I want to quit", "stopped"),
        ("I don't want to continue", "stopped"),
        ("can we continue later", "paused"),
        ("plus tard merci", "paused"),
    ],
)
def test_commands_with_courtesies(text, status):
    assert LongChat().agree().send(text).state.status == status


def test_separate_accents_and_unprintable_characters_change_nothing():
    assert LongChat().agree().send("arre\u0302t").state.status == "stopped"
    assert LongChat().agree().send("egg\x00\ud83d").foods == [("breakfast", "egg")]
