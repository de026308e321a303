"""Who is an enumerator, and at which address."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, select

from study.database import has_any, insert_into
from study.tables import enumerators


@dataclass(frozen=True)
class Enumerator:
    """`invited_until` is None once the enumerator's code is used or revoked."""

    id: str
    language: str
    address: str | None
    invited_until: datetime | None
    joined_at: datetime | None

    def status(self, now: datetime) -> Literal["joined", "invited", "expired", "revoked"]:
        if self.address:
            return "joined"
        if self.invited_until is None:
            return "revoked"
        return "invited" if now < self.invited_until else "expired"


def id_key(id: str | None) -> str:
    return " ".join((id or "").split()).casefold()


def read_enumerators(connection: Connection) -> list[Enumerator]:
    return sorted(_read(connection), key=lambda each: id_key(each.id))


def find_enumerator(connection: Connection, id: str) -> Enumerator | None:
    # Compared here, as SQLite folds the case of English letters only.
    return next((each for each in _read(connection) if id_key(each.id) == id_key(id)), None)


def works_at(connection: Connection, id: str, address: str) -> bool:
    return has_any(connection, enumerators, enumerators.c.id == id, enumerators.c.address == address)


def invited_with(connection: Connection, code: str) -> Enumerator | None:
    """The enumerator who was given this code, whether or not it is still valid."""
    return next(iter(_read(connection, enumerators.c.code_hash == _hash(code))), None)


def invite(connection: Connection, id: str, language: str, code: str, until: datetime) -> None:
    """The code replaces any earlier one. The enumerator's present phone works until the code is used."""
    values = {"language": language, "code_hash": _hash(code), "invited_until": until}
    insert = insert_into(connection, enumerators).values(id=id, **values)
    connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=values))


def join(connection: Connection, code: str, address: str, now: datetime) -> bool:
    """Ties the address to the code's enumerator. Only the first address to send a code succeeds, and may repeat it."""
    row = enumerators.c
    is_good = (row.invited_until > now) | (row.invited_until.is_(None) & (row.address == address))
    claim = enumerators.update().where(row.code_hash == _hash(code), is_good)
    if not connection.execute(claim.values(address=address, invited_until=None, joined_at=now)).rowcount:
        return False
    # A phone that is handed on stops working for its last holder.
    others = enumerators.update().where(row.address == address, row.code_hash != _hash(code))
    connection.execute(others.values(address=None))
    return True


def revoke(connection: Connection, id: str) -> None:
    connection.execute(enumerators.update().where(enumerators.c.id == id).values(address=None, invited_until=None))


def _read(connection: Connection, *conditions: ColumnElement[bool]) -> list[Enumerator]:
    query = select(*enumerators.c["id", "language", "address", "invited_until", "joined_at"]).where(*conditions)
    return [Enumerator(*row) for row in connection.execute(query)]


def _hash(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
