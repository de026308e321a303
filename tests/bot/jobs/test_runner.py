import asyncio
from contextlib import suppress

import pytest

from bot.jobs.runner import Jobs
from bot.store.base import StoreUnavailable
from bot.store.records import uninterrupted


async def fails_to_clean_up():
    """As giving a lease back does while the store is down."""
    try:
        await asyncio.Event().wait()
    finally:
        raise StoreUnavailable("down")


async def ignores_it():
    with suppress(asyncio.CancelledError):
        await asyncio.Event().wait()


@pytest.mark.parametrize("job", [fails_to_clean_up, ignores_it])
async def test_a_job_that_hides_its_cancellation_still_stops(job):
    jobs = Jobs()
    jobs.every(600, "hiding", job)
    await asyncio.sleep(0)
    stopped, _ = await asyncio.wait([asyncio.create_task(jobs.stop())], timeout=10)
    assert stopped


async def test_stopping_waits_out_work_that_must_not_be_interrupted(monkeypatch):
    monkeypatch.setattr("bot.jobs.runner.CANCEL_AGAIN_SECONDS", 0.001)
    jobs, ended = Jobs(), []

    async def payment():
        await asyncio.sleep(0.05)
        ended.append(True)

    jobs.every(600, "paying", lambda: uninterrupted(payment()))
    await asyncio.sleep(0)
    await jobs.stop()
    assert ended == [True]
