"""The webhook's queue. A row names an interview and holds none of its answers."""

import hashlib
import json
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from typing import Final, Literal

from sqlalchemy import ColumnElement, Connection, func, select

from study.database import add_missing, has_any
from study.tables import announcements, interviews, revisions

Kind = Literal["interview.finished", "interview.changed", "interview.erased"]
ERASED: Final = "interview.erased"

# The pause after each failed attempt. Together they span about three days, and so a weekend.
PAUSES: Final = tuple(timedelta(minutes=minutes) for minutes in (0.1, 1, 5, 30, 120, 300, 600, 840, 1200, 1440))
# The fields whose change is announced. A "thank you" after the end changes the record, but none of these.
_ANNOUNCED_FIELDS = ("foods", "amounts", "score", "calcium", "mesa", "own_answers")


@dataclass(frozen=True)
class Announcement:
    id: str
    interview_id: str
    kind: Kind
    at: datetime
    attempts: int
    reason: str | None


def announce(connection: Connection, ids: Collection[str], since: datetime, now: datetime) -> None:
    earlier = select(announcements).where(announcements.c.interview_id.in_(ids)).order_by(announcements.c.at)
    announced = {row.interview_id: row.digest for row in connection.execute(earlier)}
    records = select(interviews.c.id, func.coalesce(revisions.c.record, interviews.c.record)).outerjoin(
        revisions, revisions.c.interview_id == interviews.c.id
    )
    is_wanted = interviews.c.id.in_(announced) | (interviews.c.updated_at >= since)
    start = {"at": now, "next_at": now, "status": "waiting", "attempts": 0}
    rows = []
    for id, record in connection.execute(records.where(interviews.c.id.in_(ids), is_wanted)):
        if (digest := _digest(record)) != announced.get(id):
            kind, suffix = (
                ("interview.changed", f"_{uuid.uuid4().hex[:12]}") if id in announced else ("interview.finished", "")
            )
            rows.append({"id": f"msg_{id}{suffix}", "interview_id": id, "kind": kind, "digest": digest, **start})
    add_missing(connection, announcements, rows)


def announce_erasure(connection: Connection, ids: Collection[str]) -> None:
    """Queues the erasure of each finished interview, announced or not, unless the webhook has never been used."""
    if not has_any(connection, announcements):
        return
    finished = select(*interviews.c["id", "updated_at"]).where(
        interviews.c.id.in_(ids), interviews.c.status == "finished"
    )
    start = {"kind": ERASED, "digest": "", "at": datetime.now(UTC), "status": "waiting", "attempts": 0}
    # Any past time makes the announcement due at once.
    rows = [
        {"id": f"msg_{id}_erased", "interview_id": id, "next_at": at, **start}
        for id, at in connection.execute(finished)
    ]
    add_missing(connection, announcements, rows)


def read_due(connection: Connection, now: datetime, most: int) -> list[Announcement]:
    return _read(connection, most, announcements.c.status == "waiting", announcements.c.next_at <= now)


def read_failing(connection: Connection, *, waiting: bool) -> list[Announcement]:
    """Announcements that have failed: with `waiting` those still being tried, otherwise those given up."""
    status = announcements.c.status == ("waiting" if waiting else "failed")
    return _read(connection, None, status, announcements.c.attempts > 0)


def note_attempt(connection: Connection, announcement: Announcement, failure: str | None, now: datetime) -> None:
    if failure is None and announcement.kind == ERASED:
        drop(connection, announcement)
        return
    attempts = announcement.attempts + 1
    status = "sent" if failure is None else "failed" if attempts > len(PAUSES) else "waiting"
    next_at = now + PAUSES[attempts - 1] if status == "waiting" else now
    change = announcements.update().where(announcements.c.id == announcement.id)
    connection.execute(change.values(status=status, attempts=attempts, next_at=next_at, reason=failure))


def drop(connection: Connection, announcement: Announcement) -> None:
    connection.execute(announcements.delete().where(announcements.c.id == announcement.id))


def send_again(connection: Connection, ids: Sequence[str], now: datetime) -> None:
    for id in ids:
        change = announcements.update().where(announcements.c.id == id)
        connection.execute(change.values(status="waiting", attempts=0, next_at=now))


def _read(connection: Connection, most: int | None, *where: ColumnElement[bool]) -> list[Announcement]:
    query = select(*(announcements.c[each.name] for each in fields(Announcement))).where(*where)
    return [Announcement(*row) for row in connection.execute(query.order_by(announcements.c.next_at).limit(most))]


def _digest(stored: str) -> str:
    record = json.loads(stored)
    return hashlib.sha256(json.dumps([record.get(name) for name in _ANNOUNCED_FIELDS]).encode()).hexdigest()[:32]
