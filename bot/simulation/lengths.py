"""How many messages an interview takes, from a simulation with the study's own wording and questions."""

from dataclasses import dataclass
from statistics import mean

from bot.simulation.child import random_day
from bot.simulation.days import SAMPLE_DAYS, read_days
from bot.simulation.play import SimulatedInterview, play, play_child, play_first_choices, play_week
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.wording.gsm import segments

SIMULATIONS = 6
_AGE = 15


@dataclass(frozen=True)
class Length:
    """Means per interview. The `billed` figures count SMS segments, or messages on other channels."""

    sent: float
    billed_sent: float
    billed_received: float


def interview_length(context: Context, instrument: str, channel: Channel) -> Length:
    played = _simulations(context, instrument, channel)
    return Length(
        mean(len(each.sent) for each in played),
        mean(sum(billed(channel, part.text) for part in each.sent) for each in played),
        mean(sum(billed(channel, text) for text in each.said) for each in played),
    )


def billed(channel: Channel, text: str) -> int:
    return segments(text) if channel == "sms" else 1


def _simulations(context: Context, instrument: str, channel: Channel) -> list[SimulatedInterview]:
    """The simulated respondents speak English and French."""
    languages = [code for code in context.options.languages if code in ("en", "fr")] or ["en"]
    if instrument == "gdqs":
        return [play(day, context, channel) for day in read_days(SAMPLE_DAYS) if day.lang in languages]
    seeds = [(seed, languages[seed % len(languages)]) for seed in range(SIMULATIONS)]
    if instrument == "mesa":
        return [play_child(random_day(seed, language), context, channel) for seed, language in seeds]
    if instrument != "calcium":
        return [play_first_choices(instrument, language, context, channel) for language in languages]
    return [play_week(seed, _AGE, language, context, channel) for seed, language in seeds]
