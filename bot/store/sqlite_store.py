"""Conversations in one SQLite file, which the workers of one machine can share."""

import secrets
import time
from collections.abc import AsyncIterator, Sequence
from itertools import groupby
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from bot.store.base import Claim, Commit, Event, Stored, StoreUnavailable
from bot.store.records import in_thread
from bot.store.sqlite_file import SqliteFile, rewrite

BATCH = 512


class SqliteStore:
    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    @classmethod
    async def connect(cls, path: Path) -> Self:
        file = SqliteFile(path)
        try:
            await file.transaction(_drop_expired)
        except StoreUnavailable:
            await file.close()
            raise
        return cls(file)

    async def load(self, address: str) -> Stored | None:
        rows = await self._file.rows("SELECT revision, body FROM conversations WHERE address = ?", address)
        return Stored(*rows[0]) if rows else None

    async def commit(self, commit: Commit, now: float) -> bool:
        return await self._file.transaction(lambda db: _commit(db, commit, now))

    async def remove(self, address: str, revision: str) -> bool:
        query = "DELETE FROM conversations WHERE address = ? AND revision = ? RETURNING address"
        return bool(await self._file.rows(query, address, revision))

    async def claim_timers(self, now: float, until: float) -> list[str]:
        await self._file.transaction(_drop_expired)
        due = "SELECT address FROM conversations WHERE wake_at <= ? ORDER BY wake_at LIMIT ?"
        query = f"UPDATE conversations SET wake_at = ? WHERE address IN ({due}) RETURNING address"
        return [address for (address,) in await self._file.rows(query, until, now, BATCH)]

    async def waiting(self, now: float) -> list[str]:
        rows = await self._file.rows("SELECT address FROM due WHERE at <= ? ORDER BY at LIMIT ?", now, BATCH)
        return [address for (address,) in rows]

    async def has_unsent(self, address: str) -> bool:
        return bool(await self._file.rows("SELECT 1 FROM due WHERE address = ?", address))

    async def unsent(self, address: str) -> list[bytes]:
        rows = await self._file.rows("SELECT payload FROM outbox WHERE address = ? ORDER BY id", address)
        return [payload for (payload,) in rows]

    async def backlog(self) -> dict[str, int]:
        (sizes,) = await self._file.rows("SELECT (SELECT count(*) FROM due), (SELECT count(*) FROM events)")
        return dict(zip(("outboxes", "events"), sizes, strict=True))

    async def claim(self, address: str, now: float, until: float) -> Claim | None:
        def claim(db: Connection) -> Claim | None:
            query = "UPDATE due SET at = ?, attempts = attempts + 1 WHERE address = ? AND at <= ? RETURNING attempts"
            rows = db.execute(query, (until, address, now)).fetchall()
            payload = _first_payload(db, address)
            return Claim(address, payload, rows[0][0]) if rows and payload else None

        return await self._file.transaction(claim)

    async def settle(self, claim: Claim, now: float, event: bytes | None = None) -> bool:
        return await self._file.transaction(lambda db: _settle(db, claim, now, event))

    async def postpone(self, claim: Claim, until: float, *, attempted: bool) -> None:
        def postpone(db: Connection) -> None:
            if _first_payload(db, claim.address) == claim.payload:
                made = claim.attempt if attempted else claim.attempt - 1
                query = "UPDATE due SET at = ?, attempts = ? WHERE address = ? AND attempts = ?"
                db.execute(query, (until, made, claim.address, claim.attempt))

        await self._file.transaction(postpone)

    async def events(self) -> list[Event]:
        rows = await self._file.rows("SELECT id, payload FROM events ORDER BY id LIMIT ?", BATCH)
        return [Event(str(number), payload) for number, payload in rows]

    async def forget(self, events: Sequence[Event]) -> None:
        ids = [(int(event.id),) for event in events]
        await self._file.transaction(lambda db: db.executemany("DELETE FROM events WHERE id = ?", ids).close())

    async def count(self, name: str, amount: int, keep_seconds: int) -> int:
        query = "INSERT INTO shared VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value"
        rows = await self._file.rows(f"{query} RETURNING value", f"count:{name}", amount, time.time() + keep_seconds)
        return int(rows[0][0])

    async def lease(self, name: str, owner: str, seconds: float) -> bool:
        query = """
            INSERT INTO shared VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at
            WHERE value = excluded.value OR expires_at <= ? RETURNING name
        """
        now = time.time()
        return bool(await self._file.rows(query, f"lease:{name}", owner, now + seconds, now))

    async def note(self, name: str) -> str | None:
        rows = await self._file.rows("SELECT value FROM shared WHERE name = ?", f"note:{name}")
        return str(rows[0][0]) if rows else None

    async def put_note(self, name: str, value: str, keep_seconds: int | None = None) -> None:
        expires_at = keep_seconds and time.time() + keep_seconds
        await self._file.rows("REPLACE INTO shared VALUES (?, ?, ?)", f"note:{name}", value, expires_at)

    async def every_conversation(self) -> AsyncIterator[tuple[bytes, list[bytes]]]:
        page = "SELECT address, body FROM conversations WHERE address > ? ORDER BY address LIMIT ?"
        query = f"SELECT address, body, payload FROM ({page}) LEFT JOIN outbox USING (address) ORDER BY address, id"
        after = ""
        while rows := await self._file.rows(query, after, BATCH):
            for (_, body), outbox in groupby(rows, lambda row: row[:2]):
                yield body, [payload for *_, payload in outbox if payload]
            after = rows[-1][0]

    async def every_event(self) -> AsyncIterator[bytes]:
        # Newest first, so that the loop ends however fast new events come.
        query, before = "SELECT id, payload FROM events WHERE id < ? ORDER BY id DESC LIMIT ?", float("inf")
        while rows := await self._file.rows(query, before, BATCH):
            for _, payload in rows:
                yield payload
            before = rows[-1][0]

    async def every_note(self) -> dict[str, str]:
        rows = await self._file.rows("SELECT name, value FROM shared WHERE name LIKE 'note:%' AND expires_at IS NULL")
        return {name.removeprefix("note:"): str(value) for name, value in rows}

    async def rewrite_files(self) -> bool:
        return await in_thread(rewrite, str(self._file.path))

    async def close(self) -> None:
        await self._file.close()


def _commit(db: Connection, commit: Commit, now: float) -> bool:
    address = commit.address
    stored = db.execute("SELECT revision FROM conversations WHERE address = ?", (address,)).fetchone()
    if (stored[0] if stored else "") != commit.after:
        return False
    expires_at = None if commit.keep_seconds is None else time.time() + commit.keep_seconds
    row = (address, secrets.token_hex(8), expires_at, commit.wake_at, commit.conversation)
    db.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?, ?)", row)
    if commit.discard_unsent:
        db.execute("DELETE FROM outbox WHERE address = ?", (address,))
        db.execute("DELETE FROM due WHERE address = ?", (address,))
    for payload in commit.outgoing:
        db.execute("INSERT INTO outbox (address, payload) VALUES (?, ?)", (address, payload))
        db.execute("INSERT OR IGNORE INTO due VALUES (?, ?, 0)", (address, now))
    db.executemany("INSERT INTO events (payload) VALUES (?)", [(event,) for event in commit.events])
    return True


def _settle(db: Connection, claim: Claim, now: float, event: bytes | None) -> bool:
    if _first_payload(db, claim.address) != claim.payload:
        return False
    db.execute("DELETE FROM outbox WHERE id = (SELECT min(id) FROM outbox WHERE address = ?)", (claim.address,))
    if event:
        db.execute("INSERT INTO events (payload) VALUES (?)", (event,))
    if _first_payload(db, claim.address) is None:
        db.execute("DELETE FROM due WHERE address = ?", (claim.address,))
        return False
    db.execute("UPDATE due SET at = ?, attempts = 0 WHERE address = ?", (now, claim.address))
    return True


def _first_payload(db: Connection, address: str) -> bytes | None:
    row = db.execute("SELECT payload FROM outbox WHERE address = ? ORDER BY id LIMIT 1", (address,)).fetchone()
    return bytes(row[0]) if row else None


def _drop_expired(db: Connection) -> None:
    db.execute("DELETE FROM conversations WHERE expires_at <= ?", (time.time(),))
    db.execute("DELETE FROM shared WHERE expires_at <= ?", (time.time(),))
