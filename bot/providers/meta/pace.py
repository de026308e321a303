"""Meta lets one person be sent a message every six seconds. A burst borrows from the time after it."""

import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.providers.messages import Address, TryLater
from bot.providers.meta.errors import TOO_FAST_FOR_ONE_PERSON
from bot.store.base import Store

SECONDS_APART = 6
# One fewer than Meta's 45, as its count starts a moment after ours.
BURST = 44
LONGEST_WAIT = 256
KEEP_SECONDS = 600


@asynccontextmanager
async def paced(store: Store, address: Address, now: float) -> AsyncIterator[None]:
    """Counts one message, or raises TryLater. Only one worker at a time sends to an address, so a note is enough."""
    name = f"meta-pace:{hashlib.sha256(address.id.encode()).hexdigest()[:32]}"
    borrowed_until, refusals = json.loads(await store.note(name) or "[0, 0]")
    if (wait := borrowed_until - now - (BURST - 1) * SECONDS_APART) > 0:
        raise TryLater("WhatsApp's pace for one person is reached", wait)
    await store.put_note(name, json.dumps([max(borrowed_until, now) + SECONDS_APART, 0]), KEEP_SECONDS)
    try:
        yield
    except TryLater as error:
        if error.code == TOO_FAST_FOR_ONE_PERSON:
            # Meta asks for waits of 1, 4, 16 seconds and so on.
            error.seconds = min(4**refusals, LONGEST_WAIT)
            await store.put_note(name, json.dumps([borrowed_until, refusals + 1]), KEEP_SECONDS)
        raise
