"""The one way to change a conversation: load it, decide, and commit all that follows at once."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from weakref import WeakValueDictionary

from bot.conversation import opt_outs
from bot.conversation.model import Change, Conversation
from bot.providers.messages import Address
from bot.store.base import Clock, Store

# Edits the conversation, or returns None to leave it. It runs again if another worker commits first.
Decision = Callable[[Conversation, datetime], Awaitable[Change | None]]


class Conversations:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.on_commit: Callable[[Conversation, Change], None] = lambda *_: None

    async def load(self, address: str) -> Conversation | None:
        stored = await self._store.load(address)
        return Conversation.decode(stored.conversation) if stored else None

    async def change(self, address: str, decide: Decision, new: Address | None = None) -> bool:
        """True if something was committed. A missing conversation is made only if `new` gives its address."""
        # The lock keeps an address's messages in order within this worker; the revision guards against the others.
        async with self._locks.setdefault(address, asyncio.Lock()):
            return await self._change(address, decide, new)

    async def _change(self, address: str, decide: Decision, new: Address | None) -> bool:
        while True:
            if stored := await self._store.load(address):
                conversation = Conversation.decode(stored.conversation)
            elif new:
                conversation = Conversation(address=new)
            else:
                return False
            now, before = self._clock(), conversation.model_copy(update={"interviews": {**conversation.interviews}})
            if (change := await decide(conversation, now)) is None:
                return False
            effects = opt_outs.effects_of(before, conversation, now)
            # A commit covers one address, so the twins go first: an acknowledged opt-out then holds on all of them.
            # They take no lock, as two opt-outs at once would each wait for the other's.
            for twin in effects.twins:
                stopped = conversation.stopped_here
                await self._change(str(twin), partial(opt_outs.follow_twin, stopped), twin if stopped else None)
            revision, events = stored.revision if stored else "", change.events + effects.events
            commit = conversation.as_commit(revision, change.outgoing, events, discard_unsent=effects.discards_unsent)
            if await self._store.commit(commit, now.timestamp()):
                self.on_commit(conversation, change)
                return True
