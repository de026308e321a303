"""The table of contacts: everyone on the roster, whether or not they answered."""

from collections import defaultdict
from collections.abc import Generator
from operator import itemgetter
from typing import NamedTuple, get_args

from sqlalchemy import ColumnElement, Connection, RowMapping, case, exists, func, select

from spreadsheets.columns import Column, Kind, column, joined, labelled, within
from study.database import json_text
from study.enumerators.calls import HAS_WRONG_NUMBER
from study.export.interviews import CHANNELS, STATUSES
from study.results import RESPONDENT, ROWS_IN_MEMORY, Filters
from study.roster.people import Respondent
from study.rounds.case import ContactStatus
from study.rounds.pilot import PILOT
from study.tables import calls, contacts, interviews, respondents


class Contact(NamedTuple):
    """Someone whom no round has planned for yet has no `visit`."""

    respondent_id: str
    respondent: Respondent | None
    visit: RowMapping | None
    wrong_number: bool
    notes: list[str]


def _stored(name: str, label: str, kind: Kind | dict[str, str] = "text", stored_as: str | None = None) -> Column:
    return column(name, label, kind, itemgetter(contacts.c[stored_as or name]))


CONTACTS = [
    column("respondent_id", "Respondent's id in the roster"),
    *within(
        "visit",
        _stored("round", "Round"),
        _stored("visit", "Visit within the round", "integer"),
        _stored("status", "Where the contact stands", labelled(get_args(ContactStatus), failed="Not delivered")),
        _stored("due_on", "Day planned for it", "date"),
        _stored("channel", "Channel last used", CHANNELS),
        _stored("enumerator", "Enumerator", stored_as="enumerator_id"),
        _stored("reminders", "Reminders sent", "integer"),
        _stored("calls", "Calls by an enumerator", "integer"),
        _stored("invited_at", "Invitation sent, in UTC", "time"),
        _stored("delivered_at", "Invitation delivered, in UTC", "time"),
        _stored("started_at", "Start of the interview, in UTC", "time"),
        _stored("finished_at", "End of the interview, in UTC", "time"),
        _stored("interview_id", "Interview id"),
        column("interview_status", "Status of the interview", STATUSES, itemgetter(interviews.c.status)),
        column("question", "Question at which it stands, if unfinished", get=itemgetter(interviews.c.question)),
        column("screened_out", "Question whose answer made the person ineligible", get=itemgetter("screened_out")),
    ),
    *within(
        "respondent",
        column("language", "Her language in the roster"),
        column("country", "Country"),
        column("age", "Age in the roster", "integer"),
        column("withdrawn", "She has been withdrawn from the roster", "yes_no", lambda person: not person.active),
    ),
    column("wrong_number", "An enumerator found the roster's number to be wrong", "yes_no"),
]
# A note may hold names, so it leaves only with the phone numbers.
NOTES = column("enumerator_notes", "Enumerators' notes on the person, oldest first", get=lambda row: joined(row.notes))


def read_contacts(connection: Connection, filters: Filters) -> Generator[Contact, None, None]:
    """A contact's day is the one that its interview recalls, or else the one planned for it."""
    day = func.coalesce(interviews.c.recalled_day, contacts.c.due_on)
    when: list[ColumnElement[bool]] = [
        *([contacts.c.round.in_(filters.rounds)] if filters.rounds else []),
        *([day >= filters.since] if filters.since else []),
        *([day <= filters.until] if filters.until else []),
    ]
    who = [] if filters.respondent_id is None else [respondents.c.id == filters.respondent_id]
    wrong = set(connection.scalars(select(respondents.c.id).where(HAS_WRONG_NUMBER, *who)))
    notes = _read_notes(connection, filters.respondent_id)
    screened_out = case((interviews.c.status != "finished", json_text(connection, interviews.c.record, "screened_out")))
    # The respondent's columns come first, so that they keep their plain names.
    planned = (
        select(*RESPONDENT, contacts, *interviews.c["status", "question"], screened_out.label("screened_out"))
        .select_from(contacts)
        .outerjoin(respondents, respondents.c.id == contacts.c.respondent_id)
        .outerjoin(interviews, interviews.c.id == contacts.c.interview_id)
        .where(*when, *who, *([] if filters.rounds else [contacts.c.round != PILOT]))
        .order_by(contacts.c.respondent_id, contacts.c.due_on, contacts.c.round, contacts.c.visit)
    )
    with connection.execute(planned.execution_options(yield_per=ROWS_IN_MEMORY)) as rows:
        for row in rows.mappings():
            id = row[contacts.c.respondent_id]
            yield Contact(id, None if row["id"] is None else Respondent.of(row), row, id in wrong, notes.get(id, []))
    if when:
        return
    is_planned = exists().where(contacts.c.respondent_id == respondents.c.id)
    others = select(*RESPONDENT).where(~is_planned, *who).order_by(respondents.c.id)
    with connection.execute(others.execution_options(yield_per=ROWS_IN_MEMORY)) as rows:
        for person in map(Respondent.of, rows.mappings()):
            yield Contact(person.id, person, None, person.id in wrong, notes.get(person.id, []))


def _read_notes(connection: Connection, respondent_id: str | None) -> dict[str, list[str]]:
    query = select(*calls.c["respondent_id", "note"]).where(calls.c.note.is_not(None)).order_by(calls.c.at)
    notes = defaultdict(list)
    for id, note in connection.execute(query.where(calls.c.respondent_id == respondent_id) if respondent_id else query):
        notes[id].append(note)
    return notes
