"""Claims and leases are short, so that a dead worker's lapse soon. A live worker renews them as it works."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

from bot.store.base import Store, StoreUnavailable

T = TypeVar("T")

RENEW_SECONDS = 2
HOLD_SECONDS = 10
# While a program holds this lease, no other is sending invitations.
SCHEDULER_LEASE = "rounds"

Renew = Callable[[], Awaitable[object]]


@asynccontextmanager
async def leased(store: Store, name: str, owner: str | None = None) -> AsyncIterator[Renew | None]:
    """Gives the call that renews the lease, or None if another worker has it."""
    lease = partial(store.lease, name, owner or secrets.token_hex(8))
    if not await lease(HOLD_SECONDS):
        yield None
        return
    try:
        yield partial(lease, HOLD_SECONDS)
    finally:
        await lease(0)


async def renewing(work: Coroutine[None, None, T], renew: Renew) -> T:
    """Awaits `work`, calling `renew` meanwhile. No renewal outlasts it, so none can undo the caller's next step."""
    working = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([working], timeout=RENEW_SECONDS))[0]:
            with suppress(StoreUnavailable):
                await renew()
        return working.result()
    finally:
        working.cancel()
