"""One person's plan for one round: where its contacts stand, and what is due when."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property

from study.protocol import Round, Study
from study.rounds.case import Case, Contact, ContactStatus, InterviewOutline, Visit, is_outside_ages
from study.rounds.days import Days, days_of, draw, fit
from study.rounds.hours import DAY, Hours
from study.rounds.timing import earliest_invitation, nudge_time


@dataclass(frozen=True)
class Step:
    """The next message, which goes at `at` or as soon after as the quiet hours allow."""

    visit: Visit
    at: datetime
    nudges: InterviewOutline | None = None


@dataclass(frozen=True)
class RoundPlan:
    """`lasts` is how long an interview stays open."""

    study: Study
    round: Round
    case: Case
    visits: tuple[Visit, ...]
    hours: Hours
    lasts: timedelta
    now: datetime

    @property
    def ends_at(self) -> datetime:
        return self.hours.end_of(self.round.closes)

    @property
    def is_by_phone(self) -> bool:
        return self.case.person.channel == "enumerator"

    @property
    def is_ineligible(self) -> bool:
        return is_outside_ages(self.case.person, self.study.instrument_in(self.round), self.study.ages)

    @property
    def _is_reached_by_others(self) -> bool:
        """Whether an enumerator or another system reaches the person, so that the bot never writes first."""
        return self.case.person.channel in ("enumerator", "api")

    @cached_property
    def ahead(self) -> list[Visit]:
        """The visits still to be given. An unanswered visit ends when the next is announced."""
        reached = max((v.contact.visit for v in self.visits if v.is_touched or v.progress() == "finished"), default=0)
        return [v for v in self.visits if v.contact.visit >= reached and v.progress() != "finished"]

    @cached_property
    def under_way(self) -> InterviewOutline | None:
        last = self.ahead[0].interviews[-1] if self.ahead and self.ahead[0].interviews else None
        return last if last and last.is_open and self.now < last.started_at + self.lasts else None

    def takes(self, day: date) -> bool:
        """Whether an interview begun on that day would count."""
        if self.is_ineligible:
            return False
        return self.round.opens <= day <= self.round.closes and fit(self.round.schedule, (*self._done, day))

    def open_visit(self, *, unasked: bool, any_day: bool = False) -> Visit | None:
        """The visit whose interview may begin now. With `unasked`, it needs no invitation once its day has come."""
        today = self.hours.today(self.now)
        if not (self.ahead and self.takes(today)):
            return None
        visit = self.ahead[0]
        is_due = visit.contact.status == "failed" or self._days.get(visit.contact.id, date.max) <= today
        return visit if visit.is_touched or (unasked and (is_due or any_day)) else None

    def wanted_until(self, contact_id: str, number: int) -> datetime | None:
        """Until when a queued message is still of use, or None if it is not."""
        attempts = (a for visit in self.ahead if visit.contact.id == contact_id for a in visit.attempts)
        attempt = next((attempt for attempt in attempts if attempt.number == number), None)
        if attempt is None or self._closure or self._is_reached_by_others:
            return None
        if attempt.kind == "nudge":
            return self.idle_until if self.under_way else None
        return self.ends_at if self.takes(self.hours.today(self.now)) and not self.under_way else None

    @cached_property
    def step(self) -> Step | None:
        if not self.ahead or self._closure or self._is_reached_by_others:
            return None
        visit = self.ahead[0]
        if interview := self.under_way:
            at = nudge_time(visit, interview, self.hours, self.lasts, self.now)
            return Step(visit, at, interview) if at else None
        if self._reminder_at:
            return Step(visit, self._reminder_at)
        unasked = next((visit for visit in self.ahead if visit.contact.id in self._days), None)
        if unasked is None or (visit.invitations and visit.progress() == "failed"):
            return None
        return Step(unasked, self._time_on(self._days[unasked.contact.id], self._free_from))

    def contacts(self) -> list[Contact]:
        """The contacts as they should be now. One of them holds the time at which to look again."""
        return [self._contact(visit) for visit in self.visits]

    def _contact(self, visit: Visit) -> Contact:
        row = replace(visit.updated_contact(), next_at=None)
        if row.status == "finished":
            return row
        if visit not in self.ahead:
            return replace(row, status=closing_status(row))
        if self._closure:
            return replace(row, status=closing_status(row) if self._closure == "missed" else self._closure)
        person = self.case.person
        row = replace(row, status=visit.progress(), enumerator_id=person.enumerator_id)
        if self._is_reached_by_others or not visit.is_touched:
            row = replace(row, channel=person.channel or self.study.sending.channel)
        if not visit.is_touched and not self.under_way:
            row = replace(row, due_on=self._days.get(row.id, row.due_on if row.status != "planned" else None))
        return replace(row, next_at=self.step.at if self.step else self.idle_until) if visit is self.ahead[0] else row

    @property
    def idle_until(self) -> datetime:
        """When to look again if nothing is sent."""
        return self.under_way.started_at + self.lasts if self.under_way else self.ends_at

    @cached_property
    def _closure(self) -> ContactStatus | None:
        if self.is_ineligible:
            return "ineligible"
        if not self.case.person.active or (self.now >= self.ends_at and not self.under_way):
            return "missed"
        # An opt-out counts as a refusal, which someone who is ineligible cannot make.
        return "ineligible" if self.case.is_ineligible else self.case.objection

    @cached_property
    def _done(self) -> Days:
        return tuple(visit.finished.recalled_day + DAY for visit in self.visits if visit.finished)

    @cached_property
    def _earliest(self) -> tuple[datetime, bool]:
        return earliest_invitation(self.ahead[0], self.case, self.study.sending, self.now)

    @cached_property
    def _reminder_at(self) -> datetime | None:
        earliest, is_allowed = self._earliest
        if not (is_allowed and self.ahead[0].is_touched):
            return None
        days = self.hours.days_left(earliest, self.round.opens, self.round.closes)
        day = next(filter(self.takes, days), None)
        if day is None:
            return None
        return self._first_open(earliest) if day == self.hours.today(earliest) else self._time_on(day, earliest)

    @property
    def _free_from(self) -> datetime:
        return self.now if self._is_reached_by_others else self._earliest[0]

    @cached_property
    def _days(self) -> dict[str, date]:
        """The day of each visit not yet announced, by contact id. Days that still fit are kept."""
        rows = [visit.contact for visit in self.ahead if not visit.is_touched]
        free = self.hours.days_left(self._free_from, self.round.opens, self.round.closes)
        days = tuple(row.due_on for row in rows if row.due_on)
        if len(days) < len(rows) or not self._still_fit(days, free):
            days = days_of(self.case.person.id, self.round, self.study.sending, self._done, free, len(rows))
        return {row.id: day for row, day in zip(rows, days, strict=False)}

    def _still_fit(self, days: Days, free: Days) -> bool:
        if not (days and free) or self.hours.today(self.now) < self.round.opens:
            return False
        # A message may go a day late. After a longer halt days are drawn again, or all would recall the same day.
        if days[0] < free[0] and (self._is_reached_by_others or days[0] + DAY == free[0]):
            days = (free[0], *days[1:])
        return days == tuple(sorted(days)) and set(days) <= set(free) and fit(self.round.schedule, (*self._done, *days))

    def _time_on(self, day: date, earliest: datetime) -> datetime:
        return self._first_open(max(earliest, self.hours.slot(day, draw("time", self.case.person.id))))

    def _first_open(self, earliest: datetime) -> datetime:
        return next((start for start, _ in self.hours.between(earliest, self.ends_at)), self.ends_at)


def closing_status(row: Contact) -> ContactStatus:
    """A contact that ends unfinished keeps a status that says why."""
    return row.status if row.status in ("finished", "failed", "refused", "opted_out", "ineligible") else "missed"
