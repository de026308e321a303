import asyncio
import logging
import shutil

import pytest

from bot.jobs.worker import running
from bot.providers.registry import Providers
from bot.providers.twilio import catch_up as twilio_catch_up
from bot.providers.twilio.catch_up import CannotList, CatchUp
from bot.simulation.play import play
from bot.store.leases import RENEW_SECONDS
from study.tables import interviews
from testkit.live import ask, catch_up_of, reply_to
from testkit.provider import Rejected
from testkit.servers import RedisServer
from testkit.turns import sample_day
from testkit.twilio import twilio_error


@pytest.fixture
async def bot(live):
    async with live.running():
        for channel in ("sms", "whatsapp"):
            await catch_up_of(live.worker).note_webhook(channel)
        await catch_up_of(live.worker).run()
        yield live


@pytest.mark.parametrize("channel", ["sms", "whatsapp"])
async def test_what_came_while_we_were_down_is_taken_once_and_in_order(live, storage, channel):
    phone = live.phone(channel)
    async with live.running(**storage):
        await ask(phone, "hi")
    missed = [phone.text(text) for text in ("1", "yes", "rice")]
    live.clock.advance(minutes=30)
    async with (
        live.running(**storage) as bot,
        running(bot.worker.settings, bot.context, Providers(bot.worker.settings), bot.clock) as other,
    ):
        for _ in missed:
            await reply_to(phone)
        await catch_up_of(other).run()
        assert await bot.twilio.post(missed[0]) == 200
        assert await bot.said() == [("text", text) for text in ("hi", "1", "yes", "rice")]


async def test_a_first_start_replays_no_history(live):
    live.phone("sms").text("hi")
    live.clock.advance(seconds=2)
    for _ in range(2):
        async with live.running() as bot:
            await catch_up_of(bot.worker).note_webhook("sms")
            await catch_up_of(bot.worker).run()
            await catch_up_of(bot.worker).run()
            assert await bot.said() == []
    assert "List" in live.twilio.calls


async def test_a_newcomer_who_wrote_while_we_were_down_is_answered(live):
    async with live.running():
        await ask(live.phone("sms"), "hi")
    newcomer = live.phone("sms", "+254700000001")
    newcomer.text("hi")
    live.clock.advance(minutes=5)
    async with live.running():
        assert await reply_to(newcomer)


@pytest.mark.parametrize("second", ["new", "had the webhook before", "copy"])
async def test_a_second_installation_leaves_the_first_ones_people_alone(live, second):
    her, colleague = live.phone("sms"), live.phone("sms", "+254700000001")
    async with live.running(data_dir="second"):
        await catch_up_of(live.worker).run()
        if second == "had the webhook before":
            await ask(colleague, "hi")
    async with live.running(data_dir="first"):
        await ask(her, "hi")
    if second == "copy":
        shutil.rmtree("second")
        shutil.copytree("first", "second")
    async with live.running(data_dir="first"):
        await ask(her, "1")
    live.clock.advance(seconds=20)
    async with live.running(data_dir="second") as bot:
        before = await bot.said()
        await catch_up_of(bot.worker).run()
        assert (await bot.said(), await bot.unread(her)) == (before, 0)


async def test_what_redis_could_not_take_is_fetched_once_it_is_back(live, tmp_path):
    redis = RedisServer(tmp_path).start()
    try:
        async with live.running(redis_url=redis.url) as bot:
            phone = bot.phone("sms")
            await ask(phone, "hi")
            await bot.quiet()
            redis.kill()
            assert await bot.twilio.post(phone.text("1")) == 503
            redis.start()
            assert "18" in (await reply_to(phone)).text
    finally:
        redis.kill()


@pytest.mark.parametrize("kind", ["late", "repeat"])
async def test_an_answer_that_she_sent_twice_does_not_answer_the_next_question(bot, kind):
    phone = bot.phone("sms")
    await ask(phone, "hi")
    phone.text("1")
    bot.clock.advance(seconds=20)
    again = phone.text("1")
    if kind == "late":
        await ask(phone, again)
    bot.clock.advance(seconds=20)
    await catch_up_of(bot.worker).run()
    assert await bot.said() == [("text", "hi"), ("text", "1"), (kind, "1")]
    assert [row.question for row in await bot.rows(interviews)] == ["consent"]


async def test_a_missed_stop_holds_even_if_overtaken(bot):
    phone = bot.phone("whatsapp")
    phone.text("STOP")
    bot.clock.advance(seconds=20)
    await ask(phone, "hello")
    await catch_up_of(bot.worker).run()
    assert [row.status for row in await bot.rows(interviews)] == ["stopped"]


async def test_a_long_list_is_taken_oldest_first_and_a_day_back_at_most(bot, monkeypatch):
    monkeypatch.setattr(twilio_catch_up, "MOST_AT_ONCE", 55)
    bot.phone("sms").text("too old")
    bot.clock.advance(hours=24)
    for number in range(60):
        bot.phone("sms").text(f"x{number}")
        bot.clock.advance(seconds=2)
    await catch_up_of(bot.worker).run()
    assert [said for _, said in await bot.said()] == [f"x{number}" for number in range(60)]


async def test_one_worker_lists_at_a_time(bot):
    async with asyncio.timeout(5):
        while not await bot.worker.store.lease(twilio_catch_up.LEASE, "another worker", 30):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    phone = bot.phone("sms")
    phone.text("hi")
    waiting = asyncio.create_task(catch_up_of(bot.worker).run())
    await asyncio.sleep(0.2)
    assert await bot.said() == []
    await bot.worker.store.lease(twilio_catch_up.LEASE, "another worker", 0)
    await waiting
    assert await reply_to(phone)


@pytest.mark.parametrize("answer", [twilio_error(20404, 404), Rejected(501, ""), Rejected(200, {"sid": "SM1"})])
async def test_a_provider_with_no_list_costs_no_warning_and_no_message(bot, caplog, answer):
    phone = bot.phone("sms")
    phone.text("hi")
    bot.clock.advance(minutes=10)
    bot.twilio.faults["List"] = [answer] * 99
    await catch_up_of(bot.worker).run()
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    bot.twilio.faults.clear()
    await catch_up_of(bot.worker).run()
    assert await reply_to(phone)


async def test_she_is_told_of_a_food_that_was_overtaken(bot):
    phone = bot.phone("sms")
    for text in ("hi", "1", "1"):
        await ask(phone, text)
    phone.text("mango")
    bot.clock.advance(seconds=20)
    await ask(phone, "egg")
    bot.clock.advance(seconds=20)
    await catch_up_of(bot.worker).run()
    assert 'could not use it: "mango"' in (await reply_to(phone)).text
    assert (await bot.said())[-1] == ("late", "mango")


async def test_a_check_that_is_cut_off_resumes_where_it_was(bot, monkeypatch):
    listed, received = [], CatchUp._received

    async def ten_messages_a_run(self, channel, since, until, most):
        messages = await received(self, channel, since, until, most)
        listed.extend(messages)
        if len(listed) > 10:
            raise CannotList
        return messages

    for number in range(40):
        bot.phone("sms").text(f"x{number}")
        bot.clock.advance(seconds=1)
    bot.clock.advance(minutes=1)
    monkeypatch.setattr(CatchUp, "_received", ten_messages_a_run)
    for _ in range(12):
        listed.clear()
        await catch_up_of(bot.worker).run()
    assert [said for _, said in await bot.said()] == [f"x{number}" for number in range(40)]


async def test_a_killed_workers_lease_is_too_short_to_hold_up_its_restart(bot, monkeypatch):
    asked, lease = [], bot.worker.store.lease

    async def noted(name, owner, seconds):
        asked.append((name, seconds))
        return await lease(name, owner, seconds)

    monkeypatch.setattr(bot.worker.store, "lease", noted)
    await catch_up_of(bot.worker).run()
    assert RENEW_SECONDS < max(seconds for name, seconds in asked if name == twilio_catch_up.LEASE) <= 3


async def test_missed_taps_are_taps_although_the_list_gives_only_their_labels(bot):
    phone, day = bot.phone("whatsapp"), sample_day("en")
    exchanges, question = play(day, bot.context, "whatsapp").exchanges, None
    for (reply, _), (_, before) in zip(exchanges, [(None, ()), *exchanges], strict=False):
        bot.clock.advance(seconds=4)
        if reply.payload:
            phone.tap(question, question.buttons[[b.payload for b in before[-1].buttons].index(reply.payload)])
            await catch_up_of(bot.worker).run()
        question = await (reply_to(phone) if reply.payload else ask(phone, reply.text))
    assert [kind for kind, _ in await bot.said()] == ["tap" if reply.payload else "text" for reply, _ in exchanges]
    assert [row.status for row in await bot.rows(interviews)] == ["finished"]
