"""On which days of a window someone is asked. Each is the day of the interview, which recalls the day before."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import pairwise
from typing import Final

from study.protocol import Round, Schedule, Sending
from study.rounds.hours import DAY

Days = tuple[date, ...]

LEAST_GAP: Final[dict[Schedule, int]] = {"once": 0, "twice": 7, "three_recalls": 2}
LONGEST_SPAN: Final[dict[Schedule, int]] = {"once": 0, "twice": 14, "three_recalls": 29}
WEEKDAYS, WEEKEND_DAYS = 2, 1
_SATURDAY = 5


def draw(*names: str) -> float:
    """A pseudo-random number from 0 up to 1, always the same for the same names."""
    return int.from_bytes(hashlib.blake2b(repr(names).encode(), digest_size=6).digest()) / 2**48


def fit(schedule: Schedule, days: Iterable[date]) -> bool:
    """Whether these days can all be visits of one round."""
    ordered = sorted(days)
    if any((later - earlier).days < LEAST_GAP[schedule] for earlier, later in pairwise(ordered)):
        return False
    if ordered and (ordered[-1] - ordered[0]).days > LONGEST_SPAN[schedule]:
        return False
    weekend = sum((day - DAY).weekday() >= _SATURDAY for day in ordered)
    return schedule != "three_recalls" or (weekend <= WEEKEND_DAYS and len(ordered) - weekend <= WEEKDAYS)


def days_of(respondent_id: str, round: Round, sending: Sending, done: Days, free: Days, wanted: int) -> Days:
    spare_days = math.ceil(sending.reminders * sending.reminder_hours / 24)
    return choose(round.schedule, done, free, wanted, draw("day", round.id, respondent_id), spare_days)


def choose(schedule: Schedule, done: Days, free: Days, wanted: int, share: float, spare_days: int) -> Days:
    """Days from `free` to go with those `done`: fewer than `wanted` only if no more fit.

    `share`, from 0 up to 1, first picks the days of the week, so that each is as likely in a window of any length.
    """
    for count in range(wanted, 0, -1):
        if patterns := _patterns(schedule, done, free, count, spare_days):
            number, rest = divmod(share * len(patterns), 1)
            plans = patterns[int(number)]
            return plans[int(rest * len(plans))]
    return ()


@lru_cache(maxsize=256)
def _patterns(schedule: Schedule, done: Days, free: Days, count: int, spare_days: int) -> list[list[Days]]:
    """The plans for each set of weekdays: those that leave days to spare for reminders, or else the earliest."""
    by_weekdays: defaultdict[tuple[int, ...], list[Days]] = defaultdict(list)
    for plan in _plans(schedule, done, free, count):
        by_weekdays[tuple(sorted(day.weekday() for day in plan))].append(plan)

    def has_spare_days(plan: Days) -> bool:
        days = (*done, *plan)
        in_span = len(days) == 1 or (plan[-1] - min(days)).days + spare_days <= LONGEST_SPAN[schedule]
        return in_span and (free[-1] - plan[-1]).days >= spare_days

    return [
        [plan for plan in plans if has_spare_days(plan)] or [min(plans, key=lambda plan: plan[-1])]
        for _, plans in sorted(by_weekdays.items())
    ]


def _plans(schedule: Schedule, done: Days, free: Days, count: int) -> Iterator[Days]:
    if not count:
        yield ()
        return
    for at, day in enumerate(free):
        if fit(schedule, (*done, day)):
            later = free[at + 1 : at + 1 + LONGEST_SPAN[schedule]]
            yield from ((day, *rest) for rest in _plans(schedule, (*done, day), later, count - 1))
