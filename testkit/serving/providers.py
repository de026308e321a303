"""Providers on a bad day: sends fail or are throttled, and webhooks come twice, late or never."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable

import aiohttp

from testkit.provider import FakeProvider, Rejected
from testkit.serving.people import Person, Webhook
from testkit.telegram import FakeTelegram, telegram_error
from testkit.twilio import FakeTwilio, twilio_error

DUPLICATED, FAILING = 0.10, 0.05
SENDS = {"sendMessage", "sendPhoto", "Messages"}
LATEST_DUPLICATE = 5
TELEGRAM_TIMEOUT, TELEGRAM_LONGEST_PAUSE, TWILIO_TIMEOUT = 60, 60, 15


class BadDay:
    def __init__(self, seed: int) -> None:
        self.counts = Counter[str]()
        self.chance = random.Random(seed)
        self.telegram, self.twilio = FakeTelegram(), FakeTwilio()
        self._duplicates: list[asyncio.Task[None]] = []

        def throttled() -> Rejected:
            return telegram_error(429, "Too Many Requests: retry after 1", retry_after=1)

        self._spoil(self.telegram, lambda: throttled() if self._heads() else telegram_error(502, "Bad Gateway"))
        self._spoil(self.twilio, lambda: twilio_error(20429, 429) if self._heads() else twilio_error(20503, 503))

    async def deliver(self, person: Person, webhook: Webhook) -> None:
        self.counts["webhooks"] += 1
        if self.chance.random() < DUPLICATED:
            self.counts["webhooks duplicated"] += 1
            delay = 0 if self._heads() else self.chance.uniform(0, LATEST_DUPLICATE)
            self._duplicates.append(asyncio.create_task(self._duplicate(person.phone.provider, webhook, delay)))
        if person.phone.provider is self.telegram:
            await self._like_telegram(webhook)
        elif not await _accepted(self.twilio, webhook, TWILIO_TIMEOUT):
            self.counts["Twilio webhooks lost"] += 1

    async def finish(self) -> None:
        await asyncio.gather(*self._duplicates)

    async def _like_telegram(self, webhook: Webhook) -> None:
        pause = 0
        while not await _accepted(self.telegram, webhook, TELEGRAM_TIMEOUT):
            self.counts["Telegram redeliveries"] += 1
            await asyncio.sleep(pause)
            pause = min(2 * pause or 1, TELEGRAM_LONGEST_PAUSE)

    async def _duplicate(self, provider: FakeProvider, webhook: Webhook, delay: float) -> None:
        await asyncio.sleep(delay)
        await _accepted(provider, webhook, TWILIO_TIMEOUT)

    def _spoil(self, provider: FakeProvider, fault: Callable[[], Rejected]) -> None:
        def note_call(name: str) -> None:
            if name in SENDS and self.chance.random() < FAILING:
                self.counts["sends failed or throttled"] += 1
                raise fault()

        provider.note_call = note_call

    def _heads(self) -> bool:
        return self.chance.random() < 0.5


async def _accepted(provider: FakeProvider, webhook: Webhook, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await provider.post(webhook) == 200
    except (aiohttp.ClientError, TimeoutError):
        return False
