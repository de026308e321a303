"""The questions at which people leave."""

from collections import Counter
from typing import Final, NamedTuple

from sqlalchemy import Connection, func, select

from study.results import Filters, conditions
from study.tables import interviews

UNDER_WAY: Final = ("open", "paused")
LEFT: Final = ("expired", "stopped", "declined", "incomplete")
# A declined interview has no open question, so it is counted under this one.
CONSENT: Final = "consent"


class Exit(NamedTuple):
    """`ended` is how many interviews with that instrument are over, finished or not."""

    instrument: str
    question: str | None
    statuses: Counter[str]
    ended: int


def count_exits(connection: Connection, round: str) -> list[Exit]:
    """Counts the interviews left at each question, commonest first."""
    keys = interviews.c["status", "instrument", "question"]
    is_over = interviews.c.status.not_in(UNDER_WAY)
    query = (
        select(*keys, func.count().label("people"))
        .where(is_over, *conditions(Filters(unfinished=True)))
        .group_by(*keys)
    )
    ended: Counter[str] = Counter()
    exits: dict[tuple[str, str | None], Counter[str]] = {}
    for row in connection.execute(query.where(interviews.c.round == round) if round else query):
        ended[row.instrument] += row.people
        if row.status in LEFT:
            question = CONSENT if row.status == "declined" else row.question
            exits.setdefault((row.instrument, question), Counter())[row.status] += row.people
    found = [Exit(*key, statuses, ended[key[0]]) for key, statuses in exits.items()]
    return sorted(found, key=lambda each: (-each.statuses.total(), each.instrument, each.question or ""))
