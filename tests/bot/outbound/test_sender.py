import asyncio
import time

import pytest

from bot.outbound.sender import ATTEMPTS, LONGEST_PAUSE
from bot.store import leases as renewal
from bot.store.leases import HOLD_SECONDS
from study.tables import interviews, undelivered
from testkit.live import ask, reply_to
from testkit.servers import RedisServer
from testkit.telegram import bad_request, telegram_error
from testkit.twilio import twilio_error


async def test_a_throttled_message_waits_as_told_keeps_its_place_and_holds_up_nobody_else(bot):
    her, other = bot.phone("telegram"), bot.phone("telegram", 7)
    bot.telegram.faults["sendMessage"] = [telegram_error(429, "Too Many Requests", retry_after=120)]
    for text in ("hi", "1"):
        await bot.telegram.post(her.text(text))
        await bot.quiet()
    first = await ask(other, "hi")
    bot.clock.advance(seconds=60)
    await bot.quiet()
    assert await bot.unread(her) == 0
    bot.clock.advance(seconds=60)
    assert (await reply_to(her)).text == first.text != (await reply_to(her)).text


@pytest.mark.parametrize("fault", [twilio_error(20429, 429), twilio_error(20500, 500), twilio_error(21611)])
async def test_a_passing_fault_is_retried(bot, fault):
    bot.twilio.faults["Messages"] = [fault]
    await ask(bot.phone("sms"), "hi")
    assert bot.twilio.calls == ["Messages"] * 2


@pytest.mark.parametrize(
    ("channel", "call", "fault", "reason"),
    [
        ("telegram", "sendMessage", bad_request("chat not found"), "not found"),
        ("sms", "Messages", twilio_error(21614), "21614"),
        ("whatsapp", "Messages", twilio_error(63016), "63016"),
    ],
)
async def test_a_refused_message_is_listed_and_the_next_goes_out(bot, channel, call, fault, reason):
    phone = bot.phone(channel)
    phone.provider.faults[call] = [fault]
    await phone.provider.post(phone.text("hi"))
    await ask(phone, "1")
    (row,) = await bot.rows(undelivered)
    assert reason in row.reason
    assert phone.provider.calls.count(call) == 2


async def test_attempts_end(bot):
    bot.twilio.faults["Messages"] = [twilio_error(20500, 500)] * 99
    await bot.twilio.post(bot.phone("sms").text("hi"))
    for _ in range(ATTEMPTS + 2):
        await bot.worker.sender.drain(10)
        bot.clock.advance(seconds=LONGEST_PAUSE)
        await bot.worker.sender.sweep()
    assert len(await bot.rows(undelivered)) == 1
    assert len(bot.twilio.calls) == ATTEMPTS


@pytest.mark.parametrize("channel", ["telegram", "sms"])
async def test_the_providers_word_that_she_opted_out_stops_the_interview(bot, channel):
    phone = bot.phone(channel)
    bot.telegram.blocked_by.add(phone.id)
    bot.twilio.unsubscribed.add(phone.id)
    await phone.provider.post(phone.text("hi"))
    assert [row.status for row in await bot.rows(interviews)] == ["stopped"]


async def test_a_question_still_waiting_is_not_sent_after_a_stop(bot):
    phone = bot.phone("telegram")
    bot.telegram.faults["sendMessage"] = [telegram_error(429, "Too Many Requests", retry_after=120)]
    await bot.telegram.post(phone.text("hi"))
    await bot.quiet()
    assert not (await ask(phone, "stop")).buttons
    bot.clock.advance(minutes=5)
    await bot.quiet()
    assert await bot.unread(phone) == 0


async def test_what_a_dead_worker_had_claimed_goes_out(live, storage):
    phone = live.phone("telegram")
    live.telegram.faults["sendMessage"] = [telegram_error(429, "Too Many Requests", retry_after=120)]
    async with live.running(**storage) as bot:
        await bot.telegram.post(phone.text("hi"))
        await bot.quiet()
        later = bot.clock().timestamp() + 120
        assert await bot.worker.store.claim(f"telegram:{phone.id}", later, later + HOLD_SECONDS)
    live.clock.advance(seconds=120 + HOLD_SECONDS)
    async with live.running(**storage):
        assert await reply_to(phone)


async def test_sends_keep_to_the_providers_rate(live):
    async with live.running(telegram_sends_per_second=2) as bot:
        started = int(time.time())
        for chat in range(1, 6):
            await ask(bot.phone("telegram", chat), "hi")
        assert int(time.time()) - started >= 2


@pytest.fixture
def slow_twilio(twilio, monkeypatch):
    """It takes each message at once, and says so only when the event is set."""
    answering, answer = asyncio.Event(), twilio.answer

    async def answer_late(request):
        response = await answer(request)
        await answering.wait()
        return response

    monkeypatch.setattr(twilio, "answer", answer_late)
    return answering


async def test_a_slow_send_keeps_its_claim(live, storage, slow_twilio, monkeypatch):
    monkeypatch.setattr(renewal, "RENEW_SECONDS", 0.01)
    async with live.running(**storage, twilio_catch_up=False) as bot:
        await ask(bot.phone("sms"), "hi")
        bot.clock.advance(seconds=HOLD_SECONDS)
        async with asyncio.timeout(10):
            while await bot.worker.store.waiting(bot.clock().timestamp()):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        assert await bot.worker.store.has_unsent("sms:+254712345678")
        slow_twilio.set()
        await bot.quiet()
    assert live.twilio.calls == ["Messages"]


async def test_what_was_sent_as_redis_went_away_is_not_sent_again(live, tmp_path, slow_twilio):
    redis = RedisServer(tmp_path).start()
    try:
        async with live.running(redis_url=redis.url, twilio_catch_up=False) as bot:
            await ask(bot.phone("sms"), "hi")
            redis.kill()
            slow_twilio.set()
            await asyncio.sleep(0.3)
            redis.start()
            bot.clock.advance(seconds=HOLD_SECONDS)
            await bot.quiet()
    finally:
        redis.kill()
    assert live.twilio.calls == ["Messages"]
