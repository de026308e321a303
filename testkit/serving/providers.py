"""Providers on a bad day: sends fail or are throttled, and webhooks come twice, late or never."""

import asyncio
import random
from collections import Counter
from contextlib import suppress

import aiohttp

from bot.conversation.model import Conversation
from bot.store.base import Store, StoreUnavailable
from testkit.africastalking import FakeAfricasTalking
from testkit.android import FakeAndroid
from testkit.generic import FakeKannel
from testkit.meta import FakeMeta
from testkit.provider import FakeProvider
from testkit.serving.people import Person, Webhook
from testkit.telegram import FakeTelegram
from testkit.twilio import FakeTwilio

FAKES = (FakeTelegram, FakeTwilio, FakeMeta, FakeAfricasTalking, FakeAndroid, FakeKannel)
DUPLICATED, FAILING = 0.10, 0.05
LATEST_DUPLICATE = 5
# Real providers pause for a minute or more, which would only make the run longer.
REDELIVERY_TIMEOUT, LONGEST_PAUSE = 60, 4
SINGLE_TIMEOUT = 15
SECONDS_BEFORE_TYPING_AGAIN = 2


class BadDay:
    def __init__(self, seed: int) -> None:
        self.counts = Counter[str]()
        self.chance = random.Random(seed)
        self.fakes = [self._spoiled(kind()) for kind in FAKES]
        self._duplicates: list[asyncio.Task[None]] = []

    async def deliver(self, store: Store, person: Person, webhook: Webhook) -> None:
        self.counts["webhooks"] += 1
        fake = person.phone.provider
        if isinstance(fake, FakeKannel):
            await self._deliver_or_type_again(store, person, webhook)
            return
        if self.chance.random() < DUPLICATED:
            self.counts["webhooks duplicated"] += 1
            delay = 0 if self.chance.random() < 0.5 else self.chance.uniform(0, LATEST_DUPLICATE)
            self._duplicates.append(asyncio.create_task(self._duplicate(fake, webhook, delay)))
        if not isinstance(fake, FakeTwilio):
            await self._redeliver(fake, webhook)
        elif not await _accepted(fake, webhook, SINGLE_TIMEOUT):
            # The bot must fetch it from Twilio's list.
            self.counts["twilio webhooks lost"] += 1

    async def finish(self) -> None:
        await asyncio.gather(*self._duplicates)

    async def _redeliver(self, fake: FakeProvider, webhook: Webhook) -> None:
        pause = 0
        while not await _accepted(fake, webhook, REDELIVERY_TIMEOUT):
            self.counts[f"{fake.name} redeliveries"] += 1
            await asyncio.sleep(pause)
            pause = min(2 * pause or 1, LONGEST_PAUSE)

    async def _deliver_or_type_again(self, store: Store, person: Person, webhook: Webhook) -> None:
        """A gateway that neither retries nor lists its messages loses those that come while the server is down.

        Only the respondent can make up for that. This one types again just when no reply will ever come, which the run
        learns from the store. A real one may give up instead, or type again while a reply is on its way.
        """
        while not await _accepted(person.phone.provider, webhook, SINGLE_TIMEOUT):
            if await _messages_stored(store, person) > person.turns:
                return
            self.counts["generic messages lost for good, and typed again"] += 1
            webhook = person.webhook()

    async def _duplicate(self, fake: FakeProvider, webhook: Webhook, delay: float) -> None:
        await asyncio.sleep(delay)
        await _accepted(fake, webhook, SINGLE_TIMEOUT)

    def _spoiled(self, fake: FakeProvider) -> FakeProvider:
        def note_call(name: str) -> None:
            if name in fake.sends and self.chance.random() < FAILING:
                self.counts["sends failed or throttled"] += 1
                raise self.chance.choice(fake.failures()["retry"])

        fake.note_call = note_call
        return fake


async def _messages_stored(store: Store, person: Person) -> int:
    while True:
        await asyncio.sleep(SECONDS_BEFORE_TYPING_AGAIN)
        with suppress(StoreUnavailable):
            stored = await store.load(person.address)
            return len(Conversation.decode(stored.conversation).seen) if stored else 0


async def _accepted(fake: FakeProvider, webhook: Webhook, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await fake.post(webhook) == 200
    except (aiohttp.ClientError, TimeoutError):
        return False
