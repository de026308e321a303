"""The list of people on the roster."""

from dataclasses import replace
from typing import Final

from sqlalchemy import Connection, and_, select, true

from study.database import count_in
from study.enumerators.call_case import read_call_cases
from study.enumerators.wrong_numbers import HAS_WRONG_NUMBER
from study.monitoring.paging import Page, page_of
from study.monitoring.searching import find_people
from study.tables import calls, respondents

GROUPS: Final = {
    "": true(),
    "wrong_number": and_(
        respondents.c.id.in_(select(calls.c.respondent_id).where(calls.c.phone.is_not(None))),
        respondents.c.active,
        HAS_WRONG_NUMBER,
    ),
    "note": respondents.c.id.in_(select(calls.c.respondent_id).where(calls.c.note.is_not(None))),
}


def count_groups(connection: Connection) -> dict[str, int]:
    return {name: count_in(connection, respondents, condition) for name, condition in GROUPS.items()}


def list_people(connection: Connection, typed: str, group: str, number: int) -> Page:
    """A page of CallCases, in order of id: those found by a search, or else those of one of GROUPS."""
    ids = find_people(connection, typed) if typed else connection.scalars(select(respondents.c.id).where(GROUPS[group]))
    page = page_of(sorted(ids, key=lambda id: (len(id), id)), number)
    return replace(page, rows=read_call_cases(connection, page.rows))
