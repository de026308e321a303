"""Posts the announcements that are due, signed as Standard Webhooks lays down."""

import asyncio
import json
import logging
from collections.abc import Callable
from datetime import UTC, datetime

import aiohttp
from pydantic import SecretStr
from standardwebhooks import Webhook

from bot import metrics
from bot.config.settings import Settings
from bot.conversation.cases import Roll
from bot.store.base import Store
from bot.store.leases import leased, renewing
from spreadsheets.writer import as_text
from study.feed.announcements import ERASED, Announcement, drop, note_attempt, read_due
from study.feed.publishing import publish_batch
from study.feed.reading import Feed, Row

# When the webhook was switched on. Nothing older is announced.
NOTE = "webhook-since"


class Publisher:
    def __init__(self, settings: Settings, store: Store, roll: Roll, clock: Callable[[], datetime]) -> None:
        self._settings = settings
        self._store = store
        self._roll = roll
        self._clock = clock
        self._started_at = clock()
        self._is_switched = False

    async def run(self) -> bool:
        """True if more may wait."""
        is_on = self._settings.webhook_url is not None
        if not self._is_switched and is_on != bool(await self._store.note(NOTE)):
            await self._store.put_note(NOTE, self._started_at.isoformat() if is_on else "")
        self._is_switched = True
        if not (is_on or self._settings.api_token):
            return False
        note = await self._store.note(NOTE)
        since = datetime.fromisoformat(note) if note else self._started_at if is_on else None
        return await self._roll.sql(publish_batch, self._clock(), since)


log = logging.getLogger(__name__)

LEASE = "webhook"
POSTS_AT_ONCE = 8
POST_SECONDS: float = 15


class Announcer:
    def __init__(
        self, url: SecretStr, secret: SecretStr, feed: Feed, roll: Roll, store: Store, clock: Callable[[], datetime]
    ) -> None:
        self._url = url
        self._signer = Webhook(secret.get_secret_value())
        self._feed = feed
        self._roll = roll
        self._store = store
        self._clock = clock

    async def run_in_turn(self) -> bool:
        """One worker at a time. True if more may wait."""
        if not await self._roll.sql(read_due, self._clock(), 1):
            return False
        async with leased(self._store, LEASE) as lease:
            if lease:
                await renewing(self._send_due(), lease)
            return lease is not None

    async def _send_due(self) -> None:
        due = await self._roll.sql(read_due, self._clock(), POSTS_AT_ONCE)
        told = [(each, body) for each in due if (body := await self._body(each))]
        async with aiohttp.ClientSession() as session:
            failures = await asyncio.gather(*(self._post(session, each.id, body) for each, body in told))
        for (announcement, _), failure in zip(told, failures, strict=True):
            await self._note(announcement, failure)

    async def _body(self, announcement: Announcement) -> bytes | None:
        """It holds the result as it stands now, so no answer is told of someone who was erased meanwhile."""
        if announcement.kind == ERASED:
            return _encoded(announcement, {"id": announcement.interview_id})
        try:
            row = await self._roll.sql(self._feed.row, self._roll.study, announcement.interview_id)
        except ValueError:
            await self._note(announcement, "its record cannot be read")
            return None
        if row is None:
            await self._roll.sql(drop, announcement)
            return None
        return _encoded(announcement, row)

    async def _post(self, session: aiohttp.ClientSession, id: str, body: bytes) -> str | None:
        """Returns why it failed, never in an error's own words, which can hold the URL."""
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "dietchat",
            "webhook-id": id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(id, now, body.decode()),
        }
        request = session.post(self._url.get_secret_value(), data=body, headers=headers, allow_redirects=False)
        try:
            async with asyncio.timeout(POST_SECONDS), request as response:
                return None if 200 <= response.status < 300 else f"the receiver answered {response.status}"
        except TimeoutError:
            return f"no answer in {POST_SECONDS:g} seconds"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return f"the receiver cannot be reached ({type(error).__name__})"

    async def _note(self, announcement: Announcement, failure: str | None) -> None:
        if failure:
            log.warning("A webhook was not taken: %s", failure, extra={"interview": announcement.interview_id})
            metrics.FAULTS.labels("webhook").inc()
        await self._roll.sql(note_attempt, announcement, failure, self._clock())


def _encoded(announcement: Announcement, data: Row) -> bytes:
    return json.dumps({"type": announcement.kind, "timestamp": as_text(announcement.at), "data": data}).encode()
