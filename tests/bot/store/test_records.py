import asyncio
import threading

import pytest

from bot.store.records import CONNECTIONS, Records
from study.database import connect_database


@pytest.fixture
async def records(tmp_path):
    with connect_database(f"sqlite:///{tmp_path / 'records.db'}") as database:
        yield (records := Records(database))
        await records.close()


async def test_callers_share_a_run_but_never_one_that_began_before_they_asked(records):
    runs, has_begun, may_end = [], threading.Event(), threading.Event()

    def work(connection, *keys):
        runs.append(keys)
        has_begun.set()
        may_end.wait()
        return len(runs)

    first = asyncio.create_task(records.run_together(work, "a"))
    await asyncio.to_thread(has_begun.wait)
    later = [asyncio.create_task(records.run_together(work, key)) for key in "bcd"]
    await asyncio.sleep(0)
    may_end.set()
    assert await asyncio.gather(first, *later) == [1, 2, 2, 2]
    assert runs == [("a",), ("b", "c", "d")]


async def test_all_who_share_a_run_go_on_if_the_database_fails(records):
    def work(connection, *keys):
        return connection.exec_driver_sql("SELECT 1 FROM no_such_table").all()

    assert await asyncio.gather(*(records.run_together(work, key) for key in "ab")) == [None, None]


async def test_closing_leaves_no_caller_waiting_for_a_shared_run(records):
    may_end = threading.Event()
    busy = [asyncio.create_task(records.run(lambda connection: may_end.wait())) for _ in range(CONNECTIONS)]
    queued = asyncio.create_task(records.run_together(lambda connection: "answered"))
    await asyncio.sleep(0.05)
    asyncio.get_running_loop().call_later(0.1, may_end.set)
    await records.close()
    await asyncio.gather(*busy)
    assert await asyncio.wait_for(queued, 10) in ("answered", None)
