"""One worker: its parts, and which of them run as jobs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot import metrics
from bot.config.settings import Settings
from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.conversation.opt_outs import LostOptOuts
from bot.conversation.repository import Change, Conversations
from bot.conversation.stepper import Stepper
from bot.enumerators.stages import Desk
from bot.erasure.eraser import Eraser
from bot.erasure.requests import Asking
from bot.inbound.admission import Door
from bot.inbound.stages import Turns
from bot.inbound.strangers import StrangerReplies
from bot.inbound.whatsapp_users import WhatsAppUsers
from bot.invitations.inviting import Courier
from bot.invitations.pre_send_check import Gate
from bot.invitations.scheduler import Scheduler, Strays
from bot.invitations.templates import follow_approvals
from bot.jobs.results_feed import Announcer, Publisher
from bot.jobs.review import REVIEW_SECONDS, Reviewing
from bot.jobs.runner import PAUSE_AFTER_FAULT, Jobs
from bot.outbound.countries import AllowedCountries
from bot.outbound.limits import Limits
from bot.outbound.receipts import Deliveries
from bot.outbound.sender import Sender
from bot.outbound.templates import RefusedTemplates
from bot.providers.messages import Adapter
from bot.providers.telegram.polling import TelegramListener
from bot.providers.telegram.provider import Telegram
from bot.providers.twilio.catch_up import TwilioCatchUp
from bot.providers.twilio.provider import Twilio
from bot.store.archive import archive_batch, archive_in_turn
from bot.store.base import Store, StoreUnavailable
from bot.store.connect import open_store
from bot.store.roster_check import RosterCheck
from dialogues.engine.context import Context
from dialogues.engine.messages import Channel
from study.database import DatabaseUnavailable, connect_database, migrate
from study.feed.reading import Feed

log = logging.getLogger(__name__)

Clock = Callable[[], datetime]

TICK_SECONDS = 0.5
CATCH_UP_SECONDS = 60
MEASURE_SECONDS = 5
ROUNDS_SECONDS = 5
FEED_SECONDS = 1
ERASE_SECONDS = 3
APPROVAL_SECONDS = 600
DRAIN_SECONDS = 10


def system_clock() -> datetime:
    return datetime.now(UTC)


class Worker:
    def __init__(self, settings: Settings, context: Context, store: Store, database: Engine, clock: Clock) -> None:
        self.settings = settings
        self.context = context
        self.store = store
        self.database = database
        self.clock = clock
        self.telegram = Telegram(settings) if settings.telegram_token else None
        self._twilio = Twilio(settings, store) if settings.twilio_senders else None
        self.ledger = Conversations(store, clock, self._committed)
        stepper = Stepper(context, settings.turns_per_interview, settings.burst_seconds)
        self.roll = Roll(context, store, database, settings.place)
        self.roster_check = RosterCheck(self.roll, store)
        self.countries = AllowedCountries(settings, self.roll)
        self.whatsapp_users = WhatsAppUsers(store, self.roll)
        limits = Limits(settings, store, self.countries)
        desk, receptions = Desk(self.roll, stepper, limits), [Door(self.roll, self.roster_check, limits)]
        privacy, self.eraser = Asking(self.roll, store, stepper, limits), Eraser(settings, store, database, clock)
        self.turns = Turns(
            context,
            store,
            self.ledger,
            stepper,
            limits,
            self.roll.place_at,
            clock,
            desk,
            privacy,
            receptions,
            StrangerReplies(self.roll, self.roster_check, limits),
            LostOptOuts(self.roll, store),
        )
        refused = RefusedTemplates(store)
        courier, strays = (
            Courier(self.roll, self.ledger, limits, settings, refused),
            Strays(self.roll, self.ledger, stepper),
        )
        self.scheduler = Scheduler(self.roll, store, courier, strays, clock)
        self.deliveries = Deliveries(self.ledger, stepper, settings.twilio_whatsapp_template, refused)
        gate = Gate(self.roll, clock)
        self.sender = Sender(store, self._adapters(), limits, clock, self.deliveries.refused, gate.open_until)
        self.reviewing = Reviewing(context, store, database, clock, self._use)
        self.feed, self.publisher = Feed(database, context.catalogue), Publisher(settings, store, self.roll, clock)
        self.announcer = None
        if (url := settings.webhook_url) and settings.webhook_secret:
            self.announcer = Announcer(url, settings.webhook_secret, self.feed, self.roll, store, clock)
        self.catch_up = None
        if self._twilio and settings.twilio_catch_up:
            self.catch_up = TwilioCatchUp(self._twilio, settings, store, self.whatsapp_users, self.turns.receive, clock)
        self.jobs = Jobs()

    def start(self) -> None:
        every, settings = self.jobs.every, self.settings
        every(TICK_SECONDS, "sending", self.sender.sweep)
        every(TICK_SECONDS, "timers", self.turns.fire_timers)
        every(TICK_SECONDS, "saving", lambda: archive_in_turn(self.store, self.database))
        every(REVIEW_SECONDS, "examining", self.reviewing.examine)
        every(REVIEW_SECONDS, "learning", self.reviewing.learn)
        every(ROUNDS_SECONDS, "roster", self.roster_check.look)
        every(ROUNDS_SECONDS, "rounds", self.scheduler.run_in_turn)
        every(ERASE_SECONDS, "erasing", self.eraser.look)
        every(FEED_SECONDS, "publishing", self.publisher.run)
        if self.announcer:
            every(FEED_SECONDS, "announcing", self.announcer.run_in_turn)
        if settings.twilio_senders:
            every(ROUNDS_SECONDS, "countries", self.countries.refresh)
        if "whatsapp" in settings.twilio_senders:
            every(APPROVAL_SECONDS, "approvals", lambda: follow_approvals(self.roll, settings))
        if settings.metrics_port:
            every(MEASURE_SECONDS, "measuring", self._measure)
        if self.catch_up:
            every(CATCH_UP_SECONDS, "catching_up", self.catch_up.run, also_after_outage=True)
        if self.telegram:
            listener = TelegramListener(self.telegram, self.store, self.turns.receive)
            self.jobs.start(listener.run(settings.public_url, settings.telegram_webhook_secret))

    async def stop(self) -> None:
        await self.jobs.stop()
        await self.sender.drain(DRAIN_SECONDS)
        await self.roll.close()
        # Whatever is left stays in the store for the next start.
        with suppress(StoreUnavailable, DatabaseUnavailable):
            await archive_batch(self.store, self.database)
        for adapter in (self.telegram, self._twilio):
            if adapter:
                await adapter.close()

    def _use(self, context: Context) -> None:
        self.context = context
        self.turns.use(context)

    def _adapters(self) -> dict[Channel, Adapter]:
        adapters: dict[Channel, Adapter] = {}
        if self.telegram:
            adapters["telegram"] = self.telegram
        if self._twilio:
            adapters |= dict.fromkeys(self.settings.twilio_senders, self._twilio)
        return adapters

    def _committed(self, conversation: Conversation, change: Change) -> None:
        if change.outgoing:
            self.sender.wake(str(conversation.address))
        if change.entered:
            metrics.INTERVIEWS.labels(conversation.address.channel, change.entered).inc()

    async def _measure(self) -> None:
        for queue, size in (await self.store.backlog()).items():
            metrics.WAITING.labels(queue).set(size)


@asynccontextmanager
async def running(settings: Settings, context: Context, clock: Clock = system_clock) -> AsyncIterator[Worker]:
    async with AsyncExitStack() as stack:
        database = stack.enter_context(connect_database(settings.records_url))
        # `serve` has migrated it before, so a worker that is replaced during an outage can go on interviewing.
        with suppress(DatabaseUnavailable):
            migrate(database)
        worker = Worker(settings, context, await _wait_for_store(settings, stack), database, clock)
        stack.push_async_callback(worker.stop)
        worker.start()
        yield worker


async def _wait_for_store(settings: Settings, stack: AsyncExitStack) -> Store:
    while True:
        try:
            return await stack.enter_async_context(open_store(settings))
        except StoreUnavailable as error:
            log.warning("A worker waits to start: %s", error)
            await asyncio.sleep(PAUSE_AFTER_FAULT)
