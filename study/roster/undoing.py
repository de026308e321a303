"""Records and undoes imports: the people whom an import added go, and those whom it changed are as before."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select, union

from study.roster.people import Respondent, find_respondents
from study.roster.writing import update_people
from study.tables import (
    calls,
    contacts,
    interviews,
    invitations,
    links,
    metadata,
    participation_events,
    respondents,
    roster_changes,
    roster_imports,
)


@dataclass(frozen=True)
class Import:
    id: str
    file: str
    at: datetime


def read_imports(connection: Connection, *, undone: bool) -> list[Import]:
    """The latest first."""
    query = select(roster_imports).where(roster_imports.c.undone == undone).order_by(roster_imports.c.at.desc())
    return [Import(row.id, row.file, row.at) for row in connection.execute(query)]


def contacted_since(connection: Connection, made: Import) -> list[str]:
    """The import's people who have since been invited, phoned or interviewed, or who have joined or opted out."""
    invited = select(contacts.c.respondent_id).join(invitations, invitations.c.contact_id == contacts.c.id)
    contacted = union(
        invited.where(invitations.c.at >= made.at),
        select(interviews.c.respondent_id).where(interviews.c.started_at >= made.at),
        *(select(table.c.respondent_id).where(table.c.at >= made.at) for table in (calls, links, participation_events)),
    )
    person = roster_changes.c.respondent_id
    return sorted(
        connection.scalars(select(person).where(roster_changes.c.import_id == made.id, person.in_(contacted)))
    )


def undo_import(connection: Connection, made: Import, now: datetime) -> tuple[int, int]:
    """Returns how many people were removed, and how many changed back."""
    in_it = roster_changes.c.import_id == made.id
    rows = connection.execute(select(*roster_changes.c["respondent_id", "change"]).where(in_it)).all()
    changes = {id: json.loads(change) for id, change in rows if change}
    people = find_respondents(connection, changes).values()
    update_people(connection, [(person, _as_before(person, changes[person.id])) for person in people], now)
    added = select(roster_changes.c.respondent_id).where(in_it, roster_changes.c.change.is_(None))
    for table in metadata.sorted_tables:
        if "respondent_id" in table.c and table not in (interviews, roster_changes):
            connection.execute(table.delete().where(table.c.respondent_id.in_(added)))
    connection.execute(respondents.delete().where(respondents.c.id.in_(added)))
    connection.execute(roster_changes.delete().where(in_it))
    connection.execute(roster_imports.update().where(roster_imports.c.id == made.id).values(undone=True))
    return len(rows) - len(changes), len(changes)


def _as_before(person: Respondent, change: dict[str, list[Any]]) -> Respondent:
    """A value that was changed again since, by the API or a withdrawal, stays."""
    row = person.as_row()
    return person.with_cells({column: before for column, (before, after) in change.items() if row.get(column) == after})


def differences(old: Respondent, new: Respondent) -> dict[str, tuple[object, object]]:
    """Each changed column, with its value before and after."""
    before, after = old.as_row(), new.as_row()
    pairs = {column: (before.get(column), after.get(column)) for column in before | after}
    return {column: pair for column, pair in pairs.items() if pair[0] != pair[1]}


def record_import(
    connection: Connection,
    file: str,
    added: Sequence[Respondent],
    changed: Sequence[tuple[Respondent, Respondent]],
    now: datetime,
) -> None:
    id = uuid.uuid4().hex
    changes = {person.id: None for person in added} | {
        new.id: json.dumps(differences(old, new), ensure_ascii=False) for old, new in changed
    }
    if changes:
        connection.execute(roster_imports.insert().values(id=id, file=file, at=now, undone=False))
        rows = [{"import_id": id, "respondent_id": person, "change": change} for person, change in changes.items()]
        connection.execute(roster_changes.insert(), rows)
