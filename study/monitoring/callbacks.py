"""The call-back list: everyone who is due for a call, by the same rule as the enumerators' own lists."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, or_, select

from study.enumerators.call_case import read_call_cases
from study.enumerators.due import Due, due_of
from study.notes import PAUSED, read_notes
from study.paging import page_of
from study.roster.people import Respondent
from study.rounds.case import Case
from study.rounds.plan import Plan
from study.tables import calls, contacts, interviews, respondents

REASONS: Final = ("appointment", "planned", "invited", "started", "not_reached", "failed")
# Each person has to be planned, so a longer list is read a part at a time.
IN_A_PART: Final = 750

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


class CallBacks(NamedTuple):
    """`resting` counts those who were just called, and `parts` the parts that the whole list has."""

    listed: list[CallBack]
    resting: int
    parts: int


def read_callbacks(connection: Connection, plan: Planner | None, now: datetime, part: int = 1) -> CallBacks:
    """One part of the list, most urgent first. Without rounds, `plan` is None."""
    is_paused, ids = PAUSED in read_notes(connection), _candidates(connection, now, has_rounds=plan is not None)
    page = page_of(ids, part, IN_A_PART)
    found = (
        due_of(each, plan(each.case, now) if plan else None, each.case.person.enumerator_id, is_paused=is_paused)
        for each in read_call_cases(connection, page.rows)
    )
    due = [each for each in found if each]
    listed = [(each.urgency(now), _call_back(each)) for each in due if not each.is_resting(now)]
    listed.sort(key=lambda pair: (pair[0], pair[1].due_on or date.max, pair[1].person.id))
    return CallBacks([each for _, each in listed], len(due) - len(listed), page.count)


def _candidates(connection: Connection, now: datetime, *, has_rounds: bool) -> list[str]:
    """The people who may be due, so that slow planning is skipped for the rest. Those with appointments lead."""
    person, contact = respondents.c, contacts.c
    has_agreed = person.id.in_(select(calls.c.respondent_id).where(calls.c.agreed_at > now - timedelta(1)))
    query = select(person.id).where(person.active).order_by(has_agreed.desc())
    if not has_rounds:
        done = select(interviews.c.id).where(interviews.c.respondent_id == person.id, interviews.c.status == "finished")
        return list(connection.scalars(query.where(~done.exists()).order_by(person.id)))
    # In some time zones it is tomorrow already.
    has_come = or_(contact.due_on.is_(None), contact.due_on <= now.date() + timedelta(1))
    is_phoned = or_(person.channel == "enumerator", contact.channel == "enumerator")
    # Only a person's next visit has a `next_at`.
    may_be_due = contact.next_at.is_not(None), or_(contact.status != "planned", is_phoned & has_come)
    query = query.join(contacts, contact.respondent_id == person.id).where(*may_be_due)
    return list(dict.fromkeys(connection.scalars(query.order_by(contact.due_on.nulls_last(), person.id))))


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
