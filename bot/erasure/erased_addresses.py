"""An erased address is ignored until it sends START. A note in the store marks each such address."""

import asyncio

from bot.conversation import notices
from bot.conversation.arrival import Arrival
from bot.conversation.model import Change
from bot.runtime import Runtime
from bot.store.base import Store
from study.privacy.marks import Erasure, Erasures, mark, opt_in, read_erasures
from study.roster.codes import code_in
from study.roster.people import has_roster


async def note_addresses(store: Store, erasure: Erasure) -> None:
    await asyncio.gather(*(store.put_note(f"erased:{m}", "yes") for m in erasure.marks if m.startswith("address:")))


async def is_erased(bot: Runtime, arrival: Arrival) -> bool:
    """Whether to ignore the message. That includes one sent before the erasure and fetched again later."""
    conversation, missed_at = arrival.conversation, arrival.incoming.missed_at
    address, sent_at = str(conversation.address), missed_at or arrival.now
    if conversation.enumerator or (conversation.state and not missed_at) or not await _is_noted(bot.store, address):
        return False
    listed = await bot.records.run(read_erasures, [mark("address", address)])
    if arrival.command == "start" and all(sent_at > erasure.at for erasure in listed):
        return False
    return Erasures(listed).covers("address", address, sent_at)


async def welcome_back(bot: Runtime, arrival: Arrival) -> Change | None:
    """Handles START from an erased address. With no roster, or with a new code, the message goes on to an interview."""
    conversation, address = arrival.conversation, str(arrival.conversation.address)
    if conversation.enumerator or conversation.current or arrival.command != "start":
        return None
    has_returned = await _is_noted(bot.store, address) and await bot.records.run(opt_in, address)
    if not has_returned or code_in(arrival.text) or not await bot.records.run(has_roster):
        return None
    voices = notices.voices(bot.context, conversation.address.channel, [None])
    return arrival.notice(notices.notice(voices, "privacy.returned"))


async def _is_noted(store: Store, address: str) -> bool:
    return bool(await store.note(f"erased:{mark('address', address)}"))
