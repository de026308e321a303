"""An enumerator's calls, and how they change the contacts."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, select

from study.database import insert_into
from study.rounds.case import CLOSED
from study.tables import calls, contacts, interviews

Outcome = Literal["answered", "not_reached", "refused"]


class Call(BaseModel):
    """A call that is "answered" began an interview. Outside any round there is no `contact_id`."""

    event: Literal["call"] = "call"
    version: Literal[1] = 1
    id: str
    respondent_id: str
    contact_id: str | None
    enumerator_id: str
    outcome: Outcome
    at: datetime


def save_calls(connection: Connection, made: Sequence[Call]) -> None:
    """Must run after the interviews, and their effect on the contacts, are saved."""
    for call in made:
        at = call.at.astimezone(UTC)
        insert = insert_into(connection, calls).values(call.model_dump(exclude={"event", "version"}) | {"at": at})
        is_new = connection.scalar(insert.on_conflict_do_nothing().returning(calls.c.id))
        if not (is_new and call.contact_id):
            continue
        contact = contacts.update().where(contacts.c.id == call.contact_id)
        connection.execute(contact.values(calls=contacts.c.calls + 1))
        if call.outcome == "not_reached":
            is_person = interviews.c.respondent_id == call.respondent_id
            has_answered_since = select(interviews.c.id).where(is_person, interviews.c.updated_at > at).exists()
            waiting = contact.where(contacts.c.status.not_in(CLOSED), ~has_answered_since)
            connection.execute(waiting.values(status="not_reached", next_at=at))
