"""Groups calls that come while a batch is under way into the next, so that many turns share one trip to a store."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeVar

Call = TypeVar("Call")

LARGEST_BATCH = 500


class Batches(Generic[Call]):
    """`send` returns a result or an exception for each call."""

    def __init__(self, send: Callable[[list[Call]], Awaitable[list[Any]]]) -> None:
        self._send = send
        self._waiting: list[tuple[Call, asyncio.Future[Any]]] = []
        self._sending: asyncio.Task[None] | None = None

    def run(self, call: Call) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((call, answer))
        self._sending = self._sending or asyncio.create_task(self._send_all())
        return answer

    async def finish(self) -> None:
        if self._sending:
            await self._sending

    async def _send_all(self) -> None:
        while batch := self._waiting[:LARGEST_BATCH]:
            del self._waiting[:LARGEST_BATCH]
            try:
                results = await self._send([call for call, _ in batch])
            except Exception as error:
                # The calls still queued would only meet the same fault.
                batch, self._waiting = batch + self._waiting, []
                results = [error] * len(batch)
            for (_, answer), result in zip(batch, results, strict=True):
                if not answer.cancelled():
                    (answer.set_exception if isinstance(result, Exception) else answer.set_result)(result)
        self._sending = None
