"""Messages that come before our reply has gone out."""

import pytest

from study.tables import interviews
from testkit.live import reply_to
from testkit.records import read_records


async def send(bot, phone, *texts):
    """Sends them together, and returns the one reply."""
    for text in texts:
        assert await phone.provider.post(phone.text(text)) == 200
    await bot.wait(seconds=41)
    reply = await reply_to(phone)
    assert await bot.unread(phone) == 0
    return reply.text


async def foods(bot):
    await bot.quiet()
    (record,) = read_records(bot.worker.database, unfinished=True)
    return [(food.occasion, food.words) for food in record.foods]


@pytest.mark.parametrize("channel", ["sms", "whatsapp", "telegram"])
async def test_a_burst_is_one_meal_with_one_reply(live, storage, channel):
    async with live.running(**storage, burst_seconds=10) as bot:
        phone = bot.phone(channel)
        for text in ("hi", "1", "1"):
            await send(bot, phone, text)
        assert "beans, mango" in await send(bot, phone, "beans", "mango")
        await send(bot, phone, "kale")
        assert await foods(bot) == [("breakfast", "beans"), ("breakfast", "mango"), ("lunch", "kale")]


async def test_a_double_tap_does_not_give_consent(live):
    async with live.running(burst_seconds=10) as bot:
        phone = bot.phone("sms")
        await send(bot, phone, "hi")
        await send(bot, phone, "1", "1")
        assert [row.question for row in await bot.rows(interviews)] == ["consent"]


async def test_a_reply_that_was_held_back_outlives_a_restart(live, storage):
    phone = live.phone("sms")
    async with live.running(**storage, burst_seconds=10) as bot:
        assert await phone.provider.post(phone.text("hi")) == 200
        assert await bot.unread(phone) == 0
    async with live.running(**storage, burst_seconds=10) as bot:
        await bot.wait(seconds=11)
        assert "language" in (await reply_to(phone)).text
