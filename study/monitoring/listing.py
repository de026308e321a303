"""Lists of interviews, newest first."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Final

from sqlalchemy import ColumnElement, Connection, case, func, select, union

from study.monitoring.dropouts import CONSENT, LEFT
from study.monitoring.paging import Page, read_page
from study.tables import BLANK, flags, interviews, queued_foods, respondents, revisions

ANY_FLAG: Final = "any"
_NEWEST_FIRST = (interviews.c.started_at.desc(), interviews.c.id.desc())


@dataclass(frozen=True)
class Search:
    """`id` is a respondent's id, or the start of an interview's. `left_at` is a question, `term` a food in review."""

    id: str = ""
    left_at: str = ""
    round: str = ""
    flag: str = ""
    term: str = ""


def list_interviews(connection: Connection, search: Search, number: int) -> Page:
    """The page's ids are found first, so that skipping to it reads no record."""
    page = read_page(connection, select(interviews.c.id).where(*_conditions(search)).order_by(*_NEWEST_FIRST), number)
    ids = [row.id for row in page.rows]
    raised: dict[str, dict[str, str]] = defaultdict(dict)
    for id, kind, detail in connection.execute(
        select(flags).where(flags.c.interview_id.in_(ids)).order_by(flags.c.kind)
    ):
        raised[id][kind] = detail
    query = (
        select(
            *interviews.c["id", "status", "started_at", "respondent_id", "round", "channel", "enumerator_id", "gdqs"],
            *revisions.c["gdqs_low", "gdqs_high"],
        )
        .outerjoin(revisions, revisions.c.interview_id == interviews.c.id)
        .where(interviews.c.id.in_(ids))
        .order_by(*_NEWEST_FIRST)
    )
    return replace(page, rows=[{**row, "flags": raised[row["id"]]} for row in connection.execute(query).mappings()])


def count_flags(connection: Connection) -> dict[str, int]:
    return {row[0]: row[1] for row in connection.execute(select(flags.c.kind, func.count()).group_by(flags.c.kind))}


def count_flagged(connection: Connection) -> int:
    return connection.scalar(select(func.count(flags.c.interview_id.distinct()))) or 0


def _conditions(search: Search) -> list[ColumnElement[bool]]:
    column = interviews.c
    # Blank rows are excluded by id, as comparing each status would read every row.
    conditions: list[ColumnElement[bool]] = [column.id.not_in(select(column.id).where(column.status == BLANK))]
    if search.id:
        is_respondent = select(respondents.c.id).where(respondents.c.id == search.id).exists()
        begins = select(column.id).where(~is_respondent, column.id.startswith(search.id.lower(), autoescape=True))
        conditions.append(column.id.in_(union(begins, select(column.id).where(column.respondent_id == search.id))))
    if search.left_at:
        question = case((column.status == "declined", CONSENT), else_=column.question)
        conditions += (column.status.in_(LEFT), question == search.left_at)
        conditions += [column.round == search.round] if search.round else []
    if search.flag:
        kind = [] if search.flag == ANY_FLAG else [flags.c.kind == search.flag]
        conditions.append(column.id.in_(select(flags.c.interview_id).where(*kind)))
    if search.term:
        conditions.append(column.id.in_(select(queued_foods.c.interview_id).where(queued_foods.c.term == search.term)))
    return conditions
