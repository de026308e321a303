"""Sending commands to one Redis server or to a cluster."""

import asyncio
import logging
from typing import Any

from redis.asyncio import Redis, RedisCluster
from redis.exceptions import ResponseError

from bot.store.batches import Batches

log = logging.getLogger(__name__)

# redis-py raises when its pool is full, so calls queue here instead.
CONNECTIONS = 64
# Some versions of redis-py would wait for ever.
SILENCE_SECONDS = 5


class ServerCalls:
    """Sends commands in batches. `client` is for what is not a single command."""

    def __init__(self, url: str) -> None:
        self.client = Redis.from_url(url, socket_timeout=SILENCE_SECONDS)
        # One timeout covers a batch. The client's own, on each write and reply, slows turns by 6% to 10%.
        self._untimed = Redis.from_url(url, socket_timeout=None)
        self._batches = Batches(self._send)

    def run(self, *command: object) -> asyncio.Future[Any]:
        return self._batches.run(command)

    async def close(self) -> None:
        await self._batches.finish()
        await self._untimed.aclose()
        await self.client.aclose()

    async def _send(self, commands: list[tuple[object, ...]]) -> list[Any]:
        pipeline = self._untimed.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                return await pipeline.execute(raise_on_error=False)
        except TimeoutError:
            raise TimeoutError("the server does not answer") from None


class ClusterCalls:
    """Sends commands one by one, so that a node that is down holds up only its own shards."""

    def __init__(self, url: str) -> None:
        self.client = RedisCluster.from_url(url, socket_timeout=SILENCE_SECONDS)
        self._slots = asyncio.Semaphore(CONNECTIONS)

    async def run(self, *command: Any) -> Any:
        task = asyncio.current_task()
        assert task
        cancellations = task.cancelling()
        try:
            async with self._slots:
                return await self.client.execute_command(*command)
        finally:
            # redis-py uses wait_for, which on Python 3.11 can swallow a cancellation, and the job would never stop.
            if task.cancelling() > cancellations:
                raise asyncio.CancelledError

    async def close(self) -> None:
        await self.client.aclose()


async def rewrite_logs(client: Any) -> bool:
    """Has each node rewrite its log. False if one is in an earlier rewrite, which may have copied deleted data."""
    nodes = [{"target_nodes": node} for node in client.get_nodes()] if isinstance(client, RedisCluster) else [{}]
    return all([await _rewrite(client, node) for node in nodes])


async def _rewrite(client: Any, node: dict[str, Any]) -> bool:
    state = await client.execute_command("INFO", "persistence", **node)
    if state.get("aof_rewrite_in_progress"):
        return False
    if state.get("aof_enabled"):
        try:
            await client.execute_command("BGREWRITEAOF", **node)
        except ResponseError as error:
            if "in progress" in str(error):
                return False
            # A hosted Redis forbids the command, so a retry would not help.
            log.warning("Redis refuses BGREWRITEAOF, so its file holds erased conversations until it next rewrites it")
    return True
