"""Keeps someone who was erased from coming back in a late event or an old roster."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from sqlalchemy import Connection

from dialogues.engine.state import State
from dialogues.record import Record
from study.database import Lock, has_any, take_lock
from study.events import StudyEvent, Turn
from study.privacy.marks import Erasures, Kind, mark, read_erasures
from study.roster.people import Respondent
from study.tables import erasures

Clue = tuple[Kind, str | None, datetime]

# A receipt for an invitation has the contact's id in place of an interview's.
_FIELDS: tuple[tuple[Kind, str], ...] = (
    ("interview", "interview_id"),
    ("contact", "interview_id"),
    ("contact", "contact_id"),
    ("person", "respondent_id"),
    ("address", "address"),
)


def without_erased(connection: Connection, events: list[StudyEvent]) -> list[StudyEvent]:
    """Drops erased people's events. Must come first in its transaction, as it locks erasures out."""
    take_lock(connection, Lock.ERASURE, shared=True)
    if not has_any(connection, erasures):
        return events
    marks = {mark(kind, value) for event in events for kind, value, _ in _clues(event) if value}
    erased = Erasures(read_erasures(connection, marks))
    return [event for event in events if not any(erased.covers(*clue) for clue in _clues(event))]


def erased_among(connection: Connection, people: Iterable[Respondent], now: datetime) -> list[str]:
    """The ids of those whose id or number was erased, and who have not opted back in."""
    erased = Erasures(each for each in read_erasures(connection) if each.holds)
    return [p.id for p in people if erased.covers("person", p.id, now) or erased.covers("address", p.phone, now)]


def clues_in(interview: Record | State, address: str | None) -> Iterator[Clue]:
    """What shows whose interview this is. The address counts only for someone who is not on the roster."""
    yield "interview", interview.id, interview.started_at
    if interview.enrolment:
        yield "person", interview.enrolment.respondent_id, interview.started_at
    else:
        yield "address", address, interview.started_at


def _clues(event: StudyEvent) -> Iterable[Clue]:
    if isinstance(event, Turn):
        return clues_in(event.record, event.address)
    return [(kind, getattr(event, name, None), event.at) for kind, name in _FIELDS]
