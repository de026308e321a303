"""Who may open the dashboard."""

import hashlib
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Any, Final

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, Engine, Row, delete, insert, select, update

from bot.errors import UserError
from bot.operations.roles import ALLOWED, Need, Role
from study.database import reaching_database
from study.notes import put_note, read_notes
from study.scope import EVERYONE, Scope
from study.tables import logins, study_notes

SHORTEST_PASSWORD: Final = 10
# Followed by a login's name, notes when it was removed, so that no older backup brings it back.
REMOVED: Final = "login-removed:"
_FIRST_KEY: Final = "first-administrator-key"
_HASHER = PasswordHasher()
_REASONS: Final = {
    "bad_name": "A name has up to 64 letters, digits and . @ - _, with no spaces.",
    "short_password": f"A password needs at least {SHORTEST_PASSWORD} characters.",
    "passwords_differ": "The two passwords differ.",
    "wrong_password": "The password is wrong.",
    "two_columns": "A supervisor can be limited by one column only.",
    "taken": "There is already a login with that name.",
    "unknown": "There is no login with that name.",
    "not_a_supervisor": "Only a supervisor can be limited to countries or sites.",
    "last_administrator": "This is the last administrator. Make another one first.",
    "used_link": "The link has been used or replaced.",
}


@dataclass(frozen=True)
class Login:
    """`secret` signs this user's cookies."""

    name: str
    role: Role
    scope: Scope
    secret: str = field(repr=False)

    def may(self, need: Need) -> bool:
        return need in ALLOWED[self.role]


def plain_name(name: str) -> str:
    """Trims and lowercases the name, as phone keyboards add a capital and a space."""
    return name.strip().lower()


class Refused(UserError):
    """The dashboard has a text for each reason."""

    def __init__(self, reason: str) -> None:
        super().__init__(_REASONS[reason])
        self.reason = reason


def set_login(
    database: Engine,
    name: str,
    password: str | None,
    role: Role | None = None,
    scope: Scope | None = None,
    *,
    is_new: bool = False,
) -> Login:
    """None keeps a value as it was; a new login is an analyst. A new password logs that user out everywhere."""
    credentials = {} if password is None else _credentials(name, password)
    with _changing_logins(database) as connection:
        return _write(connection, name, credentials, role, scope, is_new=is_new)


def remove_login(database: Engine, name: str) -> bool:
    with _changing_logins(database) as connection:
        if was_there := connection.execute(delete(logins).where(logins.c.name == name)).rowcount > 0:
            put_note(connection, f"{REMOVED}{name}", datetime.now(UTC).isoformat())
        return was_there


def renew_first_key(database: Engine) -> str | None:
    """A key that makes the first administrator, in place of any earlier key. None if there is an administrator."""
    with _changing_logins(database) as connection:
        if _has_administrator(connection):
            return None
        put_note(connection, _FIRST_KEY, _digest(key := secrets.token_urlsafe(32)))
        return key


def is_first_key(connection: Connection, key: str) -> bool:
    stored = read_notes(connection).get(_FIRST_KEY, "")
    return secrets.compare_digest(stored, _digest(key)) and not _has_administrator(connection)


def add_first_administrator(database: Engine, key: str, name: str, password: str) -> Login:
    credentials = _credentials(name, password)
    with _changing_logins(database) as connection:
        if not is_first_key(connection, key):
            raise Refused("used_link")
        connection.execute(delete(study_notes).where(study_notes.c.name == _FIRST_KEY))
        return _write(connection, name, credentials, Role.ADMINISTRATOR, None, is_new=True)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _credentials(name: str, password: str) -> dict[str, str]:
    if not re.fullmatch(r"[\w.@-]{1,64}", name):
        raise Refused("bad_name")
    if len(password) < SHORTEST_PASSWORD:
        raise Refused("short_password")
    return {"password_hash": _HASHER.hash(password), "secret": secrets.token_hex()}


def _write(
    connection: Connection,
    name: str,
    credentials: dict[str, str],
    role: Role | None,
    scope: Scope | None,
    *,
    is_new: bool,
) -> Login:
    old = _read(connection).get(name)
    if (old and is_new) or not (old or credentials):
        raise Refused("taken" if old else "unknown")
    role = role or (old.role if old else Role.ANALYST)
    scope = scope or (old.scope if old and old.role == role else EVERYONE)
    if scope.is_limited and role != Role.SUPERVISOR:
        raise Refused("not_a_supervisor")
    write = update(logins).where(logins.c.name == name) if old else insert(logins)
    connection.execute(write.values(name=name, role=role.value, scope=scope.model_dump_json(), **credentials))
    return _read(connection)[name]


@contextmanager
def _changing_logins(database: Engine) -> Iterator[Connection]:
    """One change at a time, so that two administrators cannot each remove the other."""
    with reaching_database(), database.begin() as connection:
        lock = "BEGIN IMMEDIATE" if database.name == "sqlite" else "LOCK TABLE logins IN EXCLUSIVE MODE"
        connection.exec_driver_sql(lock)
        had_one = _has_administrator(connection)
        yield connection
        if had_one and not _has_administrator(connection):
            raise Refused("last_administrator")


def _has_administrator(connection: Connection) -> bool:
    return any(login.role == Role.ADMINISTRATOR for login in _read(connection).values())


def end_visits(database: Engine, name: str) -> None:
    with reaching_database(), database.begin() as connection:
        connection.execute(update(logins).where(logins.c.name == name).values(secret=secrets.token_hex()))


def read_logins(database: Engine) -> dict[str, Login]:
    """Sorted by name."""
    with reaching_database(), database.connect() as connection:
        return _read(connection)


def _read(connection: Connection) -> dict[str, Login]:
    return {row.name: _login(row) for row in connection.execute(select(logins).order_by(logins.c.name))}


def _login(row: Row[*tuple[Any, ...]]) -> Login:
    return Login(row.name, Role(row.role), Scope.model_validate_json(row.scope), row.secret)


def login_if_right(database: Engine, name: str, password: str) -> Login | None:
    with reaching_database(), database.connect() as connection:
        row = connection.execute(select(logins).where(logins.c.name == name)).first()
    try:
        # An unknown name is hashed too, so that timing does not reveal which names exist.
        _HASHER.verify(row.password_hash if row else _dummy_hash(), password)
    except VerificationError:
        return None
    return _login(row) if row else None


@cache
def _dummy_hash() -> str:
    return _HASHER.hash(secrets.token_hex())
