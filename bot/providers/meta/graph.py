"""Calls to Meta's Graph API."""

from typing import Any

from aiohttp import FormData
from yarl import URL

from bot.providers.http import Http, Reply
from bot.providers.messages import Refused
from bot.providers.meta.errors import send_error
from bot.providers.meta.fields import parsed, value_at
from bot.providers.meta.settings import MetaSettings, revealed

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
        json, data = (body, None) if isinstance(body, dict) else (None, body)
        return self._read(
            await self.request("POST", f"{self._url}/{path}", headers=self._headers, json=json, data=data)
        )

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
