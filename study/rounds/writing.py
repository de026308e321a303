"""Finds the people whom the scheduler should look at, and writes their contacts."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from study.database import add_missing
from study.rounds.case import Contact
from study.tables import contacts, respondents


def people_due(connection: Connection, now: datetime, most: int) -> list[str]:
    query = (
        select(contacts.c.respondent_id)
        .where(contacts.c.next_at <= now)
        .where(select(respondents.c.id).where(respondents.c.id == contacts.c.respondent_id).exists())
    )
    return list(dict.fromkeys(connection.scalars(query.order_by(contacts.c.next_at).limit(most))))


def people_after(connection: Connection, id: str, changed_since: datetime | None, most: int) -> list[str]:
    """The next ids after `id`. With `changed_since`, only those of people who are new or have changed."""
    query = select(respondents.c.id).where(respondents.c.id > id)
    if changed_since:
        is_planned = select(contacts.c.id).where(contacts.c.respondent_id == respondents.c.id).exists()
        query = query.where((respondents.c.updated_at > changed_since) | ~is_planned)
    return list(connection.scalars(query.order_by(respondents.c.id).limit(most)))


def write_contacts(connection: Connection, before: Iterable[Contact], after: Iterable[Contact]) -> None:
    """Skips a row that an event has changed since it was read, as the event has made it due again."""
    old, new = {row.id: row for row in before}, {row.id: row for row in after}
    add_missing(connection, contacts, [vars(new[id]) for id in sorted(new.keys() - old.keys())])
    changes = [
        vars(new[id]) | {"key": id, "old_status": old[id].status, "old_time": old[id].next_at}
        for id in sorted(new.keys() & old.keys())
        if new[id] != old[id]
    ]
    if changes:
        same = (
            contacts.c.status == bindparam("old_status"),
            contacts.c.next_at.is_not_distinct_from(bindparam("old_time")),
        )
        connection.execute(contacts.update().where(contacts.c.id == bindparam("key"), *same), changes)
    if gone := old.keys() - new.keys():
        connection.execute(contacts.delete().where(contacts.c.id.in_(gone)))
