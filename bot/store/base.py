"""What the bot needs of a store. Contents are opaque bytes; times are Unix seconds."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

Clock = Callable[[], datetime]

# A call for the oldest events, timers or outboxes gives at least this many of each shard's, if it has them.
BATCH_PER_SHARD = 32


class StoreUnavailable(Exception):
    """The call may or may not have taken effect. Repeating it is safe."""


@dataclass(frozen=True)
class Stored:
    revision: str
    conversation: bytes


@dataclass(frozen=True)
class Commit:
    """Everything that one turn changes. `after` is the revision that the turn read, or "" if there was none."""

    address: str
    after: str
    conversation: bytes
    keep_seconds: int | None
    wake_at: float | None = None
    outgoing: tuple[bytes, ...] = ()
    events: tuple[bytes, ...] = ()
    discard_unsent: bool = False


@dataclass(frozen=True)
class Claim:
    """The first message in an address's outbox. No two messages have the same payload."""

    address: str
    payload: bytes
    attempt: int


@dataclass(frozen=True)
class Event:
    id: str
    payload: bytes


class Store(Protocol):
    async def load(self, address: str) -> Stored | None: ...

    async def commit(self, commit: Commit, now: float) -> bool:
        """All or nothing. False if another turn came first."""

    async def remove(self, address: str, revision: str) -> bool:
        """Deletes a conversation with its timer, but not its outbox. False if another turn came first."""

    async def claim_timers(self, now: float, until: float) -> list[str]:
        """Some addresses whose timers are due. Each comes up again at `until`, unless a commit moves its timer."""

    async def waiting(self, now: float) -> list[str]:
        """Some addresses with a message that can be claimed."""

    async def has_unsent(self, address: str) -> bool: ...

    async def unsent(self, address: str) -> list[bytes]: ...

    async def backlog(self) -> dict[str, int]:
        """How many `outboxes` hold a message, and how many `events` wait for SQL."""

    async def claim(self, address: str, now: float, until: float) -> Claim | None:
        """Counts an attempt, and keeps every other sender off this address until the claim ends or lapses."""

    async def settle(self, claim: Claim, now: float, event: bytes | None = None) -> bool:
        """Removes the message. True if another waits behind it."""

    async def postpone(self, claim: Claim, until: float, *, attempted: bool) -> None: ...

    async def events(self) -> list[Event]:
        """Some of the oldest events. They stay until forgotten."""

    async def forget(self, events: Sequence[Event]) -> None: ...

    async def count(self, name: str, amount: int, keep_seconds: int) -> int:
        """Adds to a counter that all workers share, and returns its total."""

    async def lease(self, name: str, owner: str, seconds: float) -> bool:
        """Takes or renews the lease on a job that only one worker may do. With 0 seconds, gives it up."""

    async def note(self, name: str) -> str | None: ...

    async def put_note(self, name: str, value: str, keep_seconds: int | None = None) -> None: ...

    def every_conversation(self) -> AsyncIterator[tuple[bytes, list[bytes]]]:
        """Each conversation with its outbox, read together. One may come twice if others are writing."""

    def every_event(self) -> AsyncIterator[bytes]:
        """At least the events that were waiting at the start and are not forgotten meanwhile."""

    async def every_note(self) -> dict[str, str]:
        """Those that are kept for good."""

    async def rewrite_files(self) -> bool:
        """Rewrites the files, so that deleted data leaves the disk. False if the store is too busy now."""

    async def close(self) -> None: ...


def system_clock() -> datetime:
    return datetime.now(UTC)
