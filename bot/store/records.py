"""The SQL database, as the running bot reaches it from the event loop."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine

from bot.store.batches import Batches
from study.database import LOCK_SECONDS, DatabaseUnavailable, limit_lock_waits, reaching_database

P = ParamSpec("P")
T = TypeVar("T")

CONNECTIONS = 4
# How long an optional query is waited for, and how long optional queries are skipped after one fails.
PATIENCE_SECONDS, REST_SECONDS = 2, 5
# A server that answers no call for this long is down. The driver would wait a minute, or for ever if it is frozen.
SILENCE_SECONDS = 8


class Records:
    def __init__(self, database: Engine) -> None:
        self._database = database
        # Separate threads, so that a database that hangs holds up no other work.
        self._threads = ThreadPoolExecutor(CONNECTIONS)
        self._answered_at = self._timed_out_at = self._resting_until = float("-inf")
        self._batches: dict[Callable[..., Any], Batches[tuple[object, ...]]] = {}

    async def run(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs `work` in one transaction. When a call times out, all calls queued for a thread fail at once."""
        asked_at = time.monotonic()

        def in_transaction() -> T:
            if asked_at < self._timed_out_at:
                raise DatabaseUnavailable("The database does not answer in time.")
            began_at = time.monotonic()
            try:
                with reaching_database(), self._database.begin() as connection:
                    limit_lock_waits(connection)
                    self._answered_at = time.monotonic()
                    return work(connection, *args, **kwargs)
            except DatabaseUnavailable:
                if time.monotonic() - began_at >= LOCK_SECONDS:
                    self._timed_out_at = time.monotonic()
                raise

        call = asyncio.get_running_loop().run_in_executor(self._threads, in_transaction)
        try:
            while not (await asyncio.wait([call], timeout=SILENCE_SECONDS))[0]:
                if time.monotonic() - self._answered_at >= SILENCE_SECONDS:
                    raise DatabaseUnavailable("The database is silent.")
            return call.result()
        finally:
            call.cancel()

    async def run_if_reachable(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """None if the database is down. For queries that an interview or an opt-out must not wait for."""
        if time.monotonic() >= self._resting_until:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    return await self.run(work, *args, **kwargs)
            except (DatabaseUnavailable, TimeoutError):
                self._resting_until = time.monotonic() + REST_SECONDS
        return None

    async def run_together(self, work: Callable[..., T], *keys: object) -> T | None:
        """Like `run_if_reachable`, but those who call while `work` runs share its next run, with all their keys.

        Each gets the whole result, and picks out its own part. A transaction costs as much as a turn of the dialogue,
        and many people begin at once when invitations have gone out.
        """
        if work not in self._batches:
            self._batches[work] = Batches(partial(self._run_once_for, work))
        result: T | None = await self._batches[work].run(keys)
        return result

    async def _run_once_for(self, work: Callable[..., T], callers: list[tuple[object, ...]]) -> list[T | None]:
        return [await self.run_if_reachable(work, *chain(*callers))] * len(callers)

    async def close(self) -> None:
        for batches in list(self._batches.values()):
            await batches.finish()
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Like `asyncio.to_thread`, but waits for the thread if cancelled, so that the database is not closed under it."""
    return await uninterrupted(asyncio.to_thread(work, *args, **kwargs))


async def uninterrupted(work: Awaitable[T]) -> T:
    """Awaits `work`. A cancellation takes effect only once it has ended."""
    running = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(running)
    finally:
        while not running.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([running])
