"""Erasing someone from a running bot, and searching both stores for what is left of her."""

import asyncio
import zlib

from sqlalchemy import select

from bot.operations import erasure
from study.tables import metadata

PHONE = "+254712345678"
AMINA = {"id": "HER-0417", "phone": PHONE, "language": "en", "name": "Aminata"}
GRACE = {"id": "OTHER-22", "phone": "+254722000111", "language": "en", "name": "Gracious"}
HERS = ("HER-0417", "712345678", "Aminata", "zorblat")


async def erase(bot, who):
    settings, person = bot.worker.settings, erasure.Who(who, country="KE")
    preview = await asyncio.to_thread(erasure.preview_erasure, settings, person)
    await asyncio.to_thread(erasure.erase, settings, person, preview, bot.clock)
    return preview


async def let_finish(bot):
    """What the bot's job does every few seconds."""
    await bot.quiet()
    await bot.worker.eraser.copy_list()
    while not await bot.worker.eraser.finish():
        pass


async def contents(store, database):
    """Each row, conversation, unsent message, waiting event and note as text, after its place."""
    with database.connect() as connection:
        found = [
            (table.name, repr(row._asdict()))
            for table in metadata.sorted_tables
            for row in connection.execute(select(table))
        ]
    async for body, unsent in store.every_conversation():
        found += [("conversation", zlib.decompress(body).decode()), *(("outbox", each.decode()) for each in unsent)]
    found += [("event", zlib.decompress(each).decode()) async for each in store.every_event()]
    found += [("due", address) for address in await store.waiting(float(2**40))]
    return [*found, *(("note", f"{name} {value}") for name, value in (await store.every_note()).items())]


async def places_with(bot, *words):
    found = await contents(bot.worker.store, bot.worker.database)
    return {place for place, text in found if any(word in text for word in words)}


async def tell_breakfast(field, phone, words="zorblat"):
    """Leaves an interview open, with her words in it."""
    if "agree" not in await field.say(phone, "hi"):
        await field.say(phone, "English")
    await field.say(phone, "1")
    return await field.say(phone, words)


def bytes_in(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())
