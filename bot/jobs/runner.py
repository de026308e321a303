"""Runs background jobs beside the webhooks, and restarts each after any fault."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress

from bot import metrics
from bot.providers.base import Job
from bot.store.base import StoreUnavailable
from study.database import DatabaseUnavailable

log = logging.getLogger(__name__)

PAUSE_AFTER_FAULT = 2
CANCEL_AGAIN_SECONDS = 1


class Jobs:
    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[None]] = []
        self._outage = asyncio.Event()

    def start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.append(asyncio.create_task(work))

    def started_by(self, begin: Callable[[], None]) -> list[asyncio.Task[None]]:
        """The jobs that `begin` starts, so that they can be cancelled apart from the rest."""
        self._tasks = [task for task in self._tasks if not task.done()]
        count = len(self._tasks)
        begin()
        return self._tasks[count:]

    def every(self, seconds: float, name: str, job: Job, *, also_after_outage: bool = False) -> None:
        self.start(self._repeat(seconds, name, job, self._outage if also_after_outage else asyncio.Event()))

    def note_outage(self, part: str) -> None:
        """Counts the fault, and wakes the jobs that look for messages missed during an outage."""
        metrics.FAULTS.labels(part).inc()
        self._outage.set()

    async def stop(self) -> None:
        """Cancels each job until it ends. One cancellation can be lost, as when a job's clean-up meets an outage."""
        while running := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(running, timeout=CANCEL_AGAIN_SECONDS)

    async def _repeat(self, seconds: float, name: str, job: Job, wake: asyncio.Event) -> None:
        while True:
            wake.clear()
            try:
                if not await job():
                    with suppress(TimeoutError):
                        async with asyncio.timeout(seconds):
                            await wake.wait()
                continue
            except StoreUnavailable as error:
                log.warning("The %s job waits: %s", name, error)
                self.note_outage("store")
            except DatabaseUnavailable as error:
                log.warning("The %s job waits: %s", name, error)
                metrics.FAULTS.labels("database").inc()
            except Exception:
                log.exception("The %s job failed", name)
                metrics.FAULTS.labels(name).inc()
            await asyncio.sleep(PAUSE_AFTER_FAULT)
