"""Calls to a provider's API, with the network's errors folded into kinds of SendError."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self
from urllib.request import getproxies, proxy_bypass

from aiohttp import (
    ClientConnectorError,
    ClientError,
    ClientSession,
    ClientTimeout,
    ConnectionTimeoutError,
    DummyCookieJar,
)
from yarl import URL

from bot.config.findings import Finding, fault
from bot.providers.messages import Refused, SendError, TryLater

CONNECT_SECONDS, READ_SECONDS = 5, 15
# These blame the message. Any other status is an outage, or a login or an address that the operator can mend.
FINAL_STATUSES = (400, 413, 414, 422)


class NotConnected(TryLater):
    """No connection was made, so the provider has certainly not acted. After any other TryLater it may have."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


class Http:
    """One provider's connections, which the first request opens. `name` begins the text of each error."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._session: ClientSession | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def request(
        self,
        method: str,
        url: str | URL,
        *,
        headers: Mapping[str, str] | None = None,
        data: object = None,
        json: object = None,
        seconds: float = READ_SECONDS,
    ) -> Reply:
        """Returns the reply whatever its status, or raises TryLater. A redirect, which could leak a key, is a reply."""
        self._session = self._session or ClientSession(cookie_jar=DummyCookieJar())
        url, timeout = URL(url), ClientTimeout(CONNECT_SECONDS + seconds, sock_connect=CONNECT_SECONDS)
        proxy = _proxy_for(url.scheme, f"{url.host}:{url.port}")
        try:
            async with self._session.request(
                method, url, headers=headers, data=data, json=json, timeout=timeout, proxy=proxy, allow_redirects=False
            ) as response:
                return Reply(response.status, await response.read())
        except (ClientError, OSError) as error:
            kind = NotConnected if isinstance(error, ClientConnectorError | ConnectionTimeoutError) else TryLater
            # The error's own text can hold the URL, and so a secret or a phone number.
            raise kind(f"{self._name}: {type(error).__name__}") from None

    def error_for(self, reply: Reply) -> SendError:
        """For a reply that is no success, and has no error code of the provider's own."""
        return (Refused if reply.status in FINAL_STATUSES else TryLater)(f"{self._name}: HTTP {reply.status}")


@cache
def _proxy_for(scheme: str, host: str) -> str | None:
    """The proxy named by HTTPS_PROXY and the like. aiohttp would look it up in a thread for every request."""
    return None if proxy_bypass(host) else getproxies().get(scheme)


async def all_findings(http: Http, findings: AsyncIterator[Finding], url_setting: str) -> list[Finding]:
    """Runs a provider's checks for the doctor. A TryLater ends them with a fault."""
    found = []
    async with http:
        try:
            async for finding in findings:
                found.append(finding)
        except TryLater as error:
            found.append(fault(f"No usable answer came ({error}).", f"Check the network, and {url_setting}."))
    return found
