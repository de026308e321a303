"""Conversations in Redis or Redis Cluster."""

import asyncio
import secrets
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any, Self, TypeVar

from redis.asyncio import RedisCluster
from redis.exceptions import RedisClusterException, RedisError

from bot.store import redis_scripts as scripts
from bot.store.base import BATCH_PER_SHARD, Claim, Commit, Event, Stored, StoreUnavailable
from bot.store.redis_client import ClusterCalls, ServerCalls, rewrite_logs

# Both are part of the stored format: a change would hide every conversation and opt-out.
PREFIX = "dietchat:1"
SHARDS = 16

_Result = TypeVar("_Result")


class RedisStore:
    def __init__(self, calls: ServerCalls | ClusterCalls) -> None:
        self._calls = calls
        self._redis: Any = calls.client

    @classmethod
    async def connect(cls, url: str) -> Self:
        try:
            store = cls(ServerCalls(url))
        except ValueError:
            raise StoreUnavailable("The Redis URL cannot be read.") from None
        try:
            info = await store._call("INFO", "cluster")
        except StoreUnavailable:
            await store.close()
            raise
        if not info.get("cluster_enabled"):
            return store
        await store.close()
        store = cls(ClusterCalls(url))
        try:
            await _reaching(store._redis.initialize())
        except StoreUnavailable:
            await store.close()
            raise
        return store

    @property
    def cluster_nodes(self) -> list[tuple[str, int]]:
        """Each node's host and port. A single server has none."""
        nodes = self._redis.get_nodes() if isinstance(self._redis, RedisCluster) else []
        return [(node.host, int(node.port)) for node in nodes]

    async def load(self, address: str) -> Stored | None:
        key = _key(_shard(address), f"conversation:{address}")
        revision, body = await self._call("HMGET", key, "revision", "body")
        return Stored(revision.decode(), body) if revision else None

    async def commit(self, commit: Commit, now: float) -> bool:
        shard = _shard(commit.address)
        keys = [*_outbox_keys(commit.address), _key(shard, f"conversation:{commit.address}"), _key(shard, "timers")]
        state = (commit.after, secrets.token_hex(8), commit.conversation, commit.keep_seconds, commit.wake_at)
        outbox = (int(commit.discard_unsent), now, len(commit.outgoing), *commit.outgoing)
        return bool(await self._script(scripts.COMMIT, keys, commit.address, *state, *outbox, *commit.events))

    async def remove(self, address: str, revision: str) -> bool:
        keys = [_key(_shard(address), name) for name in (f"conversation:{address}", "timers")]
        return bool(await self._script(scripts.REMOVE, keys, address, revision))

    async def claim_timers(self, now: float, until: float) -> list[str]:
        def claim(shard: int) -> Awaitable[Any]:
            arguments = (now, until, BATCH_PER_SHARD, _key(shard, "conversation:"))
            return self._script(scripts.CLAIM_TIMERS, [_key(shard, "timers")], *arguments)

        return [address.decode() for _, address in await _from_every_shard(claim)]

    async def waiting(self, now: float) -> list[str]:
        def due(shard: int) -> Awaitable[Any]:
            return self._call("ZRANGEBYSCORE", _key(shard, "due"), "-inf", now, "LIMIT", 0, BATCH_PER_SHARD)

        return [address.decode() for _, address in await _from_every_shard(due)]

    async def has_unsent(self, address: str) -> bool:
        return bool(await self._call("EXISTS", _outbox_keys(address)[0]))

    async def unsent(self, address: str) -> list[bytes]:
        return list(await self._call("LRANGE", _outbox_keys(address)[0], 0, -1))

    async def backlog(self) -> dict[str, int]:
        async def total(size: str, name: str) -> int:
            return sum(await asyncio.gather(*(self._call(size, _key(shard, name)) for shard in range(SHARDS))))

        return {"outboxes": await total("ZCARD", "due"), "events": await total("XLEN", "events")}

    async def claim(self, address: str, now: float, until: float) -> Claim | None:
        claimed = await self._script(scripts.CLAIM, _outbox_keys(address), address, now, until)
        return Claim(address, *claimed) if claimed else None

    async def settle(self, claim: Claim, now: float, event: bytes | None = None) -> bool:
        keys = _outbox_keys(claim.address)
        return bool(await self._script(scripts.SETTLE, keys, claim.address, claim.payload, now, event))

    async def postpone(self, claim: Claim, until: float, *, attempted: bool) -> None:
        made = claim.attempt if attempted else claim.attempt - 1
        keys = _outbox_keys(claim.address)
        await self._script(scripts.POSTPONE, keys, claim.address, claim.payload, claim.attempt, until, made)

    async def events(self) -> list[Event]:
        def oldest(shard: int) -> Awaitable[Any]:
            return self._call("XRANGE", _key(shard, "events"), "-", "+", "COUNT", BATCH_PER_SHARD)

        found = await _from_every_shard(oldest)
        return [Event(f"{shard}/{entry.decode()}", fields[b"event"]) for shard, (entry, fields) in found]

    async def forget(self, events: Sequence[Event]) -> None:
        entries = defaultdict(list)
        for event in events:
            shard, entry = event.id.split("/")
            entries[int(shard)].append(entry)
        await asyncio.gather(*(self._call("XDEL", _key(s, "events"), *ids) for s, ids in entries.items()))

    async def count(self, name: str, amount: int, keep_seconds: int) -> int:
        return int(await self._script(scripts.COUNT, [f"{PREFIX}:count:{name}"], amount, keep_seconds))

    async def lease(self, name: str, owner: str, seconds: float) -> bool:
        return bool(await self._script(scripts.LEASE, [f"{PREFIX}:lease:{name}"], owner, round(seconds * 1000)))

    async def note(self, name: str) -> str | None:
        value: bytes | None = await self._call("GET", f"{PREFIX}:note:{name}")
        return None if value is None else value.decode()

    async def put_note(self, name: str, value: str, keep_seconds: int | None = None) -> None:
        await self._call("SET", f"{PREFIX}:note:{name}", value, *(("EX", keep_seconds) if keep_seconds else ()))

    async def every_conversation(self) -> AsyncIterator[tuple[bytes, list[bytes]]]:
        async for key in self._keys(f"{PREFIX}:{{*}}:conversation:*"):
            outbox = key.replace(":conversation:", ":outbox:", 1)
            if found := await self._script(scripts.READ_WITH_OUTBOX, [key, outbox]):
                yield found[0], found[1]

    async def every_event(self) -> AsyncIterator[bytes]:
        for shard in range(SHARDS):
            # Newest first, so that the loop ends however fast new events come.
            before = b"+"
            while batch := await self._call("XREVRANGE", _key(shard, "events"), before, "-", "COUNT", BATCH_PER_SHARD):
                for _, fields in batch:
                    yield fields[b"event"]
                before = b"(" + batch[-1][0]

    async def every_note(self) -> dict[str, str]:
        names = [
            key.removeprefix(f"{PREFIX}:note:")
            async for key in self._keys(f"{PREFIX}:note:*")
            if await self._call("TTL", key) == -1
        ]
        return {name: await self.note(name) or "" for name in names}

    async def rewrite_files(self) -> bool:
        return await _reaching(rewrite_logs(self._redis))

    async def close(self) -> None:
        await self._calls.close()

    async def _keys(self, pattern: str) -> AsyncIterator[str]:
        keys = self._redis.scan_iter(pattern, 1000)
        while key := await _reaching(anext(keys, None)):
            yield key.decode()

    async def _script(self, source: str, keys: list[str], *arguments: object) -> Any:
        # EVAL, not EVALSHA: a restarted or promoted server has no script cache to miss.
        values = ["" if argument is None else argument for argument in arguments]
        return await self._call("EVAL", source, len(keys), *keys, *values)

    async def _call(self, *command: object) -> Any:
        return await _reaching(self._calls.run(*command))


async def _reaching(call: Awaitable[_Result]) -> _Result:
    try:
        return await call
    except (RedisError, RedisClusterException, OSError) as error:
        raise StoreUnavailable(f"Redis: {error}") from error


async def _from_every_shard(fetch: Callable[[int], Awaitable[Any]]) -> list[tuple[int, Any]]:
    batches = await asyncio.gather(*map(fetch, range(SHARDS)))
    return [(shard, item) for shard, batch in enumerate(batches) for item in batch]


def _shard(address: str) -> int:
    return zlib.crc32(address.encode()) % SHARDS


def _key(shard: int, name: str) -> str:
    return f"{PREFIX}:{{{shard}}}:{name}"


def _outbox_keys(address: str) -> list[str]:
    shard = _shard(address)
    return [_key(shard, name) for name in (f"outbox:{address}", "due", "attempts", "events")]
