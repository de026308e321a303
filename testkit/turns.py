"""The events of real interviews, for tests of SQL and the export."""

from datetime import UTC, datetime
from functools import cache

from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.simulation.days import SAMPLE_DAYS, read_days
from bot.simulation.play import play
from dialogues.engine.messages import Text
from dialogues.engine.turn import begin, step
from study.events import turn_of

NOW = datetime(2026, 3, 4, 9, tzinfo=UTC)

default_context = cache(lambda: load_context(load_settings()))


def sample_day(language):
    return next(day for day in read_days(SAMPLE_DAYS) if day.lang == language)


def sample_answers(language="en", channel="sms"):
    return play(sample_day(language), default_context(), channel).said


def turns_of(interview_id, answers, country="KE"):
    context, turns = default_context(), []
    state = begin(interview_id, channel="sms", country=country, timezone="UTC", now=NOW)
    for text in answers:
        state, replies = step(context, state, Text(text), NOW)
        turns.append(turn_of(context, state, Text(text), replies, NOW, "sms:+254712345678"))
    return turns
