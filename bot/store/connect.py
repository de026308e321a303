"""Opens the store that the settings name."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from bot.config.settings import Settings
from bot.store.base import Store, StoreUnavailable
from bot.store.cluster_nodes import remember_nodes, urls_to_try
from bot.store.sqlite_store import SqliteStore


@asynccontextmanager
async def open_store(settings: Settings) -> AsyncIterator[Store]:
    store: Store
    if settings.redis_url:
        store = await _connect_redis(settings.redis_url.get_secret_value(), settings.cluster_nodes_file)
    else:
        store = await SqliteStore.connect(settings.conversations_file)
    try:
        yield store
    finally:
        await store.close()


async def _connect_redis(url: str, nodes_file: Path) -> Store:
    # The Redis client is slow to import, and most commands never need it.
    from bot.store.redis_store import RedisStore

    errors = []
    for each in urls_to_try(url, nodes_file):
        try:
            store = await RedisStore.connect(each)
        except StoreUnavailable as error:
            errors.append(error)
            continue
        if store.cluster_nodes:
            remember_nodes(url, store.cluster_nodes, nodes_file)
        return store
    raise errors[0]
