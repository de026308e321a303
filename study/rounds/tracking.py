"""Updates contacts from events. Each is worked out anew from all that is known, so order does not matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from study.database import add_missing, insert_into
from study.events import Delivery, StudyEvent, Turn, Undelivered
from study.roster.lookup import people_at
from study.rounds.case import participation_in
from study.rounds.events import Invitation, ParticipationEvent, is_invitation
from study.rounds.reading import read_visits
from study.tables import contacts, invitations, participation_events

_FACTS = ("status", "channel", "interview_id", "reminders", "invited_at", "delivered_at", "started_at", "finished_at")


def track(connection: Connection, events: Sequence[StudyEvent]) -> None:
    """Must run after the events' interviews and receipts are saved. Everyone affected falls due for the scheduler."""
    sent = [event for event in events if isinstance(event, Invitation)]
    rows = [e.model_dump(exclude={"event", "version"}) | {"id": e.id} for e in sent]
    add_missing(connection, invitations, rows)
    if touched := {id: event.at for event in events if (id := _contact_of(event))}:
        failed = {event.interview_id for event in events if isinstance(event, Undelivered)}
        _update_contacts(connection, touched, failed)
    _save_participation(connection, events)


def _contact_of(event: StudyEvent) -> str | None:
    if isinstance(event, Turn):
        return event.record.enrolment.contact_id if event.record.enrolment else None
    if isinstance(event, Delivery | Undelivered):
        return event.interview_id if is_invitation(event.id) else None
    return event.contact_id if isinstance(event, Invitation) else None


def _update_contacts(connection: Connection, touched: dict[str, datetime], failed: set[str]) -> None:
    people = set(connection.scalars(select(contacts.c.respondent_id).where(contacts.c.id.in_(touched))))
    changes = []
    for visit in sorted(read_visits(connection, people), key=lambda visit: visit.contact.id):
        row = visit.updated_contact()
        if row.id in touched and (row != visit.contact or row.id in failed):
            row = replace(row, next_at=touched[row.id])
            changes.append({name: getattr(row, name) for name in (*_FACTS, "next_at")} | {"key": row.id})
    if changes:
        connection.execute(contacts.update().where(contacts.c.id == bindparam("key")), changes)


def _save_participation(connection: Connection, events: Sequence[StudyEvent]) -> None:
    latest: dict[tuple[str, str], datetime] = {}
    for event in sorted(_participation_in(events), key=lambda event: event.at):
        people = [person.id for person in people_at(connection, event.address)] if event.address else []
        for id in filter(None, (*people, event.respondent_id)):
            latest[id, event.kind] = event.at
    if not latest:
        return
    insert = insert_into(connection, participation_events).values(
        [{"respondent_id": id, "kind": kind, "at": at} for (id, kind), at in sorted(latest.items())]
    )
    is_later = insert.excluded.at > participation_events.c.at
    upsert = insert.on_conflict_do_update(
        index_elements=["respondent_id", "kind"], set_={"at": insert.excluded.at}, where=is_later
    )
    changed = connection.execute(upsert.returning(*participation_events.c["respondent_id", "kind"])).all()
    if wakes := [{"person": id, "next_at": latest[id, kind]} for id, kind in changed]:
        connection.execute(contacts.update().where(contacts.c.respondent_id == bindparam("person")), wakes)


def _participation_in(events: Sequence[StudyEvent]) -> Iterator[ParticipationEvent]:
    for event in events:
        if isinstance(event, ParticipationEvent):
            yield event
        elif isinstance(event, Turn) and (enrolment := event.record.enrolment):
            for kind, at in participation_in(event.record):
                yield ParticipationEvent(kind=kind, at=at, respondent_id=enrolment.respondent_id)
