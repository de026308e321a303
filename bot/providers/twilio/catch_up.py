"""Twilio does not redeliver a webhook, so its list of messages is checked for any that never reached the store.

The list also holds the messages of any other installation that has the same sender, such as a pilot's or a copy's.
"""

import asyncio
import hashlib
import logging
import secrets
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice, starmap
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from bot import metrics
from bot.config.settings import Settings
from bot.errors import OverLimit
from bot.providers.base import History, Host
from bot.providers.messages import STALE_AFTER, Address, Incoming
from bot.providers.twilio.client import as_twilio_writes
from bot.providers.twilio.webhook import missed_message
from bot.store.base import StoreUnavailable
from bot.store.leases import RENEW_SECONDS, renewing
from dialogues.engine.messages import Channel

log = logging.getLogger(__name__)

LIST_TIMEOUT = 20
# The SDK parses a page in one go, and webhooks wait meanwhile.
PAGE_SIZE = 200
SECOND = timedelta(seconds=1)
# Very short, so that a restarted worker need not wait for its old lease. Two workers checking at once do no harm.
LEASE, LEASE_SECONDS = "twilio-catch-up", RENEW_SECONDS + 1
# An older message is about a different "yesterday".
LOOK_BACK = timedelta(hours=24)
# Allows for Twilio's list to lag, and for its clock to differ from this machine's.
OVERLAP = timedelta(seconds=30)
# By then an installation that got the webhook has replied.
ANSWERED_WITHIN = timedelta(seconds=5)
MOST_AT_ONCE = 2000
SENDERS_AT_ONCE = 64
# Progress is noted after each span, so they stay short while messages are many: a busy worker may not live long.
SHORTEST_SPAN, FIRST_SPAN, FEW_MESSAGES = timedelta(seconds=1), timedelta(seconds=5), 100


class CannotList(Exception):
    pass


class TooManyToList(CannotList):
    """Twilio lists the newest first, so a full list lacks the oldest."""


class Progress(BaseModel):
    """`resume_at` starts at the bot's first run, as earlier messages are not its to answer. It never moves back."""

    version: Literal[1] = 1
    resume_at: datetime
    checked_until: datetime


class CatchUp:
    def __init__(self, messages: Any, senders: Mapping[Channel, str], settings: Settings, host: Host) -> None:
        self._messages = messages
        self._senders = senders
        self._public_url = settings.public_url
        self._host = host
        self._store = host.store
        self._clock = host.clock
        self._owner = secrets.token_hex(8)
        self._cannot_list: set[Channel] = set()
        self._has_webhooks: set[Channel] = set()
        self._webhook_noted: set[Channel] = set()
        # The webhook note names the store, as a backup restored elsewhere brings the notes but not the webhooks.
        kept_in = settings.redis_url.get_secret_value() if settings.redis_url else settings.conversations_file.resolve()
        self._store_id = hashlib.sha256(str(kept_in).rpartition("@")[2].encode()).hexdigest()[:12]

    async def note_webhook(self, channel: Channel) -> None:
        """Notes that Twilio's webhook reaches this installation, which shows that the sender number is its own."""
        self._has_webhooks.add(channel)
        if channel not in self._webhook_noted:
            await self._store.put_note(self._webhook_note(channel), "yes")
            self._webhook_noted.add(channel)

    async def run(self) -> None:
        """Checks up to now, unless another worker does so meanwhile."""
        until = self._clock()
        furthest_behind = sorted([((await self._progress(channel)).resume_at, channel) for channel in self._senders])
        for _, channel in furthest_behind:
            if channel not in self._has_webhooks and not await self._store.note(self._webhook_note(channel)):
                continue
            while (await self._progress(channel)).checked_until < until:
                if not await self._hold_lease():
                    await asyncio.sleep(0.25)
                    continue
                try:
                    await renewing(self._check(channel), self._hold_lease)
                    break
                finally:
                    with suppress(StoreUnavailable):
                        await self._store.lease(LEASE, self._owner, 0)

    async def _check(self, channel: Channel) -> None:
        progress, now = await self._progress(channel), self._clock()
        since = max(progress.resume_at, now - LOOK_BACK)
        span = FIRST_SPAN
        try:
            while since < now:
                until = min(since + span, now)
                try:
                    messages = await self._received(channel, since, until, MOST_AT_ONCE)
                except TooManyToList:
                    if span < SHORTEST_SPAN:
                        raise
                    span /= 2
                    continue
                await self._take(messages)
                if len(messages) < FEW_MESSAGES:
                    span = min(4 * span, LOOK_BACK)
                since = progress.checked_until = until
                progress.resume_at = max(progress.resume_at, min(until, now - OVERLAP))
                await self._store.put_note(self._name(channel), progress.model_dump_json())
        except CannotList as error:
            if channel not in self._cannot_list:
                log.info("Missed messages cannot be listed for now (%s)", error, extra={"channel": channel})
            self._cannot_list.add(channel)
            metrics.FAULTS.labels("catching_up").inc()
        else:
            self._cannot_list.discard(channel)

    async def _take(self, messages: list[Incoming]) -> None:
        by_sender = defaultdict(list)
        for incoming in messages:
            by_sender[incoming.address].append(incoming)
        senders = iter(by_sender.items())
        while some := list(islice(senders, SENDERS_AT_ONCE)):
            await asyncio.gather(*starmap(self._take_from, some))

    async def _take_from(self, address: Address, messages: list[Incoming]) -> None:
        """Passes on one sender's messages that no webhook brought, which are usually none."""
        try:
            history = await self._host.history_of(address)
            missed = [incoming for incoming in messages if not history.has_seen(incoming.id)]
            if missed and not await self._is_answered_elsewhere(history, missed[0]):
                for incoming in missed:
                    with suppress(OverLimit):
                        await self._host.receive(incoming)
        except ValidationError:
            log.error("Missed messages are skipped, as their conversation cannot be read")

    async def _is_answered_elsewhere(self, history: History, incoming: Incoming) -> bool:
        """Whether another installation has replied, as happens once the webhook has been moved there."""
        assert incoming.missed_at
        since = incoming.missed_at - LOOK_BACK
        if history.used_at and history.used_at > since - STALE_AFTER:
            # Any reply to this address may have been this installation's own.
            return False
        await asyncio.sleep(min(incoming.missed_at + ANSWERED_WITHIN - self._clock(), ANSWERED_WITHIN).total_seconds())
        return await self._has_written_to(history.address, since, self._clock())

    async def _received(self, channel: Channel, since: datetime, until: datetime, most: int) -> list[Incoming]:
        """The messages received between those two seconds, oldest first."""
        ours, first = as_twilio_writes(channel, self._senders[channel]), since.replace(microsecond=0)
        span = {"date_sent_after": first.astimezone(UTC) - SECOND, "date_sent_before": until.astimezone(UTC) + SECOND}
        try:
            async with asyncio.timeout(LIST_TIMEOUT):
                listed = await self._messages.list_async(to=ours, limit=most, page_size=PAGE_SIZE, **span)
            dated = [(m.date_sent or m.date_created, m) for m in listed if m.direction == "inbound" and m.to == ours]
            if len(listed) >= most and all(first - SECOND <= at <= until + SECOND for at, _ in dated):
                raise TooManyToList
            # Within one second, only the list's own order tells which came first.
            wanted = sorted(((at, m) for at, m in reversed(dated) if first <= at <= until), key=lambda pair: pair[0])
            return [missed_message(m.from_, m.sid, m.body or "", at, self._public_url) for at, m in wanted]
        except TooManyToList:
            raise
        except Exception as error:
            # The SDK raises many kinds of error when the answer is not a list.
            raise CannotList(getattr(error, "status", None) or type(error).__name__) from None

    async def _has_written_to(self, address: Address, since: datetime, until: datetime) -> bool:
        """Whether any installation has sent to this address from the bot's number."""
        ours, theirs = (as_twilio_writes(address.channel, id) for id in (self._senders[address.channel], address.id))
        span = {"date_sent_after": since.astimezone(UTC), "date_sent_before": until.astimezone(UTC) + SECOND}
        try:
            async with asyncio.timeout(LIST_TIMEOUT):
                listed = await self._messages.list_async(from_=ours, to=theirs, limit=1, **span)
            return any(message.direction != "inbound" and message.to == theirs for message in listed)
        except Exception as error:
            raise CannotList(getattr(error, "status", None) or type(error).__name__) from None

    async def _hold_lease(self) -> bool:
        return await self._store.lease(LEASE, self._owner, LEASE_SECONDS)

    async def _progress(self, channel: Channel) -> Progress:
        if stored := await self._store.note(self._name(channel)):
            return Progress.model_validate_json(stored)
        now = self._clock()
        progress = Progress(resume_at=now, checked_until=now)
        await self._store.put_note(self._name(channel), progress.model_dump_json())
        return progress

    def _webhook_note(self, channel: Channel) -> str:
        return f"{self._name(channel)}:webhooks-reach:{self._store_id}"

    def _name(self, channel: Channel) -> str:
        return f"{LEASE}:{channel}:{self._senders[channel]}"
