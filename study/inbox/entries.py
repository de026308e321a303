"""One line of a thread in the inbox."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection

from study.database import add_missing
from study.tables import inbox

# The first two are the respondent's, and the others come from staff.
Kind = Literal["message", "attachment", "reply", "closed"]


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
