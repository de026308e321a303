"""The messages that finally failed."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Engine, select, update

from study.database import reaching_database
from study.tables import addresses, deliveries, undelivered


@dataclass(frozen=True)
class Failure:
    id: str
    interview_id: str
    at: datetime
    kind: str
    reason: str
    address: str


def read_failures(database: Engine) -> list[Failure]:
    """Oldest first, without those that were sent again or that a receipt shows to have arrived after all."""
    failed = undelivered.c
    arrived = select(deliveries.c.id).where(
        deliveries.c.id == failed.id, deliveries.c.status.in_(("delivered", "read"))
    )
    query = (
        select(failed.id, failed.interview_id, failed.at, failed.kind, failed.reason, addresses.c.address)
        .join(addresses, addresses.c.interview_id == failed.interview_id)
        .where(failed.resent_at.is_(None), ~arrived.exists())
        .order_by(failed.at, failed.id)
    )
    with reaching_database(), database.connect() as connection:
        return [Failure(*row) for row in connection.execute(query)]


def mark_resent(database: Engine, message_id: str, now: datetime) -> None:
    with reaching_database(), database.begin() as connection:
        connection.execute(update(undelivered).where(undelivered.c.id == message_id).values(resent_at=now))
