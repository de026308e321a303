"""How far people have got: from the contacts of a roster, or else from the interviews alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, case, func, or_, select, true, tuple_

from study.database import count_by, count_in, json_text
from study.enumerators.calls import UNREACHED
from study.monitoring.endings import INELIGIBLE, LEFT, UNDER_WAY, left_at, status_shown
from study.results import Filters, conditions
from study.roster.people import GROUPINGS
from study.rounds.pilot import PILOT
from study.tables import calls, contacts, interviews, respondents

DAYS_SHOWN: Final = 42
CONTACTS_BY: Final[dict[str, ColumnElement[Any]]] = {
    "round": contacts.c.round,
    "country": respondents.c.country,
    "site": respondents.c.site,
    "language": respondents.c.language,
    "enumerator": contacts.c.enumerator_id,
    # A call-back's channel is the one that the enumerator typed on, so only the mode shows that it was a call.
    "channel": case(
        (interviews.c.mode == "enumerator", "enumerator"), else_=func.coalesce(interviews.c.channel, contacts.c.channel)
    ),
}
# Before the heading of one of the roster's own columns, where it names a way to split the counts.
COLUMN: Final = "column."
ANONYMOUS: Final = ("round", "country", "site", "language", "channel", f"{COLUMN}arm", f"{COLUMN}stratum")
MOST_GROUPS: Final = 30
_SAMPLE: Final = 2000
INTERVIEWS_BY: Final = ("language", "channel", "country", "instrument")


class Counts(NamedTuple):
    """docs/fieldwork.md defines each count. `refused` and `failed` are parts of `invited`, and exclude `finished`."""

    planned: int = 0
    invited: int = 0
    delivered: int = 0
    started: int = 0
    finished: int = 0
    refused: int = 0
    failed: int = 0
    ineligible: int = 0
    # Invited, and neither finished, refused, failed nor ineligible.
    unfinished: int = 0


class Daily(NamedTuple):
    day: date
    begun: int
    finished: int
    refused: int
    ineligible: int

    @property
    def unfinished(self) -> int:
        return self.begun - self.finished - self.refused - self.ineligible


def total_of(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*parts, strict=True)))


def rounds_begun(connection: Connection) -> list[str]:
    """The rounds that have contacts, earliest first."""
    query = select(contacts.c.round).where(contacts.c.round != PILOT).group_by(contacts.c.round)
    return list(connection.scalars(query.order_by(func.min(contacts.c.due_on).nulls_last(), contacts.c.round)))


def ways_to_split(connection: Connection, *, may_identify: bool) -> list[str]:
    """CONTACTS_BY, the roster's design columns, and any other column that sorts people into a few groups.

    Any column could hold names, such as a household's head, so without `may_identify` only those of ANONYMOUS stay.
    """
    values: defaultdict[str, list[str]] = defaultdict(list)
    # Join codes are random, so their order gives a fair sample.
    for cells in connection.scalars(select(respondents.c["columns"]).order_by(respondents.c.join_code).limit(_SAMPLE)):
        for heading, cell in json.loads(cells).items():
            if cell:
                values[heading].append(cell)
    few = (name for name, cells in values.items() if 1 < len(set(cells)) <= min(MOST_GROUPS, len(cells) / 2))
    headings = dict.fromkeys((*(name for name in GROUPINGS[::-1] if name in values), *sorted(few)))
    ways = [*CONTACTS_BY, *(COLUMN + name for name in headings if not set(name) & set('"\\'))]
    return [way for way in ways if may_identify or way in ANONYMOUS]


def count_contacts(connection: Connection, by: str, round: str) -> dict[str | None, Counts]:
    """`by` is one of `ways_to_split`."""
    row, status = contacts.c, contacts.c.status
    cell = json_text(connection, respondents.c["columns"], by.removeprefix(COLUMN))
    key = CONTACTS_BY.get(by, func.nullif(cell, "")).label("subgroup")
    finished = status == "finished"
    failed = or_(status.in_(("failed", "not_reached")), and_(status == "missed", row.calls > 0, _was_not_reached()))
    started = or_(finished, row.started_at.is_not(None))
    invited = or_(started, failed, row.invited_at.is_not(None), row.calls > 0)
    refused = invited & status.in_(("refused", "opted_out"))
    # Telegram and a phone call give no receipt, but any answer shows that the person was reached.
    delivered = or_(started, refused, row.delivered_at.is_not(None))
    # Like a refusal, it closes the person's later visits too, and counts only once.
    ineligible = (status == "ineligible") & (invited | ~_was_ineligible_before(rounds_begun(connection)))
    unfinished = invited & status.not_in(("finished", "refused", "opted_out", "ineligible")) & ~failed
    stages = (true(), invited, delivered, started, finished, refused, failed, ineligible, unfinished)
    query = select(key, *map(_count, stages)).select_from(contacts).group_by(key).order_by(key.nulls_last())
    if by not in ("round", "enumerator", "channel"):
        query = query.outerjoin(respondents, respondents.c.id == row.respondent_id)
    if by == "channel":
        query = query.outerjoin(interviews, interviews.c.id == row.interview_id)
    query = query.where(row.round == round if round else row.round != PILOT)
    return {name: Counts(*counts) for name, *counts in connection.execute(query)}


def _was_ineligible_before(rounds: Sequence[str]) -> ColumnElement[bool]:
    row, other = contacts.c, contacts.alias().c
    places = {name: place for place, name in enumerate((*rounds, PILOT))}
    earlier, later = (tuple_(case(places, value=each.round), each.visit) for each in (other, row))
    same = other.respondent_id == row.respondent_id, other.status == "ineligible"
    return select(other.id).where(*same, earlier < later).correlate(contacts).exists()


def _was_not_reached() -> ColumnElement[bool]:
    """Whether a call was missed with no interview after it. A contact's status loses this when the round closes."""
    row, call, later = contacts.c, calls.c, interviews.alias().c
    begun_since = select(later.id).where(
        later.respondent_id == call.respondent_id, later.contact_id == call.contact_id, later.started_at > call.at
    )
    of_contact = (call.respondent_id == row.respondent_id, call.contact_id == row.id)
    return select(call.id).where(*of_contact, call.outcome.in_(UNREACHED), ~begun_since.exists()).exists()


def count_finished(connection: Connection, round: str) -> int:
    """Counts the rows of the export, which include interviews that no round planned."""
    return count_in(connection, interviews, *conditions(Filters(rounds=[round] if round else ())))


def count_interviews(connection: Connection, by: str) -> dict[str | None, Counts]:
    """With no roster, whoever writes has been invited, has been reached and has started."""
    return {
        name: Counts(n, n, n, n, finished, refused, 0, ineligible, n - finished - refused - ineligible)
        for name, (n, finished, refused, ineligible) in _by_ending(connection, interviews.c[by], "").items()
    }


def _by_ending(connection: Connection, key: ColumnElement[Any], round: str) -> dict[Any, tuple[int, int, int, int]]:
    """For each value of `key`, counts of interviews: all, the finished, the refused and the ineligible."""
    status, chosen = interviews.c.status, conditions(Filters(rounds=[round] if round else (), unfinished=True))
    # This needs the record, so it is a query of its own, or SQLite would read and sort every interview's.
    ineligible = count_by(connection, key, status == "declined", status_shown(connection).in_(INELIGIBLE), *chosen)
    query = select(key, func.count(), _count(status == "finished"), _count(status.in_(("declined", "stopped"))))
    rows = connection.execute(query.where(*chosen).group_by(key).order_by(key.nulls_last()))
    return {name: (n, finished, left - ineligible[name], ineligible[name]) for name, n, finished, left in rows}


def count_days(connection: Connection, round: str) -> list[Daily]:
    """Interviews by the day they began, over the last weeks in which anyone answered."""
    by_day = _by_ending(connection, interviews.c.recalled_day, round)
    counts = {recalled + timedelta(days=1): ends for recalled, ends in by_day.items() if recalled}
    if not counts:
        return []
    last = max(counts)
    first = min(day for day in counts if (last - day).days < DAYS_SHOWN)
    days = (last - timedelta(days=back) for back in range(max((last - first).days, 6), -1, -1))
    return [Daily(day, *counts.get(day, (0, 0, 0, 0))) for day in days]


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


class Exit(NamedTuple):
    """`ended` is how many interviews with that instrument are over, finished or not."""

    instrument: str
    question: str | None
    statuses: Counter[str]
    ended: int

    @property
    def is_ineligible(self) -> bool:
        return any(status in INELIGIBLE for status in self.statuses)


def count_exits(connection: Connection, round: str) -> list[Exit]:
    """Counts the interviews left at each question, commonest first. The ineligible have rows of their own."""
    column, chosen = interviews.c, conditions(Filters(rounds=[round] if round else (), unfinished=True))
    ended = count_by(connection, column.instrument, column.status.not_in(UNDER_WAY), *chosen)
    left = select(column.instrument, left_at(connection), status_shown(connection))
    exits: dict[tuple[str, str | None, bool], Counter[str]] = {}
    for instrument, question, status in connection.execute(left.where(column.status.in_(LEFT), *chosen)):
        exits.setdefault((instrument, question, status in INELIGIBLE), Counter())[status] += 1
    found = [Exit(name, question, counts, ended[name]) for (name, question, _), counts in exits.items()]
    return sorted(found, key=lambda each: (-each.statuses.total(), each.instrument, each.question or ""))
