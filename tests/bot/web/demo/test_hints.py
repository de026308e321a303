import pytest

from bot.web.demo.hints import hint_for
from tests.dialogues.chat import Chat


@pytest.mark.parametrize("language", ["en", "fr", "sw", "es"])
def test_the_examples_for_calcium_answer_its_questions(language):
    chat = Chat(language=language, instrument="calcium").send("hi", "20", "1")

    def follow_hint(question):
        assert chat.question == question
        chat.send(hint_for(chat.state).example)

    follow_hint("week_list")
    chat.send(*["0"] * 4)
    follow_hint("week_item")
    chat.send("?!x")
    follow_hint("week_days")
    follow_hint("week_portion")
    follow_hint("week_review")
    eaten = [(item.frequency, item.portion) for item in chat.until().record.calcium.items if item.mg_per_day]
    assert sorted(eaten) == [("2_days", "c"), ("3_4_days", "b"), ("3_4_days", "b")]
