"""Gets Telegram's updates flowing: it sets the webhook where there is a public URL, and otherwise polls."""

import asyncio
import logging
import secrets
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from telegram import Bot
from telegram.error import BadRequest, Conflict, InvalidToken, TelegramError

from bot.errors import OverLimit
from bot.providers.base import Host
from bot.providers.http import READ_SECONDS
from bot.providers.telegram.http import send_error
from bot.providers.telegram.updates import UPDATE_KINDS, Update, incoming_of
from bot.store.base import StoreUnavailable
from study.database import DatabaseUnavailable

log = logging.getLogger(__name__)
T = TypeVar("T")

POLL_SECONDS = 10
LEASE_SECONDS = 15
LONGEST_PAUSE = 30
# A server that does not hold a poll open must not be asked in a tight loop.
EMPTY_POLL_PAUSE = 0.05


# The SDK's own call fails on a whole batch if it cannot parse one update in it, so updates are fetched as plain JSON.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")


class Listener:
    def __init__(self, bot: Bot, host: Host) -> None:
        self._bot = bot
        self._host = host
        self._owner = secrets.token_hex(8)
        self._offset: int | None = None

    async def run(self, public_url: str | None, secret: str | None) -> None:
        if public_url:
            is_set = await _until_done(lambda: self._set_webhook(f"{public_url}/webhooks/telegram", secret))
            if is_set:
                return
        log.info("Telegram: polling for messages")
        try:
            while True:
                await _until_done(self._poll)
        finally:
            with suppress(StoreUnavailable):
                await self._host.store.lease("telegram-polling", self._owner, 0)

    async def _set_webhook(self, url: str, secret: str | None) -> bool:
        try:
            await self._bot.set_webhook(url, allowed_updates=UPDATE_KINDS, secret_token=secret)
        except BadRequest as error:
            log.warning("Telegram refused the webhook at %s: %s", url, error.message)
            return False
        log.info("Telegram: webhook set to %s", url)
        return True

    async def _poll(self) -> None:
        if not await self._host.store.lease("telegram-polling", self._owner, LEASE_SECONDS):
            await asyncio.sleep(1)
            return
        asked = {"offset": self._offset, "timeout": POLL_SECONDS, "allowed_updates": UPDATE_KINDS}
        batch = await self._bot.do_api_request("getUpdates", asked, read_timeout=POLL_SECONDS + READ_SECONDS)
        taps: list[str] = []
        for content in batch:
            try:
                update = Update.model_validate(content)
                if incoming := incoming_of(update):
                    with suppress(OverLimit):
                        await self._host.receive(incoming)
                taps += [update.callback_query.id] if update.callback_query else []
            except (StoreUnavailable, DatabaseUnavailable):
                raise
            except Exception:
                log.exception("A Telegram update could not be taken, and is skipped so that others go on")
            # Asking with this offset confirms the update for good, so it moves only after the commit.
            self._offset = content["update_id"] + 1
        # This stops each button's spinner. It fails for a late tap, which still counts.
        await asyncio.gather(*map(self._bot.answer_callback_query, taps), return_exceptions=True)
        if not batch:
            # After a quiet week Telegram starts its numbering anew, perhaps lower.
            self._offset = None
            await asyncio.sleep(EMPTY_POLL_PAUSE)


async def _until_done(call: Callable[[], Awaitable[T]]) -> T:
    pause = 1.0
    while True:
        try:
            return await call()
        except (TelegramError, StoreUnavailable, DatabaseUnavailable) as error:
            log.warning("%s", _advice(error))
        except Exception:
            log.exception("Telegram's answer could not be handled; trying again")
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)


def _advice(error: Exception) -> str:
    match error:
        case InvalidToken():
            return "Telegram does not know this bot. Check DIETCHAT_TELEGRAM_TOKEN."
        case Conflict():
            return (
                "This Telegram bot has a webhook, or another program polls it. Stop that program, "
                "set DIETCHAT_PUBLIC_URL, or call the Bot API's deleteWebhook."
            )
        case TelegramError():
            return f"{send_error(error)}; trying again"
        case _:
            return f"{error}; trying again"
