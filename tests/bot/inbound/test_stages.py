import asyncio
from dataclasses import replace

import pytest

from bot.conversation.model import Conversation
from bot.inbound.timing import fire_timers
from bot.jobs.worker import running
from bot.providers.messages import Address, Incoming
from bot.providers.registry import Providers
from dialogues.engine.messages import Text
from study.tables import addresses, interviews, transcripts
from testkit.live import PATIENCE, ask, eventually
from testkit.servers import PostgresServer, RedisServer
from testkit.twilio import twilio_error


async def statuses(bot):
    return [row.status for row in await bot.rows(interviews, interviews.c.started_at)]


async def test_an_interview_goes_on_after_a_restart(live, storage):
    phone = live.phone("sms")
    async with live.running(**storage):
        await ask(phone, "hi")
    async with live.running(**storage) as bot:
        await ask(phone, "1")
        (row,) = await bot.rows(interviews)
        assert (row.question, row.country) == ("consent", "KE")
        assert await bot.rows(addresses) == [(row.id, "sms:+254712345678")]
        assert "254712345678" not in repr([row, await bot.rows(transcripts)])


async def test_two_workers_lose_and_double_nothing(live, storage):
    async with (
        live.running(**storage) as bot,
        running(bot.worker.settings, bot.context, Providers(bot.worker.settings), bot.clock) as other,
    ):
        messages = [Incoming(Address("sms", "+254712345678"), f"SM{n}", Text("?")) for n in range(12)]
        await asyncio.gather(*(worker.receive(m) for m in messages for worker in (bot.worker, other)))
        await other.sender.drain(10)
        assert [row.turn for row in await bot.rows(transcripts, transcripts.c.turn)] == list(range(1, 13))
        assert await bot.unread(bot.phone("sms")) == 12


async def test_a_timeout_fires_once_after_a_restart_and_her_next_message_begins_anew(live, storage):
    phone = live.phone("telegram")
    async with live.running(**storage):
        await ask(phone, "hi")
    live.clock.advance(hours=25)
    async with live.running(**storage) as bot:
        for _ in range(2):
            await asyncio.gather(fire_timers(bot.worker), fire_timers(bot.worker))
            bot.clock.advance(minutes=5)
        await ask(phone, "hi")
        assert await statuses(bot) == ["expired", "open"]
        assert [row.kind for row in await bot.rows(transcripts, transcripts.c.at)] == ["text", "timeout", "text"]


@pytest.mark.parametrize(("channel", "farewells"), [("telegram", 1), ("whatsapp", 1), ("sms", 0)])
async def test_a_stop_holds_for_good_until_she_starts_again(bot, channel, farewells):
    phone = bot.phone(channel)
    await ask(phone, "hi")
    for text in ("STOP", "hello", "rice"):
        assert await phone.provider.post(phone.text(text)) == 200
    assert await bot.unread(phone) == farewells
    assert [row.said for row in await bot.rows(transcripts, transcripts.c.turn)] == ["hi", "STOP"]
    ((_, address),) = await bot.rows(addresses)
    assert Conversation.decode((await bot.worker.store.load(address)).conversation).keep_seconds is None
    await ask(phone, "START")
    assert await statuses(bot) == ["open"]


async def test_blocking_the_bot_stops_the_interview(bot):
    phone = bot.phone("telegram")
    await ask(phone, "hi")
    await bot.telegram.post(bot.telegram.message(phone.id, "my_chat_member", new_chat_member={"status": "kicked"}))
    assert await statuses(bot) == ["stopped"]


async def test_a_programmes_own_opt_out_word_stops_the_interview(bot):
    phone = bot.phone("sms")
    await ask(phone, "hi")
    await bot.twilio.post(bot.twilio.message(phone.id, "ACHA", OptOutType="STOP"))
    assert await statuses(bot) == ["stopped"]


@pytest.mark.parametrize(("here", "there"), [("sms", "whatsapp"), ("whatsapp", "sms")])
@pytest.mark.parametrize("begun_there", [True, False])
async def test_a_stop_holds_on_her_other_channel_until_she_starts_again(bot, here, there, begun_there):
    here, there = bot.phone(here), bot.phone(there)
    await ask(here, "hi")
    if begun_there:
        await ask(there, "hi")
    await bot.twilio.post(here.text("STOP"))
    assert await bot.twilio.post(there.text("rice")) == 200
    assert await bot.unread(there) == 0
    assert "rice" not in [row.said for row in await bot.rows(transcripts)]
    await ask(here, "START")
    assert await ask(there, "hi")


async def test_a_stop_drops_what_waits_on_her_other_channel_and_a_start_there_opens_only_that(live, storage):
    async with live.running(**storage) as bot:
        sms, whatsapp = bot.phone("sms"), bot.phone("whatsapp")
        bot.twilio.faults["Messages"] = [twilio_error(20429, 429)] * 99
        await bot.twilio.post(whatsapp.text("hi"))
        await bot.twilio.post(sms.text("STOP"))
        assert not await bot.worker.store.has_unsent(whatsapp.id)
        await bot.quiet()
        bot.twilio.faults.clear()
        await ask(whatsapp, "START")
        await bot.twilio.post(sms.text("hi"))
        assert await statuses(bot) == ["open", "blank"]


async def test_a_fault_in_the_dialogue_keeps_her_words_and_blocks_nothing(live, caplog):
    class BrokenMatcher:
        def __getattr__(self, name):
            raise RuntimeError("broken")

    live.context = replace(live.context, matcher=BrokenMatcher())
    async with live.running() as bot:
        phone = bot.phone("telegram")
        questions = [await ask(phone, text) for text in ("hi", "1", "1", "rice")]
        assert questions[-1] == questions[-2]
        assert await ask(phone, "?")
        assert "rice" in [row.said for row in await bot.rows(transcripts)]
        assert "could not take a message" in caplog.text


async def test_nothing_is_acknowledged_while_redis_is_away(live, tmp_path):
    redis = RedisServer(tmp_path).start()
    try:
        async with live.running(redis_url=redis.url) as bot:
            phone = bot.phone("telegram")
            await ask(phone, "hi")
            await bot.quiet()
            redis.kill()
            answer = phone.text("1")
            assert await bot.telegram.post(answer) == 503
            assert [await bot.status_of(path) for path in ("/healthz", "/readyz")] == [503, 503]
            redis.start()
            await ask(phone, answer)
            assert [row.question for row in await bot.rows(interviews)] == ["consent"]
    finally:
        redis.kill()


async def test_a_worker_that_starts_during_an_outage_waits_for_the_store(live, tmp_path, caplog):
    redis = RedisServer(tmp_path)

    async def come_back():
        await eventually(lambda: "waits to start" in caplog.text)
        redis.start()

    coming = asyncio.create_task(come_back())
    try:
        async with live.running(redis_url=redis.url) as bot:
            assert await ask(bot.phone("sms"), "hi")
    finally:
        await coming
        redis.kill()


async def test_a_redis_that_takes_no_writes_is_alive_but_not_ready(live, redis_server, redis_url):
    async with live.running(redis_url=redis_url) as bot:
        assert await bot.status_of("/readyz") == 200
        redis_server.call("CONFIG", "SET", "maxmemory", 1)
        try:
            assert [await bot.status_of(path) for path in ("/healthz", "/readyz")] == [200, 503]
            assert await bot.twilio.post(bot.phone("sms").text("hi")) == 503
        finally:
            redis_server.call("CONFIG", "SET", "maxmemory", 0)


async def test_interviews_go_on_while_postgres_is_away(live):
    postgres = PostgresServer().start()
    try:
        async with live.running(database_url=postgres.new_database()) as bot:
            phone = bot.phone("telegram")
            postgres.stop()
            await ask(phone, "hi")
            await ask(phone, "1")
            await asyncio.to_thread(postgres.start)
            assert [row.question for row in await bot.rows(interviews)] == ["consent"]
    finally:
        postgres.remove()


async def test_a_worker_that_starts_while_postgresql_is_away_interviews(live, postgres_server, postgres_url):
    async with live.running(database_url=postgres_url):
        postgres_server.stop()
    try:
        async with asyncio.timeout(PATIENCE), live.running(database_url=postgres_url) as bot:
            await ask(bot.phone("sms"), "hi")
    finally:
        postgres_server.start()
    async with live.running(database_url=postgres_url) as bot:
        assert await bot.said() == [("text", "hi")]
