import pytest

from bot.simulation.child import random_day
from bot.simulation.days import SAMPLE_DAYS, read_days
from bot.simulation.play import play
from dialogues.own_questions.definition import OwnQuestion
from testkit.child import play_child
from tests.dialogues.chat import context_with

STUDY = {
    "instrument": "mesa",
    "consent": {"en": "Our own words."},
    "questions": tuple(OwnQuestion(id=kind, kind=kind, text={"en": "And?"}) for kind in ("yes_no", "number", "text")),
}


@pytest.mark.parametrize("manner", ["numbers", "words"])
@pytest.mark.parametrize("channel", ["telegram", "whatsapp", "sms", "terminal"])
def test_a_child_gets_her_items_back(channel, manner):
    for seed in range(4):
        day = random_day(seed, ("en", "fr")[seed % 2])
        assert play_child(day, context_with(), channel, manner).record.mesa.items == day.items


@pytest.mark.parametrize("channel", ["whatsapp", "sms"])
def test_both_respondents_get_through_a_study_with_texts_of_its_own(channel):
    adult = play(read_days(SAMPLE_DAYS)[0], context_with(**STUDY), channel).record
    child = play_child(random_day(0), context_with(**STUDY), channel).record
    assert (adult.instrument, child.instrument) == ("gdqs", "mesa") and adult.score and child.mesa
    assert adult.own_answers == child.own_answers == {"yes_no": None, "number": None, "text": None}
