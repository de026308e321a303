"""Sending through the Bot API, and its webhook."""

import asyncio
import hmac
import json
import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import SecretStr, ValidationError
from telegram import Bot
from telegram.error import BadRequest, TelegramError

from bot.config.findings import Finding
from bot.config.settings import BaseUrl, Settings
from bot.providers.base import Host, Provider, ProviderSettings, UrlSecret, revealed
from bot.providers.messages import Outgoing
from bot.providers.render import Rendered, keyboard_rows
from bot.providers.requests import read_body, require_secret
from bot.providers.telegram.health import check_telegram
from bot.providers.telegram.http import AiohttpRequest, send_error
from bot.providers.telegram.polling import Listener
from bot.providers.telegram.updates import Update, incoming_of
from dialogues.engine.messages import Channel
from media.cubes.pictures import picture_path

log = logging.getLogger(__name__)


class TelegramSettings(ProviderSettings):
    telegram_token: SecretStr | None = None
    """The token from @BotFather, which turns Telegram on."""
    telegram_secret: UrlSecret | None = None
    """The webhook's secret, which is otherwise derived from the token."""
    telegram_api_url: BaseUrl = "https://api.telegram.org"
    """Another origin for Telegram's API, such as a test server."""

    @property
    def senders(self) -> Mapping[Channel, str]:
        return {"telegram": ""} if self.telegram_token else {}


class Telegram(Provider[TelegramSettings]):
    name = "telegram"
    settings_model = TelegramSettings
    sends_receipts = False

    def __init__(self, own: TelegramSettings, settings: Settings) -> None:
        super().__init__(own, settings)
        self._token = revealed(own.telegram_token)
        self._file_ids: dict[str, str] = {}

    @cached_property
    def bot(self) -> Bot:
        """Never initialised: that calls getMe, and would keep SMS from starting while Telegram is away."""
        url, http = self.own.telegram_api_url, AiohttpRequest()
        return Bot(self._token, f"{url}/bot", f"{url}/file/bot", request=http, get_updates_request=http)

    @cached_property
    def secret(self) -> str:
        """With none set, it comes from the token, so the webhook is never open and all workers agree."""
        return revealed(self.own.telegram_secret) or hmac.new(self._token.encode(), b"webhook", "sha256").hexdigest()

    def start(self, host: Host) -> None:
        super().start(host)
        host.jobs.start(Listener(self.bot, host).run(self.settings.public_url, self.secret))

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.post("/telegram")(self._webhook)
        return router

    def check(self) -> Iterable[Finding]:
        return check_telegram(self.bot, self.own.telegram_api_url, self.settings.public_url)

    async def close(self) -> None:
        await self.bot.request.shutdown()

    async def ask_public_name(self) -> str | None:
        try:
            return (await self.bot.get_me()).username
        except TelegramError as error:
            raise send_error(error) from None

    async def _webhook(self, request: Request) -> Response:
        require_secret(request.headers.get("X-Telegram-Bot-Api-Secret-Token", ""), self.secret)
        try:
            update = Update.model_validate_json(await read_body(request))
        except ValidationError:
            # An error would bring the same update back for a day, with that chat's later messages held behind it.
            log.warning("A Telegram update could not be read, and was ignored")
            return Response()
        if incoming := incoming_of(update):
            await self.receive(incoming)
        if tap := update.callback_query:
            # Telegram takes one call as the webhook's answer. This one stops the button's spinner.
            return JSONResponse({"method": "answerCallbackQuery", "callback_query_id": tap.id})
        return Response()

    async def send(self, outgoing: Outgoing) -> None:
        chat, content = int(outgoing.address.id), outgoing.content
        try:
            if not (content.picture and await self._send_photo(chat, content, content.picture)):
                await self.bot.send_message(chat, content.text, api_kwargs=_keyboard(content))
        except TelegramError as error:
            raise send_error(error) from None

    async def _send_photo(self, chat: int, content: Rendered, name: str) -> bool:
        keyboard = _keyboard(content)
        if file_id := self._file_ids.get(name):
            # Telegram may have forgotten the file, in which case it is uploaded again.
            with suppress(BadRequest):
                await self.bot.send_photo(chat, file_id, content.text, api_kwargs=keyboard)
                return True
        path = picture_path(name, self.settings.cubes_dir)
        photo = await asyncio.to_thread(path.read_bytes)
        try:
            sent = await self.bot.send_photo(chat, photo, content.text, api_kwargs=keyboard, filename=path.name)
        except BadRequest as error:
            log.warning("Telegram refused %s, so the question goes without it: %s", path.name, error.message)
            return False
        if sent.photo:
            self._file_ids[name] = sent.photo[-1].file_id
        return True


def _keyboard(content: Rendered) -> dict[str, str] | None:
    """As ready JSON. The SDK's objects for it cost as much as the rest of the call."""
    if not content.buttons:
        return None
    rows = [[{"text": b.label, "callback_data": b.payload} for b in row] for row in keyboard_rows(content.buttons)]
    return {"reply_markup": json.dumps({"inline_keyboard": rows}, separators=(",", ":"))}
