"""Simulated answers to the calcium questionnaire, and the intake that they should give."""

from random import Random

from bot.simulation.play import SimulatedInterview, converse
from bot.simulation.week import Eaten, WeekRespondent, random_week, voice_at
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from scoring.calcium.usda import USDA_TABLE

_DAYS_COUNTED = (0, 1, 2, 3.5, 3.5, 5.5, 5.5, 7)


def true_mg(week: dict[str, Eaten]) -> float:
    """Worked out apart from the scoring code."""
    total = 0.0
    for item, eaten in week.items():
        food = USDA_TABLE.foods[item + "_added" * (eaten.added_calcium == "yes")]
        total += _DAYS_COUNTED[eaten.days] * food.grams["abcd".index(eaten.portion)] * food.mg_per_100g / 700
    return total


def play(
    context: Context, channel: Channel, language: str, seed: int, slips: float = 0
) -> tuple[SimulatedInterview, float]:
    """The interview, and how many mg its result is from the truth."""
    random = Random(seed)
    week, age = random_week(random), random.randint(5, 17)
    respondent = WeekRespondent(week, age, voice_at(age, context, language, channel), random, slips)
    played = converse(respondent, context, channel, "calcium", str(seed))
    calcium = played.record.calcium
    return played, abs(calcium.mg_per_day - true_mg(week)) if calcium else float("inf")
