"""Carries python-telegram-bot's requests over aiohttp, and folds its errors into ours.

With the library's own httpx pool and 40 sends under way, a bare handler's turn took 7.1 ms of processor time, not 1.9.
"""

import json
from datetime import timedelta
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from aiohttp import ClientError, ClientSession, ClientTimeout, FormData
from telegram.error import BadRequest, Forbidden, NetworkError, RetryAfter, TelegramError, TimedOut
from telegram.request import BaseRequest, RequestData

from bot.providers.messages import OptedOut, Refused, SendError, TryLater

CONNECT_SECONDS, READ_SECONDS = 5, 15
GONE = ("bot was blocked by the user", "user is deactivated")


class AiohttpRequest(BaseRequest):
    def __init__(self) -> None:
        self._session: ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        """Nothing to do: the first request opens the session."""

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        self._session = self._session or ClientSession()
        # A long poll passes its own timeout.
        seconds = read_timeout if isinstance(read_timeout, int | float) else READ_SECONDS
        timeout = ClientTimeout(CONNECT_SECONDS + seconds, sock_connect=CONNECT_SECONDS)
        form, proxy = _form(request_data), _proxy_for(url.partition("/bot")[0])
        try:
            async with self._session.request(method, url, data=form, timeout=timeout, proxy=proxy) as response:
                status, body = response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except ClientError as error:
            # The error's text can hold the URL, and so the token.
            raise NetworkError(type(error).__name__) from None
        if status >= HTTPStatus.BAD_REQUEST and not _is_from_telegram(body):
            # The SDK goes by the status alone, and would take a proxy's 403 for the respondent's block.
            raise NetworkError(f"HTTP {status}")
        return status, body


def _is_from_telegram(body: bytes) -> bool:
    try:
        answer = json.loads(body)
    except ValueError:
        return False
    return isinstance(answer, dict) and answer.get("ok") is False


@cache
def _proxy_for(origin: str) -> str | None:
    """The proxy named by HTTPS_PROXY and the like. aiohttp would look it up in a thread for every request."""
    parts = urlsplit(origin)
    return None if proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)


def _form(data: RequestData | None) -> FormData | None:
    if data is None:
        return None
    form = FormData(data.json_parameters)
    for name, (filename, content, kind) in data.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=kind)
    return form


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
