"""Numbers each finished interview once review has looked at it, and again after any change.

Numbers are given and committed under one lock, so none can appear behind one that a reader has already passed.
"""

from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from study.database import has_any
from study.feed.announcements import announce
from study.notes import add_note, put_note
from study.tables import interviews, study_notes

BATCH = 500
LAST_NUMBER = "published"

_UNPUBLISHED = (interviews.c.status == "finished") & interviews.c.published.is_(None)
_READY = _UNPUBLISHED & interviews.c.examined


def has_unpublished(connection: Connection) -> bool:
    return has_any(connection, interviews, _UNPUBLISHED)


def publish_batch(connection: Connection, now: datetime, announced_from: datetime | None) -> bool:
    """True if more may be waiting. Interviews finished since `announced_from`, if given, are queued for the webhook."""
    if not has_any(connection, interviews, _READY):
        return False
    # Numbers start from the clock at least, so that they go on rising after an older backup is restored.
    last = max(_lock_last_number(connection), int(now.timestamp() * 1e6))
    ids = list(connection.scalars(select(interviews.c.id).where(_READY).limit(BATCH).with_for_update(skip_locked=True)))
    if numbers := [{"key": id, "published": number} for number, id in enumerate(ids, last + 1)]:
        connection.execute(interviews.update().where(interviews.c.id == bindparam("key")), numbers)
        put_note(connection, LAST_NUMBER, str(last + len(ids)))
    if announced_from:
        announce(connection, ids, announced_from, now)
    return len(ids) == BATCH


def _lock_last_number(connection: Connection) -> int:
    add_note(connection, LAST_NUMBER, "0")
    last = select(study_notes.c.value).where(study_notes.c.name == LAST_NUMBER)
    return int(connection.execute(last.with_for_update()).scalar_one())
