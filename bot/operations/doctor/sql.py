"""The SQL database and the SQLite files. Nothing is created or migrated here."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, func, inspect, make_url, select

from bot.config.findings import Finding, fault, ok, warning
from bot.config.settings import Settings
from study.database import DatabaseUnavailable, connect_database, reaching_database, revision_of, revisions
from study.tables import metadata

LEAST_FREE_BYTES = 200_000_000
RESTORE = "Move it away, and run dietchat restore on your latest backup."


def check_records(settings: Settings) -> Iterator[Finding]:
    try:
        if settings.records_url.startswith("sqlite"):
            path = Path(make_url(settings.records_url).database or "")
            findings = list(check_file(path))
            yield from findings
            if any(finding.status == "fault" for finding in findings) or not path.exists():
                return
        with connect_database(settings.records_url) as engine, reaching_database(), engine.connect() as connection:
            yield from _check_tables(connection)
            if engine.name == "postgresql":
                yield from _check_postgres(connection)
    except DatabaseUnavailable as error:
        yield fault(str(error), "Start the database, or mend DIETCHAT_DATABASE_URL. In a password, write @ as %40.")


def check_file(path: Path) -> Iterator[Finding]:
    path = path.absolute()
    folder = next(parent for parent in path.parents if os.path.exists(parent))  # noqa: PTH110 (never raises)
    if not folder.is_dir() or not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        yield fault(f"{path} cannot be written.", "Set DIETCHAT_DATA_DIR to a folder that this user owns.")
        return
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
        yield warning(f"The disk of {path} has {free // 10**6} MB left.", "Make room: a full disk stops interviews.")
    if not path.exists():
        yield ok(f"{path} will be created at the first start.")
        return
    try:
        with closing(sqlite3.connect(path)) as file:
            file.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield ok(f"{path} opens, and can be written.")
    except sqlite3.DatabaseError as error:
        yield fault(f"{path}: {error}.", f"See that no other program holds it. If it is damaged: {RESTORE}")


def _check_tables(connection: Connection) -> Iterator[Finding]:
    revision, known = revision_of(connection), revisions()
    if revision is None:
        yield ok("The database answers. Its tables will be created at the first start.")
    elif revision not in known:
        yield fault(f"The database was written by a newer dietchat (migration {revision}).", "Upgrade dietchat.")
    elif revision != known[-1]:
        message = f"The tables are at migration {revision}, and will go to {known[-1]} at the next start."
        yield warning(message, "Take a backup first, with the dietchat that wrote them.")
    elif missing := sorted(metadata.tables.keys() - inspect(connection).get_table_names()):
        yield fault(f"Tables are missing: {', '.join(missing)}.", "Restore your latest backup into a new database.")
    else:
        yield ok(f"The tables are up to date (migration {revision}).")


def _check_postgres(connection: Connection) -> Iterator[Finding]:
    def setting(name: str) -> object:
        return connection.scalar(select(func.current_setting(name)))

    if setting("transaction_read_only") == "on":
        yield fault("The database is read-only.", "Point DIETCHAT_DATABASE_URL at the primary server.")
    if not connection.scalar(select(func.has_schema_privilege(func.current_schema(), "CREATE"))):
        yield fault("This user may not create tables, as migrations do.", "Make the user the database's owner.")
    for name in ("fsync", "synchronous_commit"):
        if setting(name) == "off":
            yield warning(f"PostgreSQL has {name} off, so a power cut can lose interviews.", f"Set {name} = on.")
