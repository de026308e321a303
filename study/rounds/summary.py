"""Where the rounds stand."""

from collections import Counter, defaultdict

from sqlalchemy import Connection, func, select

from study.tables import contacts, invitations, undelivered


def count_statuses(connection: Connection) -> dict[str, Counter[str]]:
    """Counts each round's contacts by status."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    keys = contacts.c.round, contacts.c.status
    for round, status, count in connection.execute(select(*keys, func.count()).group_by(*keys)):
        counts[round][status] = count
    return counts


def count_failures(connection: Connection) -> dict[str, int]:
    """Why invitations, reminders and nudges did not arrive, commonest first."""
    query = select(undelivered.c.reason, func.count()).join_from(
        invitations, undelivered, undelivered.c.id == invitations.c.id
    )
    rows = connection.execute(query.where(undelivered.c.kind != "withdrawn").group_by(undelivered.c.reason))
    return dict(Counter({row[0]: row[1] for row in rows}).most_common())
