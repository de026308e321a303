"""A study on Redis Cluster, and with PostgreSQL away."""

import asyncio
from contextlib import asynccontextmanager

import psutil
import psycopg
import pytest

from bot.store.roster_check import NOTE
from study.tables import invitations, metadata, transcripts
from testkit.api import calling
from testkit.enumerator import joined, phoned
from testkit.live import PATIENCE, ask, catch_up_of, eventually, reply_to
from testkit.rounds import TODAY, TOMORROW, Field, utc, write_study
from testkit.servers import RedisServer, free_port
from testkit.traces import AMINA, GRACE, HERS, let_finish, places_with, tell_breakfast

pytestmark = pytest.mark.slow


@asynccontextmanager
async def away(server):
    await asyncio.to_thread(server.stop)
    try:
        yield
    finally:
        await asyncio.to_thread(server.start)


async def test_a_whole_study_runs_on_redis_cluster(live, cluster, postgres_url):
    write_study((TOMORROW, TOMORROW), channel="sms", reminders=0)
    field, phone = Field(live), live.phone("sms")
    async with calling(live, redis_url=cluster[0].url, database_url=postgres_url) as api:
        field.enrol(AMINA, *phoned("K1"), {"id": "007", "channel": "api", "country": "KE"})
        assert "invites" in (await field.next_message()).message.text
        await field.say(phone, "hi")
        await field.finish(phone)
        await (await joined(field, "telegram")).interview("K1")
        await api.interview("007")
        await field.settle()
        assert field.statuses() == ["finished"] * 3
        assert all(node.call("DBSIZE") for node in cluster)

        await field.say(phone, "delete my data")
        assert "is deleted" in await field.say(phone, "yes")
        await let_finish(live)
        assert await places_with(live, *HERS) == set()
        assert [(row.respondent_id, row.status) for row in field.interviews()] == [
            ("K1", "finished"),
            ("007", "finished"),
        ]


async def test_a_rostered_bot_takes_only_what_it_can_keep(live, redis_url, postgres_server, postgres_url):
    write_study((TODAY, TODAY))
    field, her, newcomer = Field(live), live.phone("sms"), live.phone("sms", GRACE["phone"])
    async with calling(live, redis_url=redis_url, database_url=postgres_url) as api:
        field.enrol(*(person | {"channel": "api"} for person in (AMINA, GRACE)), *phoned("K1"))
        await tell_breakfast(field, her, "rice")
        enumerator = await joined(field)
        await enumerator.begin("K1")
        refused = [newcomer.text("hi"), enumerator.phone.text("yes"), her.text("delete my data")]
        async with away(postgres_server):
            assert await ask(her, "beans")
            assert [await live.twilio.post(message) for message in refused] == [503] * 3
            await api.say("hi", GRACE["id"], status=503)
        for phone, message in zip((newcomer, enumerator.phone, her), refused, strict=True):
            assert await ask(phone, message)
            assert await live.twilio.post(message) == 200
            assert await live.unread(phone) == 0
        said = [row.said for row in await live.rows(transcripts)]
        assert [said.count(words) for words in ("beans", "yes", "hi")] == [1, 1, 2]


async def test_what_twilio_was_refused_is_fetched_as_soon_as_sql_is_back(
    live, postgres_server, postgres_url, monkeypatch
):
    monkeypatch.setattr("bot.providers.twilio.provider.CATCH_UP_SECONDS", 3600)
    field, phone = Field(live), live.phone("sms")
    async with live.running(database_url=postgres_url, twilio_catch_up=True):
        field.enrol(AMINA, GRACE)
        await ask(live.phone("sms", GRACE["phone"]), "hi")
        await catch_up_of(live.worker).run()
        live.clock.advance(seconds=2)
        async with away(postgres_server):
            assert await live.twilio.post(phone.text("hi")) == 503
        assert "agree" in (await reply_to(phone)).text


async def test_a_roster_is_not_forgotten_with_the_stores_note(live, postgres_server, postgres_url):
    field, stranger = Field(live), live.phone("sms", GRACE["phone"])
    async with live.running(database_url=postgres_url):
        field.enrol(AMINA)
        await field.say(live.phone("sms"), "hi")
        await live.worker.store.put_note(NOTE, "")
        await live.worker.roster.refresh()
        assert await live.worker.store.note(NOTE)
        await live.worker.store.put_note(NOTE, "")
        async with away(postgres_server):
            assert await live.twilio.post(stranger.text("hi")) == 503


async def test_a_plain_bot_interviews_without_sql_across_a_restart(live, redis_url, postgres_server, postgres_url):
    stores, her, newcomer = (
        {"redis_url": redis_url, "database_url": postgres_url},
        live.phone("sms"),
        live.phone("telegram"),
    )
    async with live.running(**stores):
        await ask(her, "hi")
    async with away(postgres_server):
        for words in ("1", "yes"):
            async with live.running(**stores):
                await ask(her, words)
                await ask(newcomer, "hi")
    async with live.running(**stores):
        assert [words for _, words in await live.said()] == ["hi", "1", "hi", "yes", "hi"]


async def test_nobody_is_nudged_through_the_api(live):
    write_study((TODAY, "2026-03-10"), channel="sms", reminders=0)
    field = Field(live)
    async with calling(live) as api:
        field.enrol(AMINA)
        await field.next_message()
        for words in ("hi", "1", "banana"):
            await api.say(words, AMINA["id"])
        await field.run(utc("03-12"))
        assert (await live.worker.store.backlog())["outboxes"] == 0
        assert [row.kind for row in await live.rows(invitations)] == ["invitation"]


async def test_locked_tables_get_every_arrival_a_503_and_the_bot_is_not_ready(live, postgres_url):
    field, her = Field(live), live.phone("sms")
    async with live.running(database_url=postgres_url):
        field.enrol(AMINA, GRACE)
        await ask(her, "hi")
        assert await live.status_of("/readyz") == 200
        # One timeout after another, these would take minutes.
        arrivals = [live.phone("sms", f"+2547000001{number:02}").text("hi") for number in range(90)]
        with psycopg.connect(postgres_url) as locker:
            await asyncio.to_thread(locker.execute, f"LOCK TABLE {', '.join(metadata.tables)}")
            async with asyncio.timeout(PATIENCE):
                assert set(await asyncio.gather(*map(live.twilio.post, arrivals))) == {503}
            assert [await live.status_of(path) for path in ("/readyz", "/healthz")] == [503, 200]
            assert await ask(her, "yes")
        assert await live.status_of("/readyz") == 200
        assert await ask(live.phone("sms", GRACE["phone"]), "hi")


async def test_a_frozen_database_gets_an_arrival_a_503(live, postgres_server, postgres_url, monkeypatch):
    monkeypatch.setattr("bot.store.records.SILENCE_SECONDS", 2)
    async with live.running(database_url=postgres_url):
        Field(live).enrol(AMINA)
        await live.worker.roster.refresh()
        hello, server = live.phone("sms").text("hi"), psutil.Process(postgres_server.pid)
        server.suspend()
        backends = server.children()
        try:
            for backend in backends:
                backend.suspend()
            async with asyncio.timeout(PATIENCE):
                assert (await live.twilio.post(hello), await live.status_of("/readyz")) == (503, 503)
        finally:
            for process in (server, *backends):
                process.resume()
        assert await live.twilio.post(hello) == 200


async def test_the_bot_restarts_on_a_cluster_without_the_node_in_its_url(live, cluster, tmp_path):
    bus, first = str(free_port()), cluster[0]
    spare = RedisServer(tmp_path, "--cluster-enabled", "yes", "--cluster-port", bus).start()
    try:
        first.call("CLUSTER", "MEET", "127.0.0.1", spare.port, bus)
        await eventually(lambda: "cluster_state:ok" in str(spare.call("CLUSTER", "INFO")))
        phone = live.phone("sms", "+254700000002")
        async with live.running(redis_url=spare.url):
            await ask(phone, "hi")
    finally:
        spare.kill()
    async with live.running(redis_url=spare.url):
        await ask(phone, "1")
        assert [words for _, words in await live.said()][-2:] == ["hi", "1"]
