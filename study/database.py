"""Opens the SQL database, and brings its tables up to date."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any, TypeVar

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    Engine,
    FromClause,
    Table,
    cast,
    create_engine,
    event,
    func,
    literal,
    make_url,
    select,
    type_coerce,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from spreadsheets.private_file import create_private

MIGRATIONS = Path(__file__).parent / "migrations"
# Keepalives notice a vanished server in a minute, not the system's two hours. They do not cut off a slow query.
_POSTGRES_TIMEOUTS = {
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "15",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
# A provider waits 15 seconds for a webhook's answer, and one message can need several queries.
LOCK_SECONDS = 3

Row = dict[str, Any]
T = TypeVar("T")


class DatabaseUnavailable(Exception):
    pass


class Lock(IntEnum):
    """The keys of PostgreSQL's advisory locks. SQLite has only its one lock for writing."""

    MIGRATION = 0x6D1E7
    REVIEW = 0x6D1E8
    ERASURE = 0x6D1EA
    BUDGET = 0x6D1EF
    ROSTER = 0x6D1F0
    CONFIGURATION = 0x6D1F1


@contextmanager
def open_database(url: str) -> Iterator[Engine]:
    with connect_database(url) as engine:
        migrate(engine)
        yield engine


@contextmanager
def connect_database(url: str) -> Iterator[Engine]:
    """Connects without migrating the tables."""
    try:
        engine = _engine(url)
    except (ArgumentError, ValueError):
        raise DatabaseUnavailable("The database URL cannot be read.") from None
    except OSError as error:
        raise DatabaseUnavailable(f"The database cannot be created: {error}") from None
    try:
        yield engine
    finally:
        # The thread of a cancelled job may still hold a connection, which is closed as it comes back.
        event.listen(engine.pool, "checkin", lambda _, entry: entry.close())
        engine.dispose()


@contextmanager
def reaching_database() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        # Only the first line is shown, as later ones can quote a row.
        cause = str(error.orig).partition("\n")[0]
        raise DatabaseUnavailable(f"The database cannot be used: {cause}") from None


def take_lock(connection: Connection, lock: Lock, *, shared: bool = False) -> None:
    """Holds it until this transaction ends."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}({lock.value})")
    # SQLite's driver begins a transaction only to write, so one that has begun holds the lock already.
    elif not connection.connection.in_transaction:
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def limit_lock_waits(connection: Connection) -> None:
    """Applies until this transaction ends. SQLite needs none: readers never wait, and writers have a timeout."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'")


def _engine(text: str) -> Engine:
    url = make_url(text)
    if url.get_backend_name() == "sqlite":
        create_private(Path(url.database or ""))
        engine = create_engine(url, hide_parameters=True, connect_args={"timeout": 30})
        # Erased rows are overwritten at once, and not only when the file is next rewritten.
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA secure_delete = ON").close())
        return engine
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRES_TIMEOUTS, **url.query})
    return create_engine(url, hide_parameters=True, pool_pre_ping=True)


def revisions() -> list[str]:
    """The migrations that this dietchat has, oldest first."""
    return [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()][::-1]


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def migrate(engine: Engine, revision: str = "head") -> None:
    """In one transaction and under a lock, as several programs may start together."""
    with reaching_database(), engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
        take_lock(connection, Lock.MIGRATION)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(config, revision)
        except CommandError as error:
            raise DatabaseUnavailable(f"The database was written by a newer dietchat ({error}).") from None


@contextmanager
def snapshot(database: Engine) -> Iterator[Connection]:
    """A connection that sees all tables as they were at one moment, and holds up no writer."""
    with reaching_database(), database.connect() as connection:
        if database.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def add_missing(connection: Connection, table: Table, rows: list[Row]) -> None:
    if rows:
        connection.execute(insert_into(connection, table).on_conflict_do_nothing(), rows)


def insert_into(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def count_in(connection: Connection, rows: FromClause, *conditions: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(rows).where(*conditions)).scalar_one()


def count_distinct(connection: Connection, column: ColumnElement[Any], *conditions: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count(column.distinct())).where(*conditions)).scalar_one()


def count_by(connection: Connection, key: ColumnElement[Any], *conditions: ColumnElement[bool]) -> Counter[str]:
    query = select(key, func.count()).where(*conditions).group_by(key)
    return Counter({row[0]: row[1] for row in connection.execute(query)})


def has_any(connection: Connection, rows: FromClause, *conditions: ColumnElement[bool]) -> bool:
    return connection.scalar(select(literal(1)).select_from(rows).where(*conditions).limit(1)) is not None


def in_batches(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """A statement takes only so many parameters."""
    return (values[start : start + size] for start in range(0, len(values), size))


def json_text(connection: Connection | Engine, column: ColumnElement[Any], *path: str) -> ColumnElement[Any]:
    """The value at that path, or null. No key may hold a double quote or a backslash."""
    value: Any = cast(column, JSON) if connection.dialect.name == "postgresql" else type_coerce(column, JSON)
    for key in path:
        value = value[key]
    text: ColumnElement[Any] = value.as_string()
    return text
