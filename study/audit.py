"""The audit trail: who changed what, and who downloaded identities.

A respondent's id may be a name or a number, so it is kept only as the hash that an erasure would leave anyway.
"""

import time
import uuid
from dataclasses import replace
from datetime import datetime
from typing import Final, NamedTuple, get_args

from sqlalchemy import Connection, insert, select

from study.database import has_any
from study.paging import Page, read_page
from study.privacy.marks import Kind, mark
from study.tables import audit, erasures, respondents

COMMAND_LINE: Final = ""
_HASHED: Final = tuple(f"{kind}:" for kind in get_args(Kind))


class Entry(NamedTuple):
    """`subject` is None for someone who is no longer on the roster."""

    at: datetime
    author: str
    action: str
    subject: str | None


def record(connection: Connection, author: str, action: str, subject: str, now: datetime) -> None:
    # The id orders the entries of one instant.
    id, subject = f"{time.time_ns():x}{uuid.uuid4().hex[:12]}", subject and _stored_subject(connection, subject)
    connection.execute(insert(audit).values(id=id, at=now, author=author, action=action, subject=subject))


def read_trail(connection: Connection, number: int) -> Page:
    """A page of Entries, newest first."""
    page = read_page(connection, select(audit).order_by(audit.c.at.desc(), audit.c.id.desc()), number)
    ids = {mark("person", id): id for id in connection.scalars(select(respondents.c.id))}
    entries = [
        Entry(row.at, row.author, row.action, ids.get(row.subject) if row.subject.startswith(_HASHED) else row.subject)
        for row in page.rows
    ]
    return replace(page, rows=entries)


def _stored_subject(connection: Connection, subject: str) -> str:
    """A hash for a respondent or anyone erased, and any other subject as it is."""
    if has_any(connection, respondents, respondents.c.id == subject):
        return mark("person", subject)
    marks = [mark(kind, subject) for kind in get_args(Kind)]
    return connection.scalar(select(erasures.c.mark).where(erasures.c.mark.in_(marks)).limit(1)) or subject
