"""The SQLite store's file: its tables, durable transactions that run off the event loop, and rewriting it."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from bot.store.base import StoreUnavailable
from bot.store.batches import Batches
from spreadsheets.private_file import create_private

T = TypeVar("T")

PATIENCE_SECONDS = 2
VERSION = 1
SCHEMA = f"""
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA secure_delete = ON;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS conversations (
    address TEXT PRIMARY KEY, revision TEXT NOT NULL, expires_at REAL, wake_at REAL, body BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS conversations_expiry ON conversations (expires_at);
CREATE INDEX IF NOT EXISTS conversations_timer ON conversations (wake_at);
CREATE TABLE IF NOT EXISTS outbox (id INTEGER PRIMARY KEY, address TEXT NOT NULL, payload BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS outbox_order ON outbox (address, id);
CREATE TABLE IF NOT EXISTS due (address TEXT PRIMARY KEY, at REAL NOT NULL, attempts INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS due_order ON due (at);
CREATE TABLE IF NOT EXISTS events (id INTEGER PRIMARY KEY AUTOINCREMENT, payload BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS shared (name TEXT PRIMARY KEY, value NOT NULL, expires_at REAL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class _Job(Generic[T]):
    work: Callable[[sqlite3.Connection], T]
    writes: bool


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._connection: sqlite3.Connection | None = None
        self._batches = Batches[_Job[Any]](
            lambda jobs: asyncio.wrap_future(self._thread.submit(self._commit_together, jobs))
        )

    async def rows(self, query: str, *values: object) -> list[Any]:
        return await self._run(_Job(lambda db: db.execute(query, values).fetchall(), not query.startswith("SELECT")))

    async def transaction(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await self._run(_Job(work, writes=True))

    async def close(self) -> None:
        await self._batches.finish()
        if self._connection:
            await asyncio.wrap_future(self._thread.submit(self._connection.close))
        self._thread.shutdown()

    async def _run(self, job: _Job[T]) -> T:
        try:
            result: T = await self._batches.run(job)
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreUnavailable(f"{self.path}: {error}") from error
        return result

    def _commit_together(self, jobs: list[_Job[Any]]) -> list[Any]:
        with self._open() as db:
            db.execute("BEGIN IMMEDIATE" if any(job.writes for job in jobs) else "BEGIN")
            return [job.work(db) for job in jobs]

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            create_private(self.path)
            self._connection = sqlite3.connect(self.path, isolation_level=None)
            if self._connection.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise StoreUnavailable(f"{self.path} was written by a newer dietchat.")
            self._connection.executescript(SCHEMA)
        return self._connection


def rewrite(file: str) -> bool:
    """Purges deleted data from the file. False if a long reader, such as an export, or a full disk prevents it.

    Even secure_delete leaves fragments where a page was rearranged, and the write-ahead log holds whole old pages.
    """
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(file, timeout=PATIENCE_SECONDS)) as connection:
        if _empty_log(connection):
            connection.execute("VACUUM")
            return _empty_log(connection)
    return False


def _empty_log(connection: sqlite3.Connection) -> bool:
    is_busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy
