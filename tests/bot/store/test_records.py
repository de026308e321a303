import asyncio
import threading

import pytest

from bot.store.records import Records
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
