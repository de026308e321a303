"""Deletes a person's rows, and keeps what the rest of the erasure needs until that is done."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Engine, Table, or_, select

from study.database import Lock, add_missing, count_in, has_any, reaching_database, take_lock
from study.feed.announcements import ERASED, announce_erasure
from study.payments.budget import unlink_spent
from study.privacy.marks import Erasure, Erasures, add_erasures, read_erasures
from study.privacy.subject import Subject, find_subject, recognise
from study.quality import flag_copies
from study.tables import announcements, contacts, inbox, interviews, metadata, pending_erasures, respondents


@contextmanager
def erasing(database: Engine) -> Iterator[Connection]:
    with reaching_database(), database.begin() as connection:
        _lock(connection)
        yield connection


def _lock(connection: Connection) -> None:
    """Until this transaction ends, no event is saved, no interview reviewed and no roster imported."""
    for lock in (Lock.REVIEW, Lock.ERASURE, Lock.ROSTER):
        take_lock(connection, lock)


def rows_of(subject: Subject) -> dict[Table, ColumnElement[bool]]:
    """The condition for the subject's rows in each table that refers to a person, a contact or an interview."""
    ids = {
        "respondent_id": subject.people,
        "contact_id": subject.contacts,
        "interview_id": subject.interviews | subject.contacts,
    }
    own_ids = {respondents: subject.people, contacts: subject.contacts, interviews: subject.interviews}
    found = {}
    for table in metadata.sorted_tables:
        tests = [table.c[name].in_(values) for name, values in ids.items() if name in table.c]
        if table in own_ids:
            # These tables' other columns have no index, and would find nothing more.
            tests = [table.c.id.in_(own_ids[table]), *([] if table is respondents else tests[:1])]
        if tests:
            found[table] = or_(*tests)
    # Announcements of the erasure itself stay until the webhook's receiver has taken them.
    found[announcements] &= announcements.c.kind != ERASED
    # What an unnamed writer sent from a shared phone may be this person's.
    found[inbox] |= inbox.c.respondent_id.is_(None) & inbox.c.address.in_(subject.own | subject.former | subject.shared)
    return found


def count_rows(connection: Connection, subject: Subject) -> dict[str, int]:
    counts = {table.name: count_in(connection, table, condition) for table, condition in rows_of(subject).items()}
    return {name: count for name, count in counts.items() if count}


def delete_rows(connection: Connection, subject: Subject) -> None:
    # Another interview's copy flag may name an erased interview by its id.
    flag_copies(connection, sorted(subject.interviews), [])
    announce_erasure(connection, subject.interviews)
    unlink_spent(connection, subject.people)
    for table, condition in rows_of(subject).items():
        connection.execute(table.delete().where(condition))


def delete_recognised(connection: Connection, erased: Erasures) -> None:
    if not erased:
        return
    for subject in recognise(connection, erased):
        delete_rows(connection, subject)
    for row in connection.execute(select(*inbox.c["id", "address", "at"])).all():
        if any(erased.covers(kind, row.address, row.at) for kind in ("address", "former")):
            connection.execute(inbox.delete().where(inbox.c.id == row.id))


def begin_erasure(connection: Connection, id: str, subject: Subject, now: datetime) -> Erasure:
    """Once this commits, the subject's events are dropped, and any running bot will complete the erasure."""
    erasure = Erasure(id=id, at=now, marks=subject.marks)
    add_erasures(connection, [erasure])
    add_missing(connection, pending_erasures, [{"id": erasure.id, "subject": subject.model_dump_json()}])
    delete_rows(connection, subject)
    return erasure


def erase_at(connection: Connection, id: str, address: str, respondent_id: str | None, now: datetime) -> Erasure:
    """Erases the sender at an address, at their own request. Needs a transaction to itself."""
    _lock(connection)
    return begin_erasure(connection, id, find_subject(connection, respondent_id, address), now)


def adopt(connection: Connection, listed: Sequence[Erasure]) -> None:
    """Carries out erasures that were made in another database, or in a later state of this one."""
    known = {erasure.id for erasure in read_erasures(connection)}
    add_erasures(connection, listed)
    if new := {erasure.id for erasure in listed} - known:
        delete_recognised(connection, Erasures(each for each in read_erasures(connection) if each.id in new))
        anywhere = Subject(is_anywhere=True).model_dump_json()
        add_missing(connection, pending_erasures, [{"id": min(new), "subject": anywhere}])


def read_pending(connection: Connection) -> dict[str, Subject]:
    return {id: Subject.model_validate_json(subject) for id, subject in connection.execute(select(pending_erasures))}


def end_erasure(connection: Connection, id: str, subject: Subject) -> None:
    """Deletes any contact that the scheduler wrote meanwhile, unless the id is on the roster again."""
    if not has_any(connection, respondents, respondents.c.id.in_(subject.people)):
        delete_rows(connection, subject)
    connection.execute(pending_erasures.delete().where(pending_erasures.c.id == id))
