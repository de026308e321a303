"""Reads the rounds from SQL: people's cases, many at a time, and counts of where the rounds stand."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime

from sqlalchemy import Connection, Executable, case, func, select

from dialogues.record import Record
from study.database import count_by
from study.enumerators.calls import is_reported
from study.monitoring.endings import INELIGIBLE, status_shown
from study.roster.people import Respondent
from study.rounds.case import Attempt, Case, Contact, InterviewOutline, Visit
from study.tables import (
    addresses,
    calls,
    contacts,
    deliveries,
    interviews,
    invitations,
    participation_events,
    respondents,
    undelivered,
)


def read_cases(connection: Connection, ids: Collection[str]) -> list[Case]:
    visits: defaultdict[str, list[Visit]] = defaultdict(list)
    for visit in read_visits(connection, ids):
        visits[visit.contact.respondent_id].append(visit)
    latest: defaultdict[str, dict[str, datetime]] = defaultdict(dict)
    for event in connection.execute(select(participation_events).where(participation_events.c.respondent_id.in_(ids))):
        latest[event.respondent_id][event.kind] = event.at
    people = connection.execute(select(respondents).where(respondents.c.id.in_(ids))).mappings()
    by_id = {
        row["id"]: Case(Respondent.of(row), row["updated_at"], tuple(visits[row["id"]]), latest[row["id"]])
        for row in people
    }
    return [by_id[id] for id in ids if id in by_id]


def read_visits(connection: Connection, ids: Collection[str]) -> list[Visit]:
    """These respondents' visits. Contacts are read first, so that any event meanwhile changes them after the read."""
    columns = [contacts.c[name] for name in Contact.__dataclass_fields__]
    query = select(*columns).where(contacts.c.respondent_id.in_(ids)).order_by(contacts.c.visit)
    rows = [Contact(*row) for row in connection.execute(query)]
    attempts: defaultdict[str, list[Attempt]] = defaultdict(list)
    for attempt in map(dict, connection.execute(_attempts(ids)).mappings()):
        attempts[attempt.pop("contact_id")].append(Attempt(**attempt))
    outlines: defaultdict[str, list[InterviewOutline]] = defaultdict(list)
    for interview in map(dict, connection.execute(_outlines(connection, ids)).mappings()):
        outlines[interview.pop("contact_id")].append(InterviewOutline(**interview))
    return [Visit(row, tuple(attempts[row.id]), tuple(outlines[row.id])) for row in rows]


def last_record(connection: Connection, respondent_id: str) -> Record | None:
    """The respondent's latest interview, which tells their language and consent."""
    query = select(interviews.c.record).where(interviews.c.respondent_id == respondent_id)
    # An interview at a wrong number may hold a stranger's consent.
    query = query.where(~is_reported(interviews.c.respondent_id, calls.c.at >= interviews.c.started_at))
    record = connection.scalar(query.order_by(interviews.c.started_at.desc()).limit(1))
    return Record.model_validate_json(record) if record else None


def _attempts(ids: Collection[str]) -> Executable:
    sent, arrived = invitations.c, deliveries.c.status.in_(("delivered", "read"))
    reported = is_reported(contacts.c.respondent_id, calls.c.contact_id == sent.contact_id, calls.c.at > sent.at)
    went_to_wrong_number = sent.channel.in_(("sms", "whatsapp")) & undelivered.c.kind.is_(None) & reported
    failure = case((went_to_wrong_number, "wrong_number"), (arrived, None), else_=undelivered.c.kind)
    return (
        select(sent.contact_id, sent.number, sent.kind, sent.channel, sent.at)
        .add_columns(failure.label("failure"), case((arrived, deliveries.c.at)).label("delivered_at"))
        .join_from(contacts, invitations, sent.contact_id == contacts.c.id)
        .outerjoin(deliveries, deliveries.c.id == sent.id)
        .outerjoin(undelivered, undelivered.c.id == sent.id)
        .where(contacts.c.respondent_id.in_(ids))
        .order_by(sent.number)
    )


def _outlines(connection: Connection, ids: Collection[str]) -> Executable:
    names = ("contact_id", "id", "channel", "recalled_day", "started_at", "updated_at", "language")
    status = case((status_shown(connection).in_(INELIGIBLE), "ineligible"), else_=interviews.c.status)
    return (
        select(*(interviews.c[name] for name in names), status.label("status"), addresses.c.address)
        .outerjoin(addresses, addresses.c.interview_id == interviews.c.id)
        .where(interviews.c.respondent_id.in_(ids))
        .order_by(interviews.c.started_at)
    )


def count_statuses(connection: Connection) -> dict[str, Counter[str]]:
    """Counts each round's contacts by status."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    keys = contacts.c.round, contacts.c.status
    for round, status, count in connection.execute(select(*keys, func.count()).group_by(*keys)):
        counts[round][status] = count
    return counts


def count_failures(connection: Connection) -> dict[str, int]:
    """Why invitations, reminders and nudges did not arrive, commonest first."""
    which = undelivered.c.id == invitations.c.id, undelivered.c.kind != "withdrawn"
    return dict(count_by(connection, undelivered.c.reason, *which).most_common())
