"""How far people have got: from the contacts of a roster, or else from the interviews alone."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, case, func, or_, select, true

from study.results import Filters, conditions
from study.tables import calls, contacts, interviews, respondents

DAYS_SHOWN: Final = 42
CONTACTS_BY: Final[dict[str, ColumnElement[Any]]] = {
    "round": contacts.c.round,
    "site": respondents.c.site,
    "language": respondents.c.language,
    "enumerator": contacts.c.enumerator_id,
    # A call-back's channel is the one that the enumerator typed on, so only the mode shows that it was a call.
    "channel": case(
        (interviews.c.mode == "enumerator", "enumerator"), else_=func.coalesce(interviews.c.channel, contacts.c.channel)
    ),
}
INTERVIEWS_BY: Final = ("language", "channel", "country", "instrument")
# The interviews that the export holds, finished or not.
_EXPORTED = conditions(Filters(unfinished=True))


class Counts(NamedTuple):
    """docs/fieldwork.md defines each count. `refused` and `failed` are parts of `invited`, and exclude `finished`."""

    planned: int = 0
    invited: int = 0
    delivered: int = 0
    started: int = 0
    finished: int = 0
    refused: int = 0
    failed: int = 0


class Daily(NamedTuple):
    day: date
    finished: int
    unfinished: int


def total_of(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*parts, strict=True)))


def rounds_begun(connection: Connection) -> list[str]:
    """The rounds that have contacts, earliest first."""
    query = select(contacts.c.round).group_by(contacts.c.round)
    return list(connection.scalars(query.order_by(func.min(contacts.c.due_on).nulls_last(), contacts.c.round)))


def count_contacts(connection: Connection, by: str, round: str) -> dict[str | None, Counts]:
    row, status, key = contacts.c, contacts.c.status, CONTACTS_BY[by].label("subgroup")
    finished = status == "finished"
    failed = or_(status.in_(("failed", "not_reached")), and_(status == "missed", row.calls > 0, _was_not_reached()))
    started = or_(finished, row.started_at.is_not(None))
    invited = or_(started, failed, row.invited_at.is_not(None), row.calls > 0)
    refused = invited & status.in_(("refused", "opted_out"))
    # Telegram and a phone call give no receipt, but any answer shows that the person was reached.
    delivered = or_(started, refused, row.delivered_at.is_not(None))
    stages = (true(), invited, delivered, started, finished, refused, failed)
    query = select(key, *map(_count, stages)).select_from(contacts).group_by(key).order_by(key.nulls_last())
    if by in ("site", "language"):
        query = query.outerjoin(respondents, respondents.c.id == row.respondent_id)
    if by == "channel":
        query = query.outerjoin(interviews, interviews.c.id == row.interview_id)
    if round:
        query = query.where(row.round == round)
    return {name: Counts(*counts) for name, *counts in connection.execute(query)}


def _was_not_reached() -> ColumnElement[bool]:
    """Whether a call was missed with no interview after it. A contact's status loses this when the round closes."""
    row, call, later = contacts.c, calls.c, interviews.alias().c
    begun_since = select(later.id).where(
        later.respondent_id == call.respondent_id, later.contact_id == call.contact_id, later.started_at > call.at
    )
    of_contact = (call.respondent_id == row.respondent_id, call.contact_id == row.id)
    return select(call.id).where(*of_contact, call.outcome == "not_reached", ~begun_since.exists()).exists()


def count_finished(connection: Connection, round: str) -> int:
    """Counts the rows of the export, which include interviews that no round planned."""
    chosen = conditions(Filters(rounds=[round] if round else ()))
    return connection.scalar(select(func.count()).select_from(interviews).where(*chosen)) or 0


def count_interviews(connection: Connection, by: str) -> dict[str | None, Counts]:
    """With no roster, whoever writes has been invited, has been reached and has started."""
    key, status = interviews.c[by], interviews.c.status
    query = select(key, func.count(), _count(status == "finished"), _count(status.in_(("declined", "stopped"))))
    rows = connection.execute(query.where(*_EXPORTED).group_by(key).order_by(key.nulls_last()))
    return {name: Counts(began, began, began, began, finished, refused) for name, began, finished, refused in rows}


def count_days(connection: Connection, round: str) -> list[Daily]:
    """Interviews by the day they began, over the last weeks in which anyone answered."""
    day, is_finished = interviews.c.recalled_day, interviews.c.status == "finished"
    query = select(day, _count(is_finished), _count(~is_finished)).where(*_EXPORTED).group_by(day)
    rows = connection.execute(query.where(interviews.c.round == round if round else true()))
    counts = {recalled + timedelta(days=1): (finished, rest) for recalled, finished, rest in rows if recalled}
    if not counts:
        return []
    last = max(counts)
    first = min(day for day in counts if (last - day).days < DAYS_SHOWN)
    days = (last - timedelta(days=back) for back in range(max((last - first).days, 6), -1, -1))
    return [Daily(day, *counts.get(day, (0, 0))) for day in days]


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))
