"""Opens the SQL database, and brings its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from spreadsheets.private_file import create_private

MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 0x6D1E7
# Keepalives notice a vanished server in a minute, not the system's two hours. They do not cut off a slow query.
PATIENCE = {
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "15",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
# A provider waits 15 seconds for a webhook's answer, and one message can need several queries.
LOCK_SECONDS = 3

Row = dict[str, Any]


class DatabaseUnavailable(Exception):
    pass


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
    url = url.set(drivername="postgresql+psycopg", query={**PATIENCE, **url.query})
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
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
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
