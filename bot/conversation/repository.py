"""The one way to change a conversation: load it, decide, and commit all that follows at once."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakValueDictionary

from bot.conversation.model import Conversation
from bot.providers.messages import Address, Outgoing
from bot.recent import Recent
from bot.store.archive import encode_event
from bot.store.base import Commit, Store
from dialogues.engine.state import Status
from study.events import StudyEvent
from study.rounds.case import ParticipationKind
from study.rounds.events import ParticipationEvent


@dataclass(frozen=True)
class Change:
    """What is committed together with the conversation. `entered` is the interview's status, if that is new."""

    events: tuple[StudyEvent, ...] = ()
    outgoing: tuple[Outgoing, ...] = ()
    entered: Status | None = None


# It edits the conversation, or returns None to leave it. It is asked again if another worker commits first.
# What it puts in must be as it would be read back, and not be edited later: the next decision may get the same object.
Decision = Callable[[Conversation, datetime], Awaitable[Change | None]]


class Conversations:
    def __init__(
        self,
        store: Store,
        clock: Callable[[], datetime],
        on_commit: Callable[[Conversation, Change], None] | None = None,
    ) -> None:
        self._store = store
        self._clock = clock
        self._on_commit = on_commit
        self._recent = Recent()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def change(self, address: str, decide: Decision, new: Address | None = None) -> bool:
        """True if something was committed. A missing conversation is made only with `new`."""
        # The lock keeps her messages in order within this worker; the revision guards against the others.
        async with self._locks.setdefault(address, asyncio.Lock()):
            return await self._change(address, decide, new)

    async def _change(self, address: str, decide: Decision, new: Address | None) -> bool:
        while True:
            if stored := await self._store.load(address):
                conversation = self._recent.take(address, stored.conversation)
            elif new:
                conversation = Conversation(address=new)
            else:
                return False
            now, was_stopped, was_stopped_here = self._clock(), conversation.stopped, conversation.stopped_here
            number = conversation.number
            if (change := await decide(conversation, now)) is None:
                return False
            if conversation.stopped:
                conversation.held.clear()
            events = change.events
            # An opt-out is news to a number that has only now been learnt.
            was_stopped_here &= not (conversation.stopped_here and conversation.number != number)
            if conversation.stopped_here > was_stopped_here or conversation.stopped < was_stopped:
                kind: ParticipationKind = "stop" if conversation.stopped else "start"
                events += tuple(
                    ParticipationEvent(kind=kind, at=now, address=str(at))
                    for at in (address, conversation.number)
                    if at
                )
            if conversation.stopped_here != was_stopped_here:
                await self._tell_twins(conversation.twins, conversation.stopped_here)
            commit = Commit(
                address,
                stored.revision if stored else "",
                conversation.encode(),
                conversation.keep_seconds,
                conversation.wake_at,
                tuple(outgoing.model_dump_json().encode() for outgoing in change.outgoing),
                tuple(map(encode_event, events)),
                discard_unsent=conversation.stopped and not was_stopped,
            )
            if await self._store.commit(commit, now.timestamp()):
                self._recent.keep(address, commit.conversation, conversation)
                if self._on_commit:
                    self._on_commit(conversation, change)
                return True

    async def _tell_twins(self, twins: list[Address], stopped: bool) -> None:
        """A commit cannot span two addresses. These come first, so an acknowledged opt-out holds on all."""

        async def decide(conversation: Conversation, now: datetime) -> Change:
            conversation.stopped_elsewhere = stopped
            return Change()

        # Without its lock, as two opt-outs at once would each wait for the other's.
        for twin in twins:
            await self._change(str(twin), decide, twin if stopped else None)
