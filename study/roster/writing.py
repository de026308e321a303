"""Changes to the roster's tables."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam

from study.database import in_batches
from study.roster.codes import new_code
from study.roster.lookup import phone_addresses
from study.roster.people import FIELDS, Respondent
from study.tables import links, respondents

_BATCH = 5000


def add_people(connection: Connection, people: Sequence[Respondent], now: datetime) -> None:
    for batch in in_batches(people, _BATCH):
        rows = [_row(person, now) | {"join_code": person.join_code, "added_at": now} for person in batch]
        connection.execute(respondents.insert(), rows)


def update_people(connection: Connection, changes: Sequence[tuple[Respondent, Respondent]], now: datetime) -> None:
    """Each change is a person before and after. An old number may be a stranger's by now, so its links go."""
    statement = respondents.update().where(respondents.c.id == bindparam("person"))
    for batch in in_batches(changes, _BATCH):
        connection.execute(statement, [_row(new, now) | {"person": new.id} for _, new in batch])
    stale = [
        {"person": old.id, "old": address}
        for old, new in changes
        if old.phone and old.phone != new.phone
        for address in phone_addresses(old.phone)
        if not (new.phone and address in phone_addresses(new.phone))
    ]
    if stale:
        is_stale = links.c.respondent_id == bindparam("person"), links.c.address == bindparam("old")
        connection.execute(links.delete().where(*is_stale), stale)


def fill_in_country(connection: Connection, country: str, now: datetime) -> None:
    """Gives it to everyone who has none."""
    change = respondents.update().where(respondents.c.country.is_(None))
    connection.execute(change.values(country=country, updated_at=now))


def renew_code(connection: Connection, person: Respondent, now: datetime) -> Respondent:
    """The old code stops working, and whoever joined with it is a stranger again."""
    renewed = replace(person, join_code=new_code())
    change = respondents.update().where(respondents.c.id == person.id)
    connection.execute(change.values(join_code=renewed.join_code, updated_at=now))
    connection.execute(links.delete().where(links.c.respondent_id == person.id))
    return renewed


def _row(person: Respondent, now: datetime) -> dict[str, Any]:
    fields = {name: getattr(person, name) for name in FIELDS.values()}
    return fields | {"columns": json.dumps(person.columns, ensure_ascii=False), "updated_at": now}
