"""What holds a study up, or waits for its staff."""

from collections.abc import Mapping

from sqlalchemy import Connection, Engine, true

from study.database import count_in, snapshot
from study.inbox import count_threads
from study.monitoring.listing import count_flagged
from study.monitoring.people import count_groups
from study.payments.budget import has_room
from study.payments.reading import PHONE, count_states
from study.protocol import Incentive
from study.review.queue import count_queue
from study.scope import Scope
from study.tables import payments


def count_waiting(connection: Connection, incentives: Mapping[str, Incentive], *, has_gateway: bool) -> dict[str, int]:
    """`by_hand` counts the payments that are owed, and that the bot will not send."""
    by_list = [country for country, each in incentives.items() if not each.automatic]
    is_passed_over = payments.c.country.in_(by_list) | PHONE.is_(None) if has_gateway else true()
    by_hand = payments.c.state == "waiting", is_passed_over
    states = count_states(connection)
    return {
        "threads": count_threads(connection)["waiting"],
        "wrong_numbers": count_groups(connection)["wrong_number"],
        "by_hand": count_in(connection, payments, *by_hand),
        **{state: states[state] for state in ("exported", "uncertain", "failed")},
        "foods": count_queue(connection),
        "flagged": count_flagged(connection),
    }


def spent_budgets(database: Engine, incentives: Mapping[str, Incentive], scope: Scope) -> list[str]:
    """The countries in which no more airtime is offered. `database` must be whole, as a budget is a country's."""
    with snapshot(database) as connection:
        return [
            country
            for country, each in incentives.items()
            if country in (scope.countries or incentives) and not has_room(connection, country, each)
        ]
