"""Who may open the dashboard."""

import re
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Final

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Engine, delete, insert, select, update

from bot.errors import UserError
from bot.operations.roles import ALLOWED, Need, Role
from study.database import reaching_database
from study.rounds.notes import put_note
from study.scope import EVERYONE, Scope
from study.tables import logins

SHORTEST_PASSWORD: Final = 10
# Followed by a login's name, notes when it was removed, so that no older backup brings it back.
REMOVED: Final = "login-removed:"
_HASHER = PasswordHasher()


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


def set_login(database: Engine, name: str, password: str, role: Role = Role.ANALYST, scope: Scope = EVERYONE) -> None:
    """A new password also logs that user out everywhere."""
    if not re.fullmatch(r"[\w.@-]{1,64}", name):
        raise UserError("A name has up to 64 letters, digits and . @ - _, with no spaces.")
    if len(password) < SHORTEST_PASSWORD:
        raise UserError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    row = {"name": name, "password_hash": _HASHER.hash(password), "secret": secrets.token_hex()}
    row |= {"role": role, "scope": scope.model_dump_json()}
    with reaching_database(), database.begin() as connection:
        connection.execute(delete(logins).where(logins.c.name == name))
        connection.execute(insert(logins), row)


def remove_login(database: Engine, name: str) -> bool:
    with reaching_database(), database.begin() as connection:
        if was_there := connection.execute(delete(logins).where(logins.c.name == name)).rowcount > 0:
            put_note(connection, f"{REMOVED}{name}", datetime.now(UTC).isoformat())
        return was_there


def end_visits(database: Engine, name: str) -> None:
    with reaching_database(), database.begin() as connection:
        connection.execute(update(logins).where(logins.c.name == name).values(secret=secrets.token_hex()))


def read_logins(database: Engine) -> dict[str, Login]:
    """Sorted by name."""
    with reaching_database(), database.connect() as connection:
        rows = connection.execute(select(logins).order_by(logins.c.name))
        return {
            row.name: Login(row.name, Role(row.role), Scope.model_validate_json(row.scope), row.secret) for row in rows
        }


def secret_if_right(database: Engine, name: str, password: str) -> str | None:
    with reaching_database(), database.connect() as connection:
        row = connection.execute(select(logins).where(logins.c.name == name)).first()
    try:
        # An unknown name is hashed too, so that timing does not reveal which names exist.
        _HASHER.verify(row.password_hash if row else _nobody(), password)
    except VerificationError:
        return None
    return str(row.secret) if row else None


@cache
def _nobody() -> str:
    return _HASHER.hash(secrets.token_hex())
