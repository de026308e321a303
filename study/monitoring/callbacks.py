"""The call-back list: everyone who is due for a call, by the same rule as the enumerators' own lists."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, or_, select

from study.enumerators.call_case import read_call_cases
from study.enumerators.due import Due, due_of
from study.roster.people import Respondent
from study.rounds.case import Case
from study.rounds.notes import PAUSED, read_notes
from study.rounds.plan import Plan
from study.tables import contacts, interviews, respondents

REASONS: Final = ("appointment", "planned", "invited", "started", "not_reached", "failed")

Planner = Callable[[Case, datetime], Plan]


class CallBack(NamedTuple):
    """`reason` is one of REASONS. `tries` counts the invitations, reminders and calls for this visit."""

    person: Respondent
    reason: str
    tries: int
    round: str | None = None
    due_on: date | None = None
    channel: str | None = None
    appointment: datetime | None = None
    note: str | None = None


def read_callbacks(connection: Connection, plan: Planner | None, now: datetime) -> tuple[list[CallBack], int]:
    """The list, most urgent first, and how many more were just called. Without rounds, `plan` is None."""
    is_paused = PAUSED in read_notes(connection)
    call_cases = read_call_cases(connection, _candidates(connection, now, has_rounds=plan is not None))
    found = (
        due_of(each, plan(each.case, now) if plan else None, each.case.person.enumerator_id, is_paused=is_paused)
        for each in call_cases
    )
    due = [each for each in found if each]
    listed = [(each.urgency(now), _call_back(each)) for each in due if not each.is_resting(now)]
    listed.sort(key=lambda pair: (pair[0], pair[1].due_on or date.max, pair[1].person.id))
    return [each for _, each in listed], len(due) - len(listed)


def _candidates(connection: Connection, now: datetime, *, has_rounds: bool) -> list[str]:
    """The people who may be due, so that slow planning is skipped for the rest."""
    person, contact = respondents.c, contacts.c
    query = select(person.id).where(person.active)
    if not has_rounds:
        done = select(interviews.c.id).where(interviews.c.respondent_id == person.id, interviews.c.status == "finished")
        return list(connection.scalars(query.where(~done.exists())))
    # In some time zones it is tomorrow already.
    may_be_due = or_(contact.status != "planned", contact.due_on.is_(None), contact.due_on <= now.date() + timedelta(1))
    # Only a person's next visit has a `next_at`.
    waiting = select(contact.respondent_id).where(contact.next_at.is_not(None), may_be_due)
    return list(connection.scalars(query.where(person.id.in_(waiting))))


def _call_back(due: Due) -> CallBack:
    row, notes = _progress(due), due.call_case.notes
    reason = "appointment" if due.appointment else row.reason
    return row._replace(reason=reason, appointment=due.appointment, note=notes[-1].note if notes else None)


def _progress(due: Due) -> CallBack:
    person, log = due.person, due.log
    if due.round_plan is None:
        reason = "planned" if not log else "started" if log[-1].outcome == "answered" else "not_reached"
        return CallBack(person, reason, due.calls, channel=person.channel)
    visit = due.round_plan.ahead[0]
    row, progress = visit.contact, visit.progress()
    # Someone who declined and has since come back has yet to finish.
    reason = progress if progress in REASONS else "started"
    return CallBack(person, reason, len(visit.invitations) + due.calls, row.round, row.due_on, row.channel)
