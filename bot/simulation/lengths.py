"""How many messages an interview takes, from a simulation with the study's own wording and questions."""

from dataclasses import dataclass
from random import Random
from statistics import mean

from bot.simulation.child import Child, random_day
from bot.simulation.days import SAMPLE_DAYS, read_days, translated
from bot.simulation.opening import SimulatedPerson
from bot.simulation.play import SimulatedInterview, converse, play
from bot.simulation.week import WeekRespondent, random_week, voice_at
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from dialogues.wording.gsm import segments

_SEEDS = range(6)
_AGE = 15


@dataclass(frozen=True)
class Length:
    """Means per interview. The `billed` figures count SMS segments, or messages on other channels."""

    sent: float
    billed_sent: float
    billed_received: float


def interview_length(context: Context, instrument: str, channel: Channel, language: str | None) -> Length:
    """With no language, over all that the study offers. A script other than Latin costs more by SMS."""
    languages = [language] if language else context.options.languages
    played = [each for code in languages for each in _simulations(context, instrument, channel, code)]
    return Length(
        mean(len(each.sent) for each in played),
        mean(sum(billed(channel, part.text) for part in each.sent) for each in played),
        mean(sum(billed(channel, text) for text in each.said) for each in played),
    )


def billed(channel: Channel, text: str) -> int:
    return segments(text) if channel == "sms" else 1


def _simulations(context: Context, instrument: str, channel: Channel, language: str) -> list[SimulatedInterview]:
    if instrument == "gdqs":
        return [play(translated(day, language, context), context, channel) for day in read_days(SAMPLE_DAYS)]
    if instrument == "mesa":
        people: list[SimulatedPerson] = [Child(random_day(seed, language), context, channel) for seed in _SEEDS]
    elif instrument == "calcium":
        voice = voice_at(_AGE, context, language, channel)
        people = [WeekRespondent(random_week(random), _AGE, voice, random) for random in map(Random, _SEEDS)]
    else:
        people = [SimulatedPerson(context.voice(language, channel, (instrument,)))]
    return [converse(person, context, channel, instrument, str(number)) for number, person in enumerate(people)]
