"""Calls to Meta's Graph API, and reading its JSON.

A field that is missing or has another shape is read as empty, and so spoils nothing around it.
"""

import json
from typing import Any

from aiohttp import FormData
from yarl import URL

from bot.providers.base import revealed
from bot.providers.http import Http, Reply
from bot.providers.messages import Refused, storable
from bot.providers.meta.errors import send_error
from bot.providers.meta.settings import MetaSettings

VERSION = "v25.0"


class Graph(Http):
    """Each call returns Meta's JSON, or raises a SendError."""

    def __init__(self, own: MetaSettings) -> None:
        super().__init__("Meta")
        self._url = f"{own.meta_api_url}/{VERSION}"
        self._headers = {"Authorization": f"Bearer {revealed(own.meta_token)}"}

    async def get(self, path: str, **query: str) -> Any:
        return self._read(await self.request("GET", URL(f"{self._url}/{path}") % query, headers=self._headers))

    async def post(self, path: str, body: dict[str, Any] | FormData) -> Any:
        fields, form = (body, None) if isinstance(body, dict) else (None, body)
        reply = await self.request("POST", f"{self._url}/{path}", headers=self._headers, json=fields, data=form)
        return self._read(reply)

    def _read(self, reply: Reply) -> Any:
        answer = parsed(reply.body)
        if isinstance(code := value_at(answer, "error", "code"), int):
            raise send_error(code, reply.status)
        if not reply.is_success:
            raise self.error_for(reply)
        if not isinstance(answer, dict):
            # A message may well have gone, so it is not repeated.
            raise Refused("Meta's answer cannot be read")
        return answer


def parsed(written: str | bytes) -> Any:
    try:
        return json.loads(written)
    except (ValueError, RecursionError):
        return None


def value_at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *path: str) -> str:
    found = value_at(value, *path)
    return storable(str(found)) if isinstance(found, str | int) else ""


def list_at(value: Any, *path: str) -> list[Any]:
    found = value_at(value, *path)
    return found if isinstance(found, list) else []
