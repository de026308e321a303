"""Messages between respondents and the staff of a study. A thread's last entry says where it stands."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, Literal

from pydantic import BaseModel
from sqlalchemy import Connection, Row, case, func, select

from study.database import add_missing, count_by
from study.paging import Page, read_page
from study.roster.lookup import holders
from study.roster.people import Respondent, find_respondent
from study.tables import inbox, undelivered

# The first two are the respondent's, and the others come from staff.
Kind = Literal["message", "attachment", "reply", "closed"]
STATUSES: Final = ("waiting", "answered", "closed")

_from_last = func.row_number().over(partition_by=inbox.c.thread, order_by=(inbox.c.at.desc(), inbox.c.id.desc()))
_status = case({"reply": "answered", "closed": "closed"}, value=inbox.c.kind, else_="waiting")
_entries = select(inbox, _status.label("status"), _from_last.label("from_last")).subquery()
_IS_LAST = _entries.c.from_last == 1


class InboxEntry(BaseModel):
    """There is no `respondent_id` for someone who is not on the roster, or on a shared phone between interviews."""

    event: Literal["inbox"] = "inbox"
    version: Literal[1] = 1
    id: str
    thread: str
    address: str
    respondent_id: str | None
    at: datetime
    kind: Kind
    author: str | None = None
    text: str = ""


def save_entries(connection: Connection, entries: Iterable[InboxEntry]) -> None:
    add_missing(connection, inbox, [each.model_dump(exclude={"event", "version"}) for each in entries])


@dataclass(frozen=True)
class Thread:
    """Each entry has a `failure` if it could not be delivered. `people` are those who may have written."""

    id: str
    entries: list[Row[*tuple[Any, ...]]]
    people: list[Respondent]

    @property
    def address(self) -> str:
        return str(self.entries[-1].address)

    @property
    def respondent_id(self) -> str | None:
        id: str | None = self.entries[-1].respondent_id
        return id

    @property
    def is_closed(self) -> bool:
        return bool(self.entries[-1].kind == "closed")


def count_threads(connection: Connection) -> Counter[str]:
    return count_by(connection, _entries.c.status, _IS_LAST)


def list_threads(connection: Connection, status: str, number: int) -> Page:
    """Each thread's last entry. Those who wait come longest waiting first, and the others newest first."""
    order = _entries.c.at if status == "waiting" else _entries.c.at.desc()
    return read_page(connection, select(_entries).where(_IS_LAST, _entries.c.status == status).order_by(order), number)


def read_thread(connection: Connection, id: str) -> Thread | None:
    # A reply goes out under its entry's id, followed by the round and the part.
    query = select(inbox, undelivered.c.reason.label("failure")).outerjoin(
        undelivered, undelivered.c.id == inbox.c.id + "-0-0"
    )
    if not (entries := list(connection.execute(query.where(inbox.c.thread == id).order_by(*inbox.c["at", "id"])))):
        return None
    last = entries[-1]
    ids = [last.respondent_id] if last.respondent_id else holders(connection, last.address)
    return Thread(id, entries, [person for each in ids if (person := find_respondent(connection, each))])
