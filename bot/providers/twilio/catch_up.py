"""Twilio does not redeliver a webhook, so its list of messages is checked for any that never reached the store.

The list also holds the messages of any other installation that has the same sender, such as a pilot's or a copy's.
"""

import asyncio
import hashlib
import logging
import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice, starmap
from typing import Literal

from pydantic import BaseModel, ValidationError

from bot import metrics
from bot.config.settings import Settings
from bot.conversation.model import STALE_AFTER, Conversation
from bot.inbound.whatsapp_users import WhatsAppUsers
from bot.providers.messages import Address, Incoming
from bot.providers.twilio.provider import CannotList, TooManyToList, Twilio
from bot.store.base import Store, StoreUnavailable
from bot.store.leases import RENEW_SECONDS, renewing
from dialogues.engine.messages import Channel

log = logging.getLogger(__name__)

# Very short, so that a restarted worker need not wait for its own. Two workers that check at once do no harm.
LEASE, LEASE_SECONDS = "twilio-catch-up", RENEW_SECONDS + 1
# Her "yesterday" has moved on since any older message.
LOOK_BACK = timedelta(hours=24)
# For Twilio's list to show a message, and for its clock to differ from ours.
OVERLAP = timedelta(seconds=30)
# By then an installation that got the webhook has replied.
ANSWERED_WITHIN = timedelta(seconds=5)
MOST_AT_ONCE = 2000
SENDERS_AT_ONCE = 64
# Progress is noted after each span, so they stay short while messages are many: a busy worker may not live long.
SHORTEST_SPAN, FIRST_SPAN, FEW_MESSAGES = timedelta(seconds=1), timedelta(seconds=5), 100


class Progress(BaseModel):
    """`resume_at` begins at the first start, as earlier messages are not ours to answer. It never moves back."""

    version: Literal[1] = 1
    resume_at: datetime
    checked_until: datetime


class TwilioCatchUp:
    def __init__(
        self,
        twilio: Twilio,
        settings: Settings,
        store: Store,
        users: WhatsAppUsers,
        receive: Callable[[Incoming], Awaitable[object]],
        clock: Callable[[], datetime],
    ) -> None:
        self._twilio = twilio
        self._senders = settings.twilio_senders
        self._store = store
        self._users = users
        self._receive = receive
        self._clock = clock
        self._owner = secrets.token_hex(8)
        self._cannot_list: set[Channel] = set()
        self._has_webhooks: set[Channel] = set()
        self._webhook_noted: set[Channel] = set()
        # A backup that is restored elsewhere brings the notes along, but not the webhooks.
        kept_in = settings.redis_url.get_secret_value() if settings.redis_url else settings.conversations_file.resolve()
        self._store_id = hashlib.sha256(str(kept_in).rpartition("@")[2].encode()).hexdigest()[:12]

    async def note_webhook(self, channel: Channel) -> None:
        """Twilio has brought a message here, which shows that the sender is this installation's."""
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
            while not await self._is_checked(channel, until):
                if not await self._hold_lease():
                    await asyncio.sleep(0.25)
                    continue
                try:
                    await renewing(self._check(channel), self._hold_lease)
                    break
                finally:
                    with suppress(StoreUnavailable):
                        await self._store.lease(LEASE, self._owner, 0)

    async def _is_checked(self, channel: Channel, until: datetime) -> bool:
        return (await self._progress(channel)).checked_until >= until

    async def _check(self, channel: Channel) -> None:
        progress, now = await self._progress(channel), self._clock()
        since = max(progress.resume_at, now - LOOK_BACK)
        span = FIRST_SPAN
        try:
            while since < now:
                until = min(since + span, now)
                try:
                    messages = await self._twilio.received(channel, since, until, MOST_AT_ONCE)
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
        for incoming in await asyncio.gather(*map(self._users.placed, messages)):
            by_sender[incoming.address].append(incoming)
        senders = iter(by_sender.items())
        while some := list(islice(senders, SENDERS_AT_ONCE)):
            await asyncio.gather(*starmap(self._take_from, some))

    async def _take_from(self, address: Address, messages: list[Incoming]) -> None:
        """Nearly all have arrived by webhook, which one look at her conversation shows."""
        try:
            stored = await self._store.load(str(address))
            conversation = Conversation.decode(stored.conversation) if stored else Conversation(address=address)
            missed = [incoming for incoming in messages if not conversation.has_seen(incoming.id)]
            if missed and not await self._is_answered_elsewhere(conversation, missed[0]):
                for incoming in missed:
                    await self._receive(incoming)
        except ValidationError:
            log.error("Missed messages are skipped, as their conversation cannot be read")

    async def _is_answered_elsewhere(self, conversation: Conversation, incoming: Incoming) -> bool:
        """The webhook may have been moved to another installation since it last came here."""
        assert incoming.missed_at
        since, invitations = incoming.missed_at - LOOK_BACK, conversation.doorstep and conversation.doorstep.invitations
        exchanges = [conversation.heard_at, *(invitation.at for invitation in invitations or ())]
        if any(at and at > since - STALE_AFTER for at in exchanges):
            # What the sender wrote to her may be ours.
            return False
        await asyncio.sleep(min(incoming.missed_at + ANSWERED_WITHIN - self._clock(), ANSWERED_WITHIN).total_seconds())
        return await self._twilio.has_written_to(conversation.address, since, self._clock())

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
