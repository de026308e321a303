"""A respondent, and reading the roster."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Final, Literal, Self

from sqlalchemy import Connection, Executable, RowMapping, func, select

from dialogues.reading.phrases import words_of
from spreadsheets.header import column_key
from study.database import count_in, has_any, in_batches
from study.roster.numbers import country_of
from study.tables import erasures, respondents

# "enumerator" is for someone who is phoned, and never written to. With "api", another system does the writing.
# With "web", the person answers on a personal link.
Reach = Literal["sms", "whatsapp", "telegram", "enumerator", "api", "web"]

# The columns that have a field of their own.
FIELDS: Final = {
    **{name: name for name in ("id", "phone", "channel", "language", "country", "timezone", "age", "site")},
    "enumerator": "enumerator_id",
    "active": "active",
}
# The columns by which people are grouped.
GROUPINGS: Final = ("site", "stratum", "cluster", "arm")
_VALUES_AT_ONCE = 5000
_NAME_COLUMNS = ("first name", "prenom", "name", "nom", "jina", "nombre")
# A heading made only of these words holds the respondent's own name, and not a village's or a husband's.
_NAME_WORDS = frozenset({"name", "names", "fullname", "surname", "nom", "noms", "prenom", "prenoms", "jina", "nombre"})
_BESIDE_NAME = frozenset(
    """first given middle last family full and of the s what is your respondent participant woman child
    et de du la l famille complet repondant repondante participante femme enfant kamili completo""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Respondent:
    """What the roster leaves out is None, and then comes from the study file."""

    id: str
    join_code: str
    phone: str | None = None
    channel: Reach | None = None
    language: str | None = None
    country: str | None = None
    timezone: str | None = None
    age: int | None = None
    site: str | None = None
    enumerator_id: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    # False once the respondent is withdrawn.
    active: bool = True

    @classmethod
    def of(cls, row: RowMapping) -> Self:
        values: dict[str, Any] = {name: row[name] for name in cls.__dataclass_fields__}
        return cls(**values | {"columns": json.loads(row["columns"])})

    @property
    def name(self) -> str:
        """Empty if the roster has none."""
        cells = {" ".join(words_of(header.replace("_", " "))): cell for header, cell in self.columns.items() if cell}
        return next((cells[header] for header in _NAME_COLUMNS if header in cells), "")

    @property
    def full_name(self) -> str:
        """For staff: every part of the name, in the roster's order, with each word once."""
        headings = {header: {*words_of(header.replace("_", " "))} - _BESIDE_NAME for header in self.columns}
        parts = (self.columns[header] or "" for header, words in headings.items() if words and words <= _NAME_WORDS)
        return " ".join(dict.fromkeys(" ".join(parts).split()))

    def as_row(self) -> dict[str, Any]:
        """All of the respondent's columns, under the roster's headings, without the join code."""
        return {column: getattr(self, name) for column, name in FIELDS.items()} | self.columns

    def with_cells(self, cells: Mapping[str, Any]) -> Self:
        """The respondent with these values, by column. None clears one."""
        own = {FIELDS[column]: value for column, value in cells.items() if column in FIELDS}
        others = self.columns | {column: value for column, value in cells.items() if column not in FIELDS}
        return replace(self, **own, columns={column: value for column, value in others.items() if value is not None})

    def group(self, column: str) -> str | None:
        """The value in one of GROUPINGS, or under `enumerator`."""
        return getattr(self, FIELDS[column]) if column in FIELDS else self.columns.get(column)


def cells_of(person: Respondent, country: str | None) -> dict[str, str]:
    """The person's row as text, by column key. `country` is where the person is taken to be."""
    row = person.as_row() | {"country": country, "active": "yes" if person.active else "no"}
    return {column_key(heading): "" if cell is None else str(cell) for heading, cell in row.items()}


def read_people(connection: Connection, query: Executable) -> list[Respondent]:
    """`query` selects whole rows of `respondents`."""
    return [Respondent.of(row) for row in connection.execute(query).mappings()]


def read_roster(connection: Connection) -> list[Respondent]:
    """Everyone, withdrawn or not, in order of id."""
    # Sorted here, as SQL's order depends on the database's locale.
    return sorted(read_people(connection, select(respondents)), key=lambda person: person.id)


def find_respondent(connection: Connection, id: str) -> Respondent | None:
    return next(iter(read_people(connection, select(respondents).where(respondents.c.id == id))), None)


def find_respondents(connection: Connection, values: Iterable[str | None], by: str = "id") -> dict[str, Respondent]:
    """Those who have one of the values in the column `by`, keyed by their ids."""
    batches = in_batches(list(set(filter(None, values))), _VALUES_AT_ONCE)
    queries = (select(respondents).where(respondents.c[by].in_(batch)) for batch in batches)
    return {person.id: person for query in queries for person in read_people(connection, query)}


def roster_countries(connection: Connection) -> frozenset[str]:
    """The countries in which the roster's people live, and those of their numbers."""
    person = respondents.c
    # Numbers that start alike are of one country, so one of each will do.
    samples = select(func.min(person.phone)).where(person.active).group_by(func.substr(person.phone, 1, 7))
    lived_in = connection.scalars(select(person.country).where(person.active).distinct())
    return frozenset(filter(None, (*lived_in, *map(country_of, connection.scalars(samples)))))


def roster_mark(connection: Connection) -> tuple[int, datetime | None]:
    """The roster's size and the time of its last change."""
    changed_at = connection.scalar(select(func.max(respondents.c.updated_at)))
    return count_in(connection, respondents), changed_at


def has_roster(connection: Connection) -> bool:
    """Stays True once everyone on the roster has been erased, or the bot would then interview anyone."""
    return has_any(connection, respondents) or has_any(connection, erasures, erasures.c.mark.startswith("person:"))
