"""The Telegram bot's username, for the links with which people join."""

import asyncio
import time
from contextlib import suppress

from telegram.error import TelegramError

from bot.jobs.worker import Worker

PATIENCE_SECONDS = 3
REST_SECONDS = 60


class BotName:
    """Telegram is asked until it has answered once, and a Telegram that is away slows few requests."""

    def __init__(self) -> None:
        self._name: str | None = None
        self._resting_until = 0.0

    async def of(self, worker: Worker) -> str | None:
        if worker.telegram and self._name is None and time.monotonic() >= self._resting_until:
            with suppress(TelegramError, TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    self._name = (await worker.telegram.bot.get_me()).username
            self._resting_until = time.monotonic() + REST_SECONDS
        return self._name
