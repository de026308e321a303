"""A view of the database that holds only some of the people, so that no query has to limit itself."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from pydantic import BaseModel, ConfigDict
from sqlalchemy import (
    CTE,
    ColumnElement,
    Connection,
    Engine,
    FromClause,
    SelectBase,
    and_,
    column,
    event,
    false,
    or_,
    select,
    table,
)

from study.database import json_text
from study.roster.people import GROUPINGS
from study.tables import contacts, decisions, enumerators, interviews, metadata, queued_foods, respondents

# The tables that hold nothing about anyone. Any other that does not refer to a person looks empty.
SHARED: Final = {"catalogues", "study_notes"}
MOST_VALUES: Final = 300
SITE: Final = "site"


class Scope(BaseModel):
    """The people in any of `countries` whose roster `column` holds any of `values`. An empty list sets no limit."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = 1
    countries: tuple[str, ...] = ()
    column: str = SITE
    values: tuple[str, ...] = ()

    @property
    def is_limited(self) -> bool:
        return bool(self.countries or self.values)

    def covers(self, country: str) -> bool:
        """Whether everyone in that country is in scope. Only an unlimited scope covers what is no country's code."""
        return not self.values and (not self.countries or country in self.countries)


EVERYONE: Final = Scope()


@lru_cache(64)
def within(database: Engine, scope: Scope) -> Engine:
    """A read-only view. Each query is preceded by a WITH clause that gives the tables' names to the rows in scope."""
    if not scope.is_limited:
        return database
    view, tables = database.execution_options(), _LimitedTables(database, scope).all()

    @event.listens_for(view, "before_execute", retval=True)
    def limit(connection: Connection, statement: Any, many: Any, one: Any, _: Any) -> tuple[Any, Any, Any]:
        if not isinstance(statement, SelectBase):
            raise TypeError("A limited view of the database takes only SELECT statements.")
        return statement.add_cte(*tables), many, one

    return view


def read_choices(connection: Connection) -> tuple[set[str], dict[str, set[str]]]:
    """The roster's countries, and the values of each column that sorts people into groups."""
    countries, cells = set(), defaultdict[str, list[str]](list)
    for country, site, others in connection.execute(select(*respondents.c["country", "site", "columns"])):
        countries.add(country)
        for heading, cell in {SITE: site, **json.loads(others)}.items():
            if cell and not set(heading) & set('"\\'):
                cells[heading].append(cell)
    return countries - {None}, {
        heading: set(each)
        for heading, each in cells.items()
        if heading == SITE or len(set(each)) <= min(MOST_VALUES, len(each) if heading in GROUPINGS else len(each) / 2)
    }


@dataclass(frozen=True)
class _LimitedTables:
    database: Engine
    scope: Scope

    def all(self) -> list[CTE]:
        tables = {name: self._stored(name) for name in metadata.tables if name not in SHARED}
        return [
            select(rows).where(self._is_visible(name, rows)).cte(name).prefix_with("NOT MATERIALIZED")
            for name, rows in tables.items()
        ]

    def _stored(self, name: str) -> FromClause:
        # In SQLite a bare name would mean the limited table itself. In PostgreSQL it may, which gives the same rows.
        columns = (column(each.name, each.type) for each in metadata.tables[name].c)
        return table(name, *columns, schema="main" if self.database.name == "sqlite" else None).alias()

    def _refers(self, key: ColumnElement[Any], name: str, to: str = "id") -> ColumnElement[bool]:
        other = self._stored(name)
        found = select(other.c[to]).where(other.c[to] == key, self._is_visible(name, other))
        return found.correlate_except(other).exists()

    def _is_visible(self, name: str, rows: FromClause) -> ColumnElement[bool]:
        row, scope, refers = rows.c, self.scope, self._refers
        match name:
            case respondents.name:
                cell = row.site if scope.column == SITE else json_text(self.database, row["columns"], scope.column)
                limits = ((row.country, scope.countries), (cell, scope.values))
                return and_(*(value.in_(allowed) for value, allowed in limits if allowed))
            case interviews.name if not scope.values:
                # Someone who is not on the roster has a country, but no site.
                is_unlisted = row.respondent_id.is_(None) & row.country.in_(scope.countries)
                return or_(is_unlisted, refers(row.respondent_id, respondents.name))
            case decisions.name:
                return refers(row.term, queued_foods.name, "term")
            case enumerators.name:
                return refers(row.id, respondents.name, "enumerator_id")
            case _ if "respondent_id" in row:
                return refers(row.respondent_id, respondents.name)
            case _ if "contact_id" in row:
                return refers(row.contact_id, contacts.name)
            case _ if "interview_id" in row:
                # An invitation's receipts have a contact's id in place of an interview's.
                return or_(refers(row.interview_id, interviews.name), refers(row.interview_id, contacts.name))
        return false()
