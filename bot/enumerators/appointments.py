"""Reads the time of an appointment, such as "tomorrow 3pm", "fri 10:30", "in 2 hours" or "15h".

Each word becomes the name of its meaning, so that one grammar serves every language.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from dialogues.reading.phrases import in_order, meanings_in, words_of
from dialogues.wording.texts import WORDS_PREFIX, Wording

Reason = Literal["unread", "no_clock", "ambiguous", "past", "night", "outside", "wrong_day"]

_PREFIX = f"{WORDS_PREFIX}desk.when."
_IN_ORDER = ("weekdays", "months")
_DAYS_AHEAD = {"today": 0, "tomorrow": 1, "after_tomorrow": 2}
# An hour with no am or pm is taken to be one of these.
_CALLING_HOURS = range(6, 21)
_NIGHT = range(5)
_LONGEST = 100
_NUMBER = re.compile(r"(\d+(?:[:./-]\d+)*)")
_DURATION = re.compile(
    r"(?:(?P<hours>\d{1,3}(?:\.5)?) )?(?P<unit>hours)(?: (?P<extra>\d\d?)(?: minutes)?)?"
    r"|(?P<minutes>\d{1,3}) minutes|half_hour"
)
_CLOCK = re.compile(r"(?P<hour>\d\d?)(?:(?:[:.]| hours | )?(?P<minute>[0-5]\d))?(?: hours| minutes)?")
_DATES = tuple(
    re.compile(rf"(?<!\S){pattern}(?!\S)")
    for pattern in (
        r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)",
        r"(?P<day>\d\d?)/(?P<either>\d\d?)(?:/(?P<year>\d{4}))?",
        r"(?P<day>\d\d?) months#(?P<month>\d+)",
        r"months#(?P<month>\d+) (?P<day>\d\d?)",
    )
)


class NoAppointment(Exception):
    """`times` are the readings that were refused."""

    def __init__(self, reason: Reason, *times: datetime) -> None:
        self.reason, self.times = reason, times


def read_appointment(
    text: str, wordings: Sequence[Wording], now: datetime, fault_in: Callable[[datetime], Reason | None]
) -> datetime:
    """The one time that the text can mean, in the zone of `now`. The first of the wordings that has a word counts."""
    readings = sorted(set(_readings(list(_meanings(text, wordings)), now))) if len(text) <= _LONGEST else []
    if not readings:
        raise NoAppointment("unread")
    if not (ahead := [at for at in readings if at > now]):
        raise NoAppointment("past", readings[-1])
    faults: dict[datetime, Reason | None] = {at: "night" if at.hour in _NIGHT else fault_in(at) for at in ahead}
    possible = [at for at, fault in faults.items() if not fault]
    if len(possible) != 1:
        raise NoAppointment("ambiguous" if possible else faults[ahead[0]] or "unread", *(possible or ahead))
    return possible[0]


def _meanings(text: str, wordings: Sequence[Wording]) -> Iterator[str]:
    known = {
        words: f"{name}#{place + 1}" if name in _IN_ORDER else name
        for wording in reversed(wordings)
        for key in wording.texts
        if (name := key.removeprefix(_PREFIX)) != key
        for words, place in in_order(wording.texts[key]).items()
    }
    words = tuple(word for part in _NUMBER.split(text) for word in ([part] if _NUMBER.match(part) else words_of(part)))
    for written, meaning in meanings_in(words, known):
        if not (meaning or _NUMBER.match(written)):
            raise NoAppointment("unread")
        if meaning != "ignored":
            yield meaning or "".join(str(int(each)) if each.isdecimal() else each for each in written)


def _readings(meanings: list[str], now: datetime) -> list[datetime]:
    if "from_now" in meanings:
        return _from_now([each for each in meanings if each != "from_now"], now)
    days, rest = _days(meanings, now.date())
    if days and set(rest) <= {"am", "pm"}:
        raise NoAppointment("no_clock")
    found = [datetime.combine(day, clock, now.tzinfo) for day in days or [now.date()] for clock in _clocks(rest)]
    if days:
        return found
    # "2h" may be a time of day or a wait. "15h" is no wait that anyone means.
    return found + [at for at in _from_now(rest, now) if at - now < timedelta(hours=_CALLING_HOURS.start)]


def _from_now(meanings: list[str], now: datetime) -> list[datetime]:
    # Some languages put the unit first.
    is_reversed = len(meanings) == 2 and meanings[0] in ("hours", "minutes")
    if not (found := _DURATION.fullmatch(" ".join(meanings[::-1] if is_reversed else meanings))):
        return []
    hours = float(found["hours"] or 1) if found["unit"] else 0 if found["minutes"] else 0.5
    wait = timedelta(hours=hours, minutes=int(found["extra"] or found["minutes"] or 0))
    return [(now.astimezone(UTC) + wait).astimezone(now.tzinfo).replace(second=0, microsecond=0)]


def _days(meanings: list[str], today: date) -> tuple[list[date], list[str]]:
    """The days that may be meant, and the other meanings. Where a day is named twice, the two must agree."""
    text, named = " ".join(meanings), []
    if found := next(filter(None, (pattern.search(text) for pattern in _DATES)), None):
        named.append(set(_dates(found.groupdict(), today)))
        text = text.replace(found[0], "", 1)
    rest, weekdays = [], set()
    for word in text.split():
        if word in _DAYS_AHEAD:
            named.append({today + timedelta(_DAYS_AHEAD[word])})
        elif word.startswith("weekdays#"):
            weekdays.add(int(word[-1]))
        else:
            rest.append(word)
    if weekdays and not named:
        ahead = (min(weekdays) - today.isoweekday()) % 7
        # "Next Friday" may be this week's or the one after.
        weeks = (0,) if "next" not in rest or min(weekdays) < today.isoweekday() else (0, 1) if ahead else (1,)
        named.append({today + timedelta(ahead, weeks=each) for each in weeks})
    if not named:
        return [], rest
    if not (days := [day for day in set.intersection(*named) if weekdays <= {day.isoweekday()}]):
        raise NoAppointment("unread")
    return days, [word for word in rest if not (weekdays and word == "next")]


def _dates(parts: dict[str, str | None], today: date) -> Iterator[date]:
    """12/3 is read both ways round. With no year, a date is the nearest one."""
    day, month = int(parts["day"] or 0), int(parts.get("month") or parts["either"] or 0)
    years = [int(year)] if (year := parts.get("year")) else range(today.year - 1, today.year + 2)
    for pair in [(month, day), *([(day, month)] if parts.get("either") else [])]:
        for each in years:
            with suppress(ValueError):
                if abs((found := date(each, *pair)) - today).days <= 183:
                    yield found


def _clocks(meanings: list[str]) -> list[time]:
    if meanings == ["noon"]:
        return [time(12)]
    halves = {each for each in meanings if each in ("am", "pm")}
    found = _CLOCK.fullmatch(" ".join(each for each in meanings if each not in halves))
    if not found or len(halves) > 1 or (hour := int(found["hour"])) > (12 if "am" in halves else 23):
        return []
    if halves:
        hours = [hour % 12 + 12 * ("pm" in halves)]
    elif hour > 12 or found["hour"].startswith("0") or ("hours" in meanings and hour in _CALLING_HOURS):
        hours = [hour]
    else:
        hours = [each for each in (hour, hour + 12) if each in _CALLING_HOURS]
    return [time(each, int(found["minute"] or 0)) for each in hours]
