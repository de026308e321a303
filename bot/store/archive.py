"""Moves events from the store to SQL. Saving an event twice changes nothing, so any worker may do it."""

from pydantic import ConfigDict, TypeAdapter
from sqlalchemy import Engine

from bot.store.base import BATCH_PER_SHARD, Store
from bot.store.leases import leased
from bot.store.packing import pack, unpack
from bot.store.records import in_thread
from study.events import StudyEvent
from study.saving import save_events

LEASE = "archive"
# After a smaller batch the job waits for its next tick, as a small batch costs nearly as much as a large one.
FULL_BATCH = 256

_EVENT: TypeAdapter[StudyEvent] = TypeAdapter(StudyEvent, config=ConfigDict(hide_input_in_errors=True))


def encode_event(event: StudyEvent) -> bytes:
    return pack(event)


def decode_event(payload: bytes) -> StudyEvent:
    return _EVENT.validate_json(unpack(payload))


async def archive_in_turn(store: Store, database: Engine) -> bool:
    """Saves a batch if this worker gets the lease. True if many more events may be waiting."""
    async with leased(store, LEASE) as lease:
        return lease is not None and await archive_batch(store, database) >= FULL_BATCH


async def archive_batch(store: Store, database: Engine) -> int:
    """Returns how many events it saved."""
    batch = await store.events()
    if batch:
        payloads = [event.payload for event in batch]
        await in_thread(save_events, database, map(decode_event, payloads))
        await store.forget(batch)
    return len(batch)


async def archive_waiting(store: Store, database: Engine) -> None:
    """Saves at least the events that are waiting now, then stops, as a busy bot never runs out of them."""
    for _ in range((await store.backlog())["events"] // BATCH_PER_SHARD + 1):
        if not await archive_batch(store, database):
            return
