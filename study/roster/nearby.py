"""The part of the roster that bears on a few people, found without reading the rest."""

from collections.abc import Collection, Iterable, Iterator

from sqlalchemy import ColumnElement, Connection, select

from study.roster.people import Respondent
from study.tables import respondents

_VALUES_AT_ONCE = 5000
_MOST_ZEROS = 8
_SAMPLE = 20


def people_with(connection: Connection, column: ColumnElement[str], values: Iterable[str]) -> dict[str, Respondent]:
    wanted, found = list(set(values)), dict[str, Respondent]()
    for start in range(0, len(wanted), _VALUES_AT_ONCE):
        rows = connection.execute(select(respondents).where(column.in_(wanted[start : start + _VALUES_AT_ONCE])))
        found |= {row["id"]: Respondent.of(row) for row in rows.mappings()}
    return found


def neighbours(connection: Connection, people: Collection[Respondent]) -> dict[str, Respondent]:
    """People who share a phone or nearly an id with any of `people`, and a sample that shows the roster's columns."""
    sample = connection.execute(select(respondents).order_by(respondents.c.updated_at.desc()).limit(_SAMPLE))
    return {
        **{row["id"]: Respondent.of(row) for row in sample.mappings()},
        **people_with(connection, respondents.c.phone, (person.phone for person in people if person.phone)),
        **people_with(connection, respondents.c.id, (id for p in people if not p.phone for id in _spellings(p.id))),
    }


def _spellings(id: str) -> Iterator[str]:
    bare = id.removesuffix(".0").lstrip("0")
    for form in {bare, bare.lower(), bare.upper(), f"{bare}.0"}:
        yield from ("0" * zeros + form for zeros in range(_MOST_ZEROS + 1))
