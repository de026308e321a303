"""One worker process: its parts, and the jobs that it runs beside the webhooks."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from sqlalchemy import Engine

from bot import metrics
from bot.config.settings import Settings
from bot.conversation.model import AddressHistory, Change, Conversation
from bot.erasure.eraser import Eraser
from bot.errors import UserError
from bot.inbound.changed_numbers import change_address
from bot.inbound.stages import receive
from bot.inbound.timing import fire_timers
from bot.inbound.whatsapp_users import resolve
from bot.invitations.pre_send_check import open_until
from bot.invitations.scheduler import Scheduler
from bot.invitations.templates import follow_approvals
from bot.jobs.paying import FOLLOW_UP_SECONDS, PAY_SECONDS, Payer
from bot.jobs.reloading import RELOAD_SECONDS, Reloader
from bot.jobs.results_feed import Announcer, Publisher
from bot.jobs.review import REVIEW_SECONDS, Reviewing
from bot.jobs.runner import PAUSE_AFTER_FAULT, Jobs
from bot.outbound.receipts import Receipts
from bot.outbound.sender import Sender
from bot.providers.base import Provider
from bot.providers.messages import PAID_CHANNELS, Address, AddressChange, Incoming, Receipt
from bot.providers.registry import Providers
from bot.runtime import Runtime
from bot.store.archive import archive_batch, archive_in_turn
from bot.store.base import Clock, Store, StoreUnavailable
from bot.store.connect import open_store
from dialogues.engine.context import Context
from study.database import DatabaseUnavailable, connect_database, migrate
from study.feed.reading import Feed

log = logging.getLogger(__name__)


TICK_SECONDS = 0.5
MEASURE_SECONDS = 5
ROUNDS_SECONDS = 5
FEED_SECONDS = 1
ERASE_SECONDS = 3
APPROVAL_SECONDS = 600
DRAIN_SECONDS = 10
# Long enough for a replaced provider to finish what it is sending.
RETIRING_SECONDS = 120


class Worker(Runtime):
    def __init__(
        self, settings: Settings, context: Context, providers: Providers, store: Store, database: Engine, clock: Clock
    ) -> None:
        super().__init__(settings, context, providers, store, database, clock)
        self.conversations.on_commit = self._committed
        self.jobs = Jobs()
        self.receipts = Receipts(self.conversations, self.stepper, providers, store)
        self.sender = Sender(store, providers, self.limits, clock, self.receipts.refused, partial(open_until, self))
        self.scheduler = Scheduler(self)
        self.eraser = Eraser(settings, store, database, clock)
        self.reviewing = Reviewing(self)
        self.payer = Payer(self)
        self.feed, self.publisher = Feed(database, context.catalogue), Publisher(self)
        url, secret = settings.webhook_url, settings.webhook_secret
        self.announcer = Announcer(self, self.feed, url, secret) if url and secret else None
        self.reload = self.config.reload = Reloader(self, self._swapped).reload
        self.on_new_providers: Callable[[], None] = lambda: None
        self._provider_jobs: dict[Provider[Any], list[asyncio.Task[None]]] = {}
        self._channel_jobs: list[asyncio.Task[None]] = []

    def start(self) -> None:
        every = self.jobs.every
        self._start_providers()
        every(RELOAD_SECONDS, "reloading", self.reload)
        every(TICK_SECONDS, "sending", self.sender.sweep)
        every(TICK_SECONDS, "timers", partial(fire_timers, self))
        every(TICK_SECONDS, "saving", partial(archive_in_turn, self.store, self.database))
        every(REVIEW_SECONDS, "examining", self.reviewing.examine)
        every(REVIEW_SECONDS, "learning", self.reviewing.keep_catalogue)
        every(ROUNDS_SECONDS, "roster", self.roster.refresh)
        every(ROUNDS_SECONDS, "rounds", self.scheduler.run_in_turn)
        every(ERASE_SECONDS, "erasing", self.eraser.run)
        every(PAY_SECONDS, "paying", self.payer.pay_next)
        every(FOLLOW_UP_SECONDS, "payments", self.payer.follow_up_in_turn)
        every(FEED_SECONDS, "publishing", self.publisher.run)
        if self.announcer:
            every(FEED_SECONDS, "announcing", self.announcer.run_in_turn)
        if self.settings.metrics_port:
            every(MEASURE_SECONDS, "measuring", self._measure)

    def _start_providers(self) -> None:
        """Starts the providers that are new, and ends the jobs of those that are gone."""
        old, started_by = self._provider_jobs, self.jobs.started_by
        self._provider_jobs = {
            each: old.pop(each) if each in old else started_by(partial(each.start, self)) for each in self.providers.all
        }
        for task in chain(self._channel_jobs, *old.values()):
            task.cancel()
        self._channel_jobs = started_by(self._start_channel_jobs)

    def _start_channel_jobs(self) -> None:
        if set(PAID_CHANNELS).intersection(self.providers.channels):
            self.jobs.every(ROUNDS_SECONDS, "countries", self.limits.countries.refresh)
        if "whatsapp" in self.providers.channels:
            self.jobs.every(APPROVAL_SECONDS, "approvals", partial(follow_approvals, self))

    def _swapped(self, fresh: Providers | None) -> None:
        self.feed.use(self.context.catalogue)
        if fresh:
            self.providers.exchange(fresh)
            self._start_providers()
            self.on_new_providers()
            self.jobs.start(_close_later(fresh))

    async def stop(self) -> None:
        await self.jobs.stop()
        await self.sender.drain(DRAIN_SECONDS)
        await self.records.close()
        # Whatever is left stays in the store for the next start.
        with suppress(StoreUnavailable, DatabaseUnavailable):
            await archive_batch(self.store, self.database)
        await self.providers.aclose()

    async def receive(self, incoming: Incoming) -> None:
        await receive(self, incoming)

    async def receive_receipt(self, receipt: Receipt) -> None:
        address, _ = await resolve(self, receipt.address)
        await self.receipts.receive(replace(receipt, address=address))

    async def change_address(self, change: AddressChange) -> None:
        await change_address(self, change)

    async def history_of(self, address: Address) -> AddressHistory:
        address, _ = await resolve(self, address)
        stored = await self.store.load(str(address))
        return AddressHistory.decode(stored.conversation) if stored else AddressHistory(address=address)

    async def conversation_at(self, address: Address) -> Conversation:
        address, _ = await resolve(self, address)
        return await self.conversations.load(str(address)) or Conversation(address=address)

    def _committed(self, conversation: Conversation, change: Change) -> None:
        if change.outgoing:
            self.sender.wake(str(conversation.address))
        if change.entered:
            metrics.INTERVIEWS.labels(conversation.address.channel, change.entered).inc()

    async def _measure(self) -> None:
        for queue, size in (await self.store.backlog()).items():
            metrics.WAITING.labels(queue).set(size)


async def _close_later(retired: Providers) -> None:
    try:
        await asyncio.sleep(RETIRING_SECONDS)
    finally:
        await retired.aclose()


@asynccontextmanager
async def running(settings: Settings, context: Context, providers: Providers, clock: Clock) -> AsyncIterator[Worker]:
    async with AsyncExitStack() as stack:
        database = stack.enter_context(connect_database(settings.records_url))
        # `serve` has migrated the database already, so a worker that starts during an outage can still interview.
        is_reachable = False
        with suppress(DatabaseUnavailable):
            migrate(database)
            is_reachable = True
        worker = Worker(settings, context, providers, await _wait_for_store(settings, stack), database, clock)
        stack.push_async_callback(worker.stop)
        worker.start()
        if is_reachable:
            # A worker that replaces a dead one begins with what `serve` read, which may be long out of date.
            with suppress(DatabaseUnavailable, UserError):
                await worker.reload()
        yield worker


async def _wait_for_store(settings: Settings, stack: AsyncExitStack) -> Store:
    while True:
        try:
            return await stack.enter_async_context(open_store(settings))
        except StoreUnavailable as error:
            log.warning("A worker waits to start: %s", error)
            await asyncio.sleep(PAUSE_AFTER_FAULT)
