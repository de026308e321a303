"""Lists of interviews, newest first."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Final

from sqlalchemy import ColumnElement, Connection, Text, bindparam, or_, select

from study.database import count_by, count_distinct, json_text
from study.monitoring.endings import INELIGIBLE, LEFT, left_at, status_shown
from study.monitoring.people import find_people
from study.paging import Page, read_page
from study.tables import BLANK, flags, interviews, queued_foods, revisions

ANY_FLAG: Final = "any"
_NEWEST_FIRST = (interviews.c.started_at.desc(), interviews.c.id.desc())


@dataclass(frozen=True)
class Search:
    """`id` finds respondents, or begins an interview's id. `left_at` is a question, `term` a food in review."""

    id: str = ""
    left_at: str = ""
    ineligible: bool = False
    round: str = ""
    flag: str = ""
    term: str = ""
    respondent_id: str = ""


def list_interviews(connection: Connection, search: Search, number: int) -> Page:
    """The page's ids are found first, so that skipping to it reads no record."""
    found = select(interviews.c.id).where(*_conditions(connection, search))
    page = read_page(connection, found.order_by(*_NEWEST_FIRST), number)
    ids = [row.id for row in page.rows]
    raised: dict[str, dict[str, str]] = defaultdict(dict)
    their_flags = select(flags).where(flags.c.interview_id.in_(ids)).order_by(flags.c.kind)
    for id, kind, detail in connection.execute(their_flags):
        raised[id][kind] = detail
    query = (
        select(
            *interviews.c["id", "started_at", "respondent_id", "round", "channel", "enumerator_id", "gdqs"],
            status_shown(connection).label("status"),
            json_text(connection, interviews.c.record, "timezone").label("timezone"),
            *revisions.c["gdqs_low", "gdqs_high"],
        )
        .outerjoin(revisions, revisions.c.interview_id == interviews.c.id)
        .where(interviews.c.id.in_(ids))
        .order_by(*_NEWEST_FIRST)
    )
    return replace(page, rows=[{**row, "flags": raised[row["id"]]} for row in connection.execute(query).mappings()])


def count_flags(connection: Connection) -> dict[str, int]:
    return dict(count_by(connection, flags.c.kind))


def count_flagged(connection: Connection) -> int:
    return count_distinct(connection, flags.c.interview_id)


def _conditions(connection: Connection, search: Search) -> list[ColumnElement[bool]]:
    column = interviews.c
    # Blank rows are excluded by id, as comparing each status would read every row.
    conditions: list[ColumnElement[bool]] = [column.id.not_in(select(column.id).where(column.status == BLANK))]
    if search.id:
        people = find_people(connection, search.id)
        # They are written into the query, as there may be more of them than a query may have parameters.
        ids = bindparam("people", [*people, search.id], Text, expanding=True, literal_execute=True)
        begins = select(column.id).where(column.id.startswith(search.id.lower(), autoescape=True))
        conditions.append(
            or_(column.respondent_id.in_(ids), *([] if people == [search.id] else [column.id.in_(begins)]))
        )
    if search.respondent_id:
        conditions.append(column.respondent_id == search.respondent_id)
    if search.left_at:
        is_there = or_(left_at(connection) == search.left_at, column.question == search.left_at)
        is_ineligible = status_shown(connection).in_(INELIGIBLE)
        left = select(column.id).where(column.status.in_(LEFT), is_there, is_ineligible == search.ineligible)
        conditions.append(column.id.in_(left))
        conditions += [column.round == search.round] if search.round else []
    if search.flag:
        kind = [] if search.flag == ANY_FLAG else [flags.c.kind == search.flag]
        conditions.append(column.id.in_(select(flags.c.interview_id).where(*kind)))
    if search.term:
        conditions.append(column.id.in_(select(queued_foods.c.interview_id).where(queued_foods.c.term == search.term)))
    return conditions
