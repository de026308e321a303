"""Limits on what comes in and what goes out. Counts are shared by all workers."""

import asyncio
import math
import time
from datetime import datetime

from bot.config.configuration import Configuration
from bot.config.settings import Settings
from bot.conversation.model import Conversation
from bot.errors import OverLimit
from bot.outbound.countries import AllowedCountries
from bot.providers.messages import PAID_CHANNELS, Address, TryLater
from bot.store.base import Store
from dialogues.engine.messages import Channel

DAY = 24 * 3600
PACE_SECONDS = 8
# The rest of the day's cap is kept for interviews under way, so that what they have cost is not wasted.
SHARE_OPEN_TO_NEW_INTERVIEWS = 0.8
# Where there is a roster, so that people who are not on it cannot shut its members out.
SHARE_FOR_STRANGERS = 0.01


class Limits:
    def __init__(self, config: Configuration, store: Store, countries: AllowedCountries) -> None:
        self.countries = countries
        self._config = config
        self._store = store
        settings = config.settings
        self._rates = {"telegram": settings.telegram_sends_per_second, "whatsapp": settings.whatsapp_sends_per_second}

    @property
    def _settings(self) -> Settings:
        return self._config.settings

    def count_message(self, conversation: Conversation, now: datetime) -> str | None:
        """Counts a message, and names the limit it is over. An open interview has a turn limit, not a daily one."""
        this_minute = conversation.minute.add(int(now.timestamp() // 60))
        today = conversation.day.add(int(now.timestamp() // DAY))
        if today > self._settings.sender_messages_per_day * conversation.allowance and not conversation.is_live:
            return "sender_messages_per_day"
        return "sender_messages_per_minute" if this_minute > self._settings.sender_messages_per_minute else None

    async def may_answer(self, conversation: Conversation) -> bool:
        """Whether a STOP or an erasure may be answered. Anyone who was interviewed is, whatever their country."""
        state = conversation.state
        return bool(state and state.consent) or await self.countries.include(conversation.address)

    def advice(self, limit: OverLimit, address: Address) -> str:
        if str(limit) == "allowed_countries":
            return self.countries.advice(address)
        return f"See DIETCHAT_{str(limit).upper()}."

    async def begin(self, address: Address, now: datetime) -> None:
        """Counts a new interview, or raises OverLimit."""
        if limit := await self.barring_limit(address, now):
            raise OverLimit(limit)
        if not await self._take("begun", self._settings.new_conversations_per_day, now):
            raise OverLimit("new_conversations_per_day")

    async def barring_limit(self, address: Address, now: datetime) -> str | None:
        """The name of the limit, if any, that bars messages outside an open interview."""
        if not await self.countries.include(address):
            return "allowed_countries"
        open_to_new = self._settings.paid_messages_per_day * SHARE_OPEN_TO_NEW_INTERVIEWS
        is_spent = address.channel in PAID_CHANNELS and await self._today("paid", 0, now) >= open_to_new
        return "paid_messages_per_day" if is_spent else None

    async def would_begin(self, address: Address, now: datetime) -> bool:
        has_room = await self._today("begun", 0, now) < self._settings.new_conversations_per_day
        return has_room and not await self.barring_limit(address, now)

    async def spend(self, channel: Channel, now: datetime) -> bool:
        """Takes one message from the day's cap, if one is left."""
        return channel not in PAID_CHANNELS or await self._take("paid", self._settings.paid_messages_per_day, now)

    async def spend_on_stranger(self, now: datetime) -> bool:
        return await self._take("strangers", math.ceil(self._settings.paid_messages_per_day * SHARE_FOR_STRANGERS), now)

    async def holds_back(self, address: Address, now: datetime) -> bool:
        """Whether the day's cap is holding back a reply to this address."""
        if address.channel not in PAID_CHANNELS or not await self._store.has_unsent(str(address)):
            return False
        return await self._today("paid", 0, now) >= self._settings.paid_messages_per_day

    async def pace(self, channel: Channel) -> None:
        """Waits for a second in which the provider's rate has room, or raises TryLater. Twilio queues SMS itself."""
        rate = self._rates.get(channel)
        for _ in range(PACE_SECONDS):
            second = int(time.time())
            if not rate or await self._store.count(f"sends:{channel}:{second}", 1, 5) <= rate:
                return
            await asyncio.sleep(second + 1 - time.time())
        raise TryLater("the provider's rate has no room")

    async def _take(self, name: str, most: int, now: datetime) -> bool:
        if await self._today(name, 1, now) <= most:
            return True
        await self._today(name, -1, now)
        return False

    async def _today(self, name: str, amount: int, now: datetime) -> int:
        return await self._store.count(f"{name}:{int(now.timestamp() // DAY)}", amount, 2 * DAY)
