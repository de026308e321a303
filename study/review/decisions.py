"""Making and reading review decisions in SQL."""

import uuid
from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import Connection, Engine, Row, func, insert, select, update

from study.database import Lock, count_in, reaching_database, take_lock
from study.review.rulings import Decision, Decisions, Ruling, term_of
from study.tables import decisions, interviews, queued_foods


class DecidedMeanwhile(Exception):
    """The word has a decision that the reviewer had not seen."""


def decide(
    database: Engine,
    words: str,
    country: str,
    ruling: Ruling | None,
    author: str,
    now: datetime,
    *,
    undoing: Iterable[str] = (),
    seen: int | None = None,
) -> None:
    """Classifies the words, in one country or EVERYWHERE. `catch_up` then scores their interviews again.

    The decisions for the countries in `undoing` are undone first. `seen` is how many decisions about the words the
    reviewer was shown: if there are more by now, this raises DecidedMeanwhile.
    """
    term = term_of(words)
    with reaching_database(), database.begin() as connection:
        take_lock(connection, Lock.REVIEW)
        if seen not in (None, count_in(connection, decisions, decisions.c.term == term)):
            raise DecidedMeanwhile
        for scope, ruled in (*((each, None) for each in undoing), (country, ruling)):
            _add(connection, Decision(uuid.uuid4().hex, now, author, term, scope, words, ruled))


def _add(connection: Connection, decision: Decision) -> None:
    # Decisions are ordered by time, which must rise even if two workers' clocks differ.
    last = connection.scalar(select(func.max(decisions.c.at)))
    at = max(decision.at, last + timedelta(microseconds=1)) if last else decision.at
    same = (decisions.c.term == decision.term, decisions.c.country == decision.country)
    connection.execute(update(decisions).where(*same).values(superseded=True))
    stored = {"at": at, "ruling": decision.ruling and decision.ruling.model_dump_json(), "superseded": False}
    connection.execute(insert(decisions).values(vars(decision) | stored))
    affected = select(queued_foods.c.interview_id).where(queued_foods.c.term == decision.term)
    if decision.country:
        affected = affected.where(queued_foods.c.country == decision.country)
    connection.execute(update(interviews).where(interviews.c.id.in_(affected)).values(examined=False))


def count_decisions(connection: Connection) -> int:
    """No decision is ever edited or deleted, so the count tells whether anything has changed."""
    return count_in(connection, decisions)


def read_decisions(connection: Connection) -> Decisions:
    return Decisions(map(decision_of, connection.execute(select(decisions).order_by(decisions.c.at))))


def decision_of(row: Row[*tuple[object, ...]]) -> Decision:
    ruling = Ruling.model_validate_json(row.ruling) if row.ruling else None
    return Decision(row.id, row.at, row.author, row.term, row.country, row.words, ruling)
