"""Which respondents each enumerator has, by the roster's `enumerator` column."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection, select

from study.database import count_by
from study.enumerators.staff import id_key, read_enumerators
from study.roster.notes import some_of
from study.tables import respondents


def assigned(connection: Connection) -> Counter[str]:
    """How many people each enumerator has, for each way in which the roster spells the enumerator's id."""
    name = respondents.c.enumerator_id
    return count_by(connection, name, name.is_not(None), respondents.c.active)


def spellings(counts: Counter[str], enumerator_id: str) -> list[str]:
    """The roster's spellings of this id, commonest first."""
    return [name for name, _ in counts.most_common() if id_key(name) == id_key(enumerator_id)]


def people_of(connection: Connection, enumerator_id: str) -> list[str]:
    is_assigned = respondents.c.enumerator_id.in_(spellings(assigned(connection), enumerator_id))
    return list(connection.scalars(select(respondents.c.id).where(is_assigned, respondents.c.active)))


def uninvited(connection: Connection) -> dict[str, int]:
    """The roster's enumerators who were never invited, or were revoked, and how many people each has."""
    working = {id_key(each.id) for each in read_enumerators(connection) if each.address or each.invited_until}
    return {name: count for name, count in sorted(assigned(connection).items()) if id_key(name) not in working}


def gaps(connection: Connection) -> Iterator[str]:
    """Warnings about people whom nobody will phone."""
    if unknown := [f"{name} ({count:,})" for name, count in uninvited(connection).items()]:
        yield f"The roster gives people to enumerators who are not invited, or were revoked: {some_of(unknown)}."
    person = respondents.c
    query = select(person.id).where(person.channel == "enumerator", person.enumerator_id.is_(None), person.active)
    if ids := sorted(connection.scalars(query)):
        yield f"To be phoned, but with no enumerator: {some_of(ids)}."
