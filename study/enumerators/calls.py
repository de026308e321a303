"""An enumerator's calls, and how they change the contacts."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict
from sqlalchemy import ColumnElement, Connection, select

from study.database import insert_into
from study.rounds.case import CLOSED
from study.tables import calls, contacts, interviews, respondents

Outcome = Literal["answered", "not_reached", "refused", "wrong_number", "appointment", "note"]
UNREACHED: Final[tuple[Outcome, ...]] = ("not_reached", "wrong_number")
LONGEST_CALL = timedelta(hours=1)
# An appointment is due this long before its time.
APPOINTMENT_LEAD = timedelta(minutes=10)


class Call(BaseModel):
    """An entry in the log of calls. "answered" began an interview. Outside any round there is no `contact_id`."""

    model_config = ConfigDict(hide_input_in_errors=True)

    event: Literal["call"] = "call"
    version: Literal[1] = 1
    id: str
    respondent_id: str
    contact_id: str | None
    enumerator_id: str
    outcome: Outcome
    at: datetime
    # False for a note, and for an entry that tells how the call before it ended.
    is_counted: bool = True
    # The number that was wrong, the time of the appointment, or the note's text.
    phone: str | None = None
    agreed_at: datetime | None = None
    note: str | None = None


def is_new_call(call: Call, log: Sequence[Call]) -> bool:
    """Whether the entry is a call of its own, given the enumerator's earlier ones, oldest first."""
    if call.outcome in ("answered", "note"):
        return call.outcome == "answered"
    last = next((each for each in reversed(log) if each.outcome != "note"), None)
    if last is None or last.respondent_id != call.respondent_id or call.at > last.at + LONGEST_CALL:
        return True
    return last.outcome != "answered" and call.outcome != "appointment"


def appointment_in(log: Sequence[Call]) -> datetime | None:
    """The time that stands after a visit's entries, oldest first. A call that is missed ahead of it leaves it."""
    agreed = None
    for call in log:
        is_early = call.outcome == "not_reached" and agreed and call.at < agreed - APPOINTMENT_LEAD
        if not (is_early or call.outcome == "note"):
            agreed = call.agreed_at
    return agreed


def save_calls(connection: Connection, made: Sequence[Call]) -> None:
    """Must run after the interviews, and their effect on the contacts, are saved."""
    for call in made:
        insert = insert_into(connection, calls).values(call.model_dump(exclude={"event", "version"}))
        is_new = connection.scalar(insert.on_conflict_do_nothing().returning(calls.c.id))
        if not (is_new and call.contact_id):
            continue
        contact = contacts.update().where(contacts.c.id == call.contact_id)
        connection.execute(contact.values(calls=contacts.c.calls + int(call.is_counted)))
        if call.outcome in UNREACHED:
            is_person = interviews.c.respondent_id == call.respondent_id
            has_answered_since = select(interviews.c.id).where(is_person, interviews.c.updated_at > call.at).exists()
            waiting = contact.where(contacts.c.status.not_in(CLOSED), ~has_answered_since)
            connection.execute(waiting.values(status="not_reached", next_at=call.at))


def is_reported(respondent_id: ColumnElement[Any], *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Whether an enumerator reported a wrong number for that person, in a call that meets the conditions."""
    call = calls.c
    reports = select(call.id).where(call.outcome == "wrong_number", call.respondent_id == respondent_id, *conditions)
    return reports.correlate_except(calls).exists()


# A condition on `respondents`: the roster still gives a number that was reported as wrong for that person.
HAS_WRONG_NUMBER = is_reported(respondents.c.id, calls.c.phone == respondents.c.phone)
