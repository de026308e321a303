"""Sends through the Telegram Bot API."""

import asyncio
import json
import logging
import warnings
from contextlib import suppress
from datetime import timedelta
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, Forbidden, RetryAfter, TelegramError

from bot.config.settings import Settings
from bot.providers.messages import OptedOut, Outgoing, Refused, SendError, TryLater
from bot.providers.render import Rendered, keyboard_rows
from bot.providers.telegram.http import READ_SECONDS, AiohttpRequest
from bot.providers.telegram.updates import UPDATE_KINDS
from media.cubes.pictures import picture_path

log = logging.getLogger(__name__)

GONE = ("bot was blocked by the user", "user is deactivated")
# The SDK's own call fails on a whole batch if it cannot parse one update in it.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")


class Telegram:
    def __init__(self, settings: Settings) -> None:
        assert settings.telegram_token
        token, api_url = settings.telegram_token.get_secret_value(), settings.telegram_api_url
        self._http = AiohttpRequest()
        # Never initialised: that calls getMe, and would keep SMS from starting while Telegram is away.
        self.bot = Bot(
            token, f"{api_url}/bot", f"{api_url}/file/bot", request=self._http, get_updates_request=self._http
        )
        self._cubes_dir = settings.cubes_dir
        self._file_ids: dict[str, str] = {}

    async def send(self, outgoing: Outgoing) -> None:
        chat, content = int(outgoing.address.id), outgoing.content
        try:
            if not (content.picture and await self._send_photo(chat, content, content.picture)):
                await self.bot.send_message(chat, content.text, api_kwargs=_keyboard(content))
        except TelegramError as error:
            raise send_error(error) from None

    async def poll(self, offset: int | None, seconds: int) -> list[dict[str, Any]]:
        """The updates as plain JSON. It waits that long for one."""
        asked = {"offset": offset, "timeout": seconds, "allowed_updates": UPDATE_KINDS}
        return list(await self.bot.do_api_request("getUpdates", asked, read_timeout=seconds + READ_SECONDS))

    async def acknowledge_tap(self, query_id: str) -> None:
        """Stops the button's spinner. It fails for a late tap, which still counts."""
        with suppress(TelegramError):
            await self.bot.answer_callback_query(query_id)

    async def close(self) -> None:
        await self._http.shutdown()

    async def _send_photo(self, chat: int, content: Rendered, name: str) -> bool:
        keyboard = _keyboard(content)
        if file_id := self._file_ids.get(name):
            # Telegram may have forgotten the file, in which case it is uploaded again.
            with suppress(BadRequest):
                await self.bot.send_photo(chat, file_id, content.text, api_kwargs=keyboard)
                return True
        path = picture_path(name, self._cubes_dir)
        photo = await asyncio.to_thread(path.read_bytes)
        try:
            sent = await self.bot.send_photo(chat, photo, content.text, api_kwargs=keyboard, filename=path.name)
        except BadRequest as error:
            log.warning("Telegram refused %s, so the question goes without it: %s", path.name, error.message)
            return False
        if sent.photo:
            self._file_ids[name] = sent.photo[-1].file_id
        return True


def send_error(error: TelegramError) -> SendError:
    match error:
        case RetryAfter():
            wait = error.retry_after
            return TryLater("Telegram's rate limit", wait.total_seconds() if isinstance(wait, timedelta) else wait)
        case Forbidden() if any(words in error.message for words in GONE):
            return OptedOut("blocked on Telegram")
        case BadRequest() | Forbidden():
            return Refused(f"Telegram: {error.message}")
        case _:
            # The text of a network error can hold the URL, and so the token.
            return TryLater(f"Telegram: {type(error).__name__}")


def _keyboard(content: Rendered) -> dict[str, str] | None:
    """As ready JSON. The SDK's objects for it cost as much as the rest of the call."""
    if not content.buttons:
        return None
    rows = [[{"text": b.label, "callback_data": b.payload} for b in row] for row in keyboard_rows(content.buttons)]
    return {"reply_markup": json.dumps({"inline_keyboard": rows}, separators=(",", ":"))}
