"""The foods that wait for review, commonest first, and those already decided."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from study.database import count_in
from study.paging import Page, read_page
from study.review.decisions import decision_of
from study.review.rulings import EVERYWHERE, Decision
from study.tables import decisions, queued_foods

_QUEUED = queued_foods.c


@dataclass
class Entry:
    """One term in the queue. Each counter counts interviews."""

    term: str = ""
    spellings: Counter[str] = field(default_factory=Counter)
    countries: Counter[str] = field(default_factory=Counter)
    placed_as: Counter[str] = field(default_factory=Counter)
    # Newest first, each with whether it was replaced.
    history: list[tuple[Decision, bool]] = field(default_factory=list)

    @property
    def words(self) -> str:
        """The first decision settles the spelling, so that the food has one name in every record."""
        return self.history[-1][0].words if self.history else self.spellings.most_common(1)[0][0]

    @property
    def standing(self) -> list[str]:
        """The countries in which a decision holds, newest first."""
        return [decision.country for decision, is_replaced in self.history if decision.ruling and not is_replaced]

    @property
    def is_waiting(self) -> bool:
        return EVERYWHERE not in self.standing and not set(self.countries) <= set(self.standing)

    @property
    def country(self) -> str:
        return self.countries.most_common(1)[0][0] if self.countries else EVERYWHERE


def read_queue(connection: Connection, number: int) -> Page:
    page = read_page(connection, _waiting_terms(), number)
    entries = _entries(connection, _QUEUED.term.in_([row.term for row in page.rows]), _is_waiting())
    return replace(page, rows=[entries[row.term] for row in page.rows])


def count_queue(connection: Connection) -> int:
    return count_in(connection, _waiting_terms().order_by(None).subquery())


def read_entry(connection: Connection, term: str) -> Entry:
    query = select(decisions).where(decisions.c.term == term).order_by(decisions.c.at.desc())
    history = [(decision_of(row), row.superseded) for row in connection.execute(query)]
    return replace(_entries(connection, _QUEUED.term == term)[term], term=term, history=history)


def read_log(connection: Connection, number: int) -> Page:
    page = read_page(connection, select(decisions).order_by(decisions.c.at.desc()), number)
    return replace(page, rows=[(decision_of(row), row.superseded) for row in page.rows])


def _is_waiting() -> ColumnElement[bool]:
    standing = select(decisions.c.id).where(
        decisions.c.term == _QUEUED.term,
        decisions.c.country.in_((_QUEUED.country, EVERYWHERE)),
        decisions.c.ruling.is_not(None),
        ~decisions.c.superseded,
    )
    return ~standing.exists()


def _waiting_terms() -> Select[*tuple[Any, ...]]:
    return select(_QUEUED.term).where(_is_waiting()).group_by(_QUEUED.term).order_by(func.count().desc(), _QUEUED.term)


def _entries(connection: Connection, *conditions: ColumnElement[bool]) -> dict[str, Entry]:
    keys = _QUEUED["term", "words", "country", "placed_as"]
    entries: dict[str, Entry] = defaultdict(Entry)
    query = select(*keys, func.count().label("interviews")).where(*conditions).group_by(*keys).order_by(*keys)
    for row in connection.execute(query):
        entry = entries[row.term]
        entry.term = row.term
        entry.spellings[row.words] += row.interviews
        entry.countries[row.country] += row.interviews
        entry.placed_as[row.placed_as] += row.interviews
    return entries
