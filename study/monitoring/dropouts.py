"""The questions and the meals at which people leave."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, select

from study.database import count_by
from study.monitoring.endings import INELIGIBLE, LEFT, UNDER_WAY, left_at, status_shown
from study.results import Filters, conditions
from study.tables import interviews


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
