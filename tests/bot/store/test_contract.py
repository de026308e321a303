"""What every store must do."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from bot.config.settings import Settings
from bot.store import redis_client
from bot.store.base import Commit, StoreUnavailable
from bot.store.connect import open_store
from bot.store.sqlite_store import SqliteStore
from testkit.servers import RedisServer

HER = "sms:+254700000001"


@pytest.fixture(params=["sqlite", "redis", "cluster"])
def settings(request):
    if request.param == "cluster":
        nodes = request.getfixturevalue("cluster")
        for node in nodes:
            node.call("FLUSHALL")
        return Settings(redis_url=nodes[0].url)
    return Settings(redis_url=request.getfixturevalue("redis_url") if request.param == "redis" else None)


@pytest.fixture
async def store(settings):
    async with open_store(settings) as store:
        yield store


async def commit(store, address=HER, now=100, **changes):
    stored = await store.load(address)
    turn = Commit(address, stored.revision if stored else "", b"\x00\xffstate", keep_seconds=60)
    assert await store.commit(replace(turn, **changes), now)


async def test_a_commit_is_there_for_another_worker(store, settings):
    assert await store.load(HER) is None
    await commit(store)
    async with open_store(settings) as other:
        assert (await other.load(HER)).conversation == b"\x00\xffstate"


async def test_of_racing_commits_one_wins_and_the_rest_leave_no_trace(store, settings):
    turns = [Commit(HER, "", b"%d" % n, 60, 500 + n, (b"out%d" % n,), (b"event%d" % n,)) for n in range(150)]
    async with open_store(settings) as other:
        won = await asyncio.gather(*((store, other)[n % 2].commit(turn, 100) for n, turn in enumerate(turns)))
    assert sum(won) == 1
    winner = turns[won.index(True)]
    assert (await store.load(HER)).conversation == winner.conversation
    assert [event.payload for event in await store.events()] == list(winner.events)
    claim = await store.claim(HER, 100, 130)
    assert claim.payload == winner.outgoing[0]
    assert not await store.settle(claim, 100)


async def test_messages_leave_in_order_and_one_at_a_time(store):
    await commit(store, outgoing=(b"one", b"two"))
    first = await store.claim(HER, 100, 130)
    await commit(store, outgoing=(b"three",))
    assert await store.claim(HER, 101, 131) is None
    assert await store.waiting(101) == []
    assert await store.settle(first, 102)
    second = await store.claim(HER, 102, 132)
    assert await store.settle(second, 102)
    third = await store.claim(HER, 102, 132)
    assert not await store.settle(third, 102)
    assert [(c.payload, c.attempt) for c in (first, second, third)] == [(b"one", 1), (b"two", 1), (b"three", 1)]
    assert await store.waiting(1000) == []


async def test_a_dead_senders_claim_lapses_and_its_late_word_changes_nothing(store):
    await commit(store, outgoing=(b"one", b"two"))
    dead = await store.claim(HER, 100, 130)
    assert await store.waiting(130) == [HER]
    again = await store.claim(HER, 130, 160)
    assert (again.payload, again.attempt) == (b"one", 2)
    await store.postpone(dead, 131, attempted=True)
    assert await store.claim(HER, 131, 161) is None
    await store.settle(again, 132)
    await store.settle(dead, 133)
    assert (await store.claim(HER, 133, 163)).payload == b"two"


@pytest.mark.parametrize(("attempted", "attempt"), [(True, 2), (False, 1)])
async def test_a_postponed_message_waits_and_holds_up_nobody_else(store, attempted, attempt):
    await commit(store, outgoing=(b"hers",))
    await commit(store, "telegram:7", outgoing=(b"his",))
    await store.postpone(await store.claim(HER, 100, 130), 110, attempted=attempted)
    assert await store.waiting(109) == ["telegram:7"]
    assert (await store.claim(HER, 110, 140)).attempt == attempt


async def test_discarding_leaves_only_the_new_message(store):
    await commit(store, outgoing=(b"question", b"more"))
    in_flight = await store.claim(HER, 100, 130)
    await commit(store, outgoing=(b"goodbye",), discard_unsent=True)
    await store.settle(in_flight, 100)
    last = await store.claim(HER, 100, 130)
    assert last.payload == b"goodbye"
    assert not await store.settle(last, 100)


async def test_a_timer_comes_back_until_a_commit_clears_it(store):
    await commit(store, wake_at=200.5)
    assert await store.claim_timers(200, 230) == []
    assert await store.claim_timers(200.5, 230) == [HER]
    assert await store.claim_timers(229, 260) == []
    assert await store.claim_timers(230, 260) == [HER]
    await commit(store)
    assert await store.claim_timers(9999, 10000) == []


async def test_a_conversation_expires_with_its_timer_unless_kept_for_good(store):
    await commit(store, "telegram:7", keep_seconds=0, wake_at=200)
    await commit(store, keep_seconds=60)
    await commit(store, keep_seconds=None)
    assert await store.claim_timers(300, 330) == []
    assert await store.load("telegram:7") is None
    assert await store.load(HER)


async def test_events_stay_until_forgotten(store):
    for number in range(40):
        await commit(store, f"telegram:{number}", events=(b"%d" % number,))
    await commit(store, outgoing=(b"one",))
    batch = await store.events()
    assert sorted(int(event.payload) for event in batch) == list(range(40))
    await store.forget(batch)
    await store.settle(await store.claim(HER, 100, 130), 100, b"failed")
    await store.forget(batch)
    assert [event.payload for event in await store.events()] == [b"failed"]


async def test_counters_add_up(store):
    totals = await asyncio.gather(*(store.count("paid", 1, 60) for _ in range(20)))
    assert sorted(totals) == list(range(1, 21))
    assert await store.count("paid", -1, 60) == 19
    assert await store.count("other", 0, 60) == 0


async def test_a_lease_has_one_owner_until_given_up(store):
    assert await store.lease("job", "a", 60)
    assert not await store.lease("job", "b", 60)
    assert not await store.lease("job", "b", 0)
    assert await store.lease("job", "a", 0)
    assert await store.lease("job", "b", 60)


async def test_notes(store):
    assert await store.note("menu") is None
    await store.put_note("menu", "007")
    assert await store.note("menu") == "007"


async def test_redis_keeps_a_commit_through_a_kill_and_is_found_again(tmp_path):
    server = RedisServer(tmp_path).start()
    try:
        async with open_store(Settings(redis_url=server.url)) as store:
            await commit(store, outgoing=(b"one",))
            server.kill()
            with pytest.raises(StoreUnavailable):
                await store.load(HER)
            server.start()
            assert (await store.claim(HER, 100, 130)).payload == b"one"
    finally:
        server.kill()


async def test_a_silent_redis_is_an_outage_and_its_late_answers_reach_no_other_call(tmp_path, monkeypatch):
    server = RedisServer(tmp_path).start()
    try:
        async with open_store(Settings(redis_url=server.url)) as store:
            await store.put_note("first", "1")
            await store.put_note("second", "2")
            psutil.Process(server.pid).suspend()
            with monkeypatch.context() as patch, pytest.raises(StoreUnavailable, match="does not answer"):
                patch.setattr(redis_client, "SILENCE_SECONDS", 0.1)
                await store.note("first")
            psutil.Process(server.pid).resume()
            assert await store.note("second") == "2"
    finally:
        server.kill()


async def test_the_backlog_counts_outboxes_and_events(store):
    await commit(store, outgoing=(b"one", b"two"), events=(b"a", b"b", b"c"))
    await commit(store, "sms:+254700000002")
    assert await store.backlog() == {"outboxes": 1, "events": 3}
    assert [await store.has_unsent(address) for address in (HER, "sms:+254700000002")] == [True, False]


async def test_a_call_that_is_given_up_leaves_the_others_their_own_answers(store):
    for number in range(5):
        await store.put_note(f"n{number}", str(number))
    calls = [asyncio.create_task(store.note(f"n{number}")) for number in range(5)]
    await asyncio.sleep(0)
    calls.pop(2).cancel()
    assert await asyncio.gather(*calls) == ["0", "1", "3", "4"]


async def test_a_call_never_swallows_the_cancellation_that_stops_a_job(store):
    async def job():
        await store.note("any")
        await store.note("other")

    for steps in range(40):
        await job()
        task = asyncio.create_task(job())
        for _ in range(steps):
            await asyncio.sleep(0)
        was_cancelled = task.cancel()
        await asyncio.wait([task])
        assert task.cancelled() == was_cancelled


async def test_a_newer_sqlite_file_is_refused_and_left_as_it_is(tmp_path):
    path = tmp_path / "newer.sqlite3"
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 2")
        with pytest.raises(StoreUnavailable, match="newer dietchat"):
            await SqliteStore.connect(path)
        assert file.execute("PRAGMA user_version").fetchone() == (2,)
