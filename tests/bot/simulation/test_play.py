from collections import Counter

import pytest

from bot.simulation.days import SAMPLE_DAYS, read_days
from bot.simulation.play import play
from dialogues.wording.gsm import is_gsm
from scoring import score_grams
from tests.dialogues.chat import Chat, context_with

DAYS = read_days(SAMPLE_DAYS)
each_day = pytest.mark.parametrize("day", DAYS, ids=[day.id for day in DAYS])


def weighed(day):
    grams = Counter()
    for food in (food for meal in day.meals for food in meal.foods):
        for part in food.ingredients or [food]:
            grams[part.group] += part.grams
            grams["purchased_deep_fried"] += part.grams * (food.deep_fried == "bought")
            grams["liquid_oils"] += 10 * (food.deep_fried == "home")
    del grams["none"]
    return score_grams(grams)


@each_day
@pytest.mark.parametrize(
    ("channel", "amounts"),
    [("telegram", "cubes"), ("whatsapp", "cubes"), ("whatsapp", "brief"), ("sms", "brief"), ("sms", "cubes")],
)
def test_the_chat_gives_the_score_of_the_weighed_day(day, channel, amounts):
    assert play(day, context_with(amounts={channel: amounts}), channel).record.score == weighed(day)


@each_day
@pytest.mark.parametrize("language", ["en", "fr", "sw", "es"])
@pytest.mark.parametrize("channel", ["whatsapp", "sms"])
def test_a_careless_respondent_finishes_in_every_language(day, language, channel):
    day = day.model_copy(update={"lang": language, "id": f"{day.id}-{language}-{channel}"})
    assert play(day, context_with(), channel, careless=True).record.status == "finished"


@each_day
def test_what_she_said_gives_the_same_result_when_sent_at_once(day):
    simulated = play(day, context_with(), "sms")
    chat = Chat("sms", language=None, country=day.country).send(*simulated.said, after=0.01)
    assert chat.record.score == simulated.record.score
    assert all(is_gsm(part.text) for part in simulated.sent)
    assert simulated.sms_segments >= len(simulated.said) + len(simulated.sent)
