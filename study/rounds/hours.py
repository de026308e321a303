"""When the bot may write first to someone, in their time zone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dialogues.engine.clock import yesterday
from study.protocol import Sending

DAY = timedelta(days=1)
# Until this hour "yesterday" has not moved on, so an invitation would be for the wrong day.
DAY_BEGINS = time(4)
# Sending stops this long before the quiet hours, so that no message arrives during them.
IN_FLIGHT = timedelta(minutes=1)
# The rest of the day is left for the interview and a nudge.
SHARE_FOR_INVITATIONS = 2 / 3

Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Hours:
    sending: Sending
    timezone: str

    def today(self, now: datetime) -> date:
        """The day after the one that an interview would recall now."""
        return yesterday(now, self.timezone) + DAY

    def end_of(self, day: date) -> datetime:
        return max(self._instants(day + DAY, DAY_BEGINS))

    def spans(self, day: date) -> list[Span]:
        """The day's sending hours. Where a clock change gives a time two readings, the quieter one counts."""
        if day in self.sending.blackout:
            return []
        spans = [
            (max(self._instants(day, start)), min(self._instants(day if end else day + DAY, end or time())) - IN_FLIGHT)
            for start, end in self._clock_spans()
        ]
        return [(start, end) for start, end in spans if start < end]

    def open_until(self, now: datetime) -> datetime | None:
        """The end of the current sending hours, or None outside them."""
        return next((end for start, end in self.spans(self.today(now)) if start <= now < end), None)

    def between(self, first: datetime, last: datetime) -> Iterator[Span]:
        for day in days_from(self.today(first), self.today(last)):
            clipped = ((max(start, first), min(end, last)) for start, end in self.spans(day))
            yield from ((start, end) for start, end in clipped if start < end)

    def slot(self, day: date, share: float) -> datetime:
        """A time of that day for each share from 0 to 1, so that people are not all written to at once."""
        spans = self.spans(day)
        left = sum((end - start for start, end in spans), timedelta()) * share * SHARE_FOR_INVITATIONS
        for start, end in spans:
            if left < end - start:
                return (start + left).replace(microsecond=0)
            left -= end - start
        return self.end_of(day)

    def days_left(self, now: datetime, first: date, last: date) -> tuple[date, ...]:
        """The days from `first` to `last` on which a message can still be sent."""
        today = self.today(now)
        if not any(now < end for _, end in self.spans(today)):
            today += DAY
        return tuple(day for day in days_from(max(first, today), last) if day not in self.sending.blackout)

    def _clock_spans(self) -> list[tuple[time, time | None]]:
        """The sending hours as clock times. An end of None is midnight."""
        quiet_from, quiet_until = self.sending.quiet_from, self.sending.quiet_until
        if quiet_from == quiet_until:
            return [(DAY_BEGINS, None)]
        if quiet_from > quiet_until:
            return [(max(quiet_until, DAY_BEGINS), quiet_from)]
        before: list[tuple[time, time | None]] = [(DAY_BEGINS, quiet_from)] if quiet_from > DAY_BEGINS else []
        return [*before, (max(quiet_until, DAY_BEGINS), None)]

    def _instants(self, day: date, at: time) -> list[datetime]:
        local = datetime.combine(day, at, ZoneInfo(self.timezone))
        return [local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]


def days_from(first: date, last: date) -> Iterator[date]:
    return (first + DAY * number for number in range((last - first).days + 1))
