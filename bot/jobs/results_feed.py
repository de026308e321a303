"""Results for other systems: numbering them for the API, and posting them, signed, to the webhook."""

import asyncio
import json
import logging
from datetime import UTC, datetime

import aiohttp
from pydantic import SecretStr
from standardwebhooks import Webhook

from bot import metrics
from bot.runtime import Runtime
from bot.store.leases import leased, renewing
from spreadsheets.writer import as_text
from study.database import Row
from study.feed.announcements import ERASED, Announcement, drop, note_attempt, read_due
from study.feed.publishing import publish_batch
from study.feed.reading import Feed

log = logging.getLogger(__name__)

# The store's note of when the webhook was switched on. Nothing older is announced.
NOTE = "webhook-since"
LEASE = "webhook"
POSTS_AT_ONCE = 8
POST_SECONDS: float = 15


class Publisher:
    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._started_at = bot.clock()
        self._is_switched = False

    async def run(self) -> bool:
        """Numbers a batch of new results. True if more may be waiting."""
        is_on = self._bot.settings.webhook_url is not None
        if not self._is_switched and is_on != bool(await self._bot.store.note(NOTE)):
            await self._bot.store.put_note(NOTE, self._started_at.isoformat() if is_on else "")
        self._is_switched = True
        if not (is_on or self._bot.settings.api_token):
            return False
        note = await self._bot.store.note(NOTE)
        since = datetime.fromisoformat(note) if note else self._started_at if is_on else None
        return await self._bot.records.run(publish_batch, self._bot.clock(), since)


class Announcer:
    def __init__(self, bot: Runtime, feed: Feed, url: SecretStr, secret: SecretStr) -> None:
        self._bot = bot
        self._url = url
        self._signer = Webhook(secret.get_secret_value())
        self._feed = feed

    async def run_in_turn(self) -> bool:
        """Posts a batch if this worker gets the lease. True if more may be waiting."""
        if not await self._bot.records.run(read_due, self._bot.clock(), 1):
            return False
        async with leased(self._bot.store, LEASE) as lease:
            if lease:
                await renewing(self._send_due(), lease)
            return lease is not None

    async def _send_due(self) -> None:
        due = await self._bot.records.run(read_due, self._bot.clock(), POSTS_AT_ONCE)
        told = [(each, body) for each in due if (body := await self._body(each))]
        async with aiohttp.ClientSession() as session:
            failures = await asyncio.gather(*(self._post(session, each.id, body) for each, body in told))
        for (announcement, _), failure in zip(told, failures, strict=True):
            await self._note(announcement, failure)

    async def _body(self, announcement: Announcement) -> bytes | None:
        """Built from the result as it stands now, so that no answers go out for someone erased meanwhile."""
        if announcement.kind == ERASED:
            return _encoded(announcement, {"id": announcement.interview_id})
        try:
            row = await self._bot.records.run(self._feed.row, self._bot.config.study, announcement.interview_id)
        except ValueError:
            await self._note(announcement, "its record cannot be read")
            return None
        if row is None:
            await self._bot.records.run(drop, announcement)
            return None
        return _encoded(announcement, row)

    async def _post(self, session: aiohttp.ClientSession, id: str, body: bytes) -> str | None:
        """Returns why the post failed, if it did. An error's own text is left out, as it can hold the URL."""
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
        await self._bot.records.run(note_attempt, announcement, failure, self._bot.clock())


def _encoded(announcement: Announcement, data: Row) -> bytes:
    return json.dumps({"type": announcement.kind, "timestamp": as_text(announcement.at), "data": data}).encode()
