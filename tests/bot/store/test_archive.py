import asyncio
import threading
from types import SimpleNamespace

from sqlalchemy import event

from bot.store.archive import archive_batch, encode_event
from study.database import open_database
from testkit.records import read_records
from testkit.turns import turns_of


async def test_stopping_waits_for_the_batch_that_is_being_saved():
    (turn,) = turns_of("one", ["hi"])
    store = SimpleNamespace(events=lambda: asyncio.sleep(0, [SimpleNamespace(payload=encode_event(turn))]))
    has_begun, may_go_on = threading.Event(), threading.Event()
    with open_database("sqlite:///records.sqlite3") as database:
        event.listen(database, "begin", lambda _: (has_begun.set(), may_go_on.wait(10)), once=True)
        saving = asyncio.create_task(archive_batch(store, database))
        assert await asyncio.to_thread(has_begun.wait, 10)
        saving.cancel()
        asyncio.get_running_loop().call_later(0.05, may_go_on.set)
        await asyncio.wait([saving])
        assert (saving.cancelled(), database.pool.checkedout()) == (True, 0)
        assert list(read_records(database, unfinished=True)) == [turn.record]
