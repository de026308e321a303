"""Empties the outboxes: in order for each person, and with nobody waiting on anybody else."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from datetime import datetime
from typing import Any

from bot import metrics
from bot.conversation.model import AddressHistory
from bot.outbound.limits import Limits
from bot.providers.base import Provider
from bot.providers.messages import STALE_AFTER, Outgoing, Refused, SendError, TryLater, Withdrawn
from bot.providers.registry import Providers
from bot.store.archive import encode_event
from bot.store.base import Claim, Clock, Store, StoreUnavailable
from bot.store.leases import HOLD_SECONDS, renewing
from study.events import Delivery, Undelivered

log = logging.getLogger(__name__)

SENDS_AT_ONCE = 64
SEND_SECONDS = 20
SETTLE_AGAIN_SECONDS = 0.1
# Pauses double from the first to the longest, so the attempts span about an hour.
ATTEMPTS = 16
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 600


class Sender:
    def __init__(
        self,
        store: Store,
        providers: Providers,
        limits: Limits,
        clock: Clock,
        on_refusal: Callable[[Outgoing, SendError], Awaitable[None]],
        open_until: Callable[[Outgoing], Coroutine[None, None, datetime | None]],
    ) -> None:
        self._store = store
        self._providers = providers
        self._limits = limits
        self._clock = clock
        self._on_refusal = on_refusal
        self._open_until = open_until
        # One per channel, so that a provider that hangs holds up no other.
        self._slots: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(SENDS_AT_ONCE))
        self._wanted: set[str] = set()
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def wake(self, address: str) -> None:
        self._wanted.add(address)
        if address not in self._tasks:
            self._tasks[address] = asyncio.create_task(self._empty_outbox(address))

    async def sweep(self) -> None:
        """Wakes every outbox that is due: retries, and whatever a dead worker left."""
        for address in await self._store.waiting(self._clock().timestamp()):
            self.wake(address)

    async def drain(self, seconds: float) -> None:
        """Waits for the sends under way to end. What is cut off stays in the outbox."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._tasks:
                    await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _empty_outbox(self, address: str) -> None:
        try:
            while address in self._wanted:
                async with self._slots[address.partition(":")[0]]:
                    self._wanted.discard(address)
                    now = self._clock().timestamp()
                    claim = await self._store.claim(address, now, now + HOLD_SECONDS)
                    if claim and await self._deliver(claim):
                        self._wanted.add(address)
        except StoreUnavailable as error:
            log.warning("Sending waits for the store: %s", error)
        finally:
            del self._tasks[address]

    async def _deliver(self, claim: Claim) -> bool:
        """Sends the claimed message, or postpones or drops it. True if the next message can follow now."""
        outgoing, now = Outgoing.model_validate_json(claim.payload), self._clock()
        if outgoing.respondent_id:
            if (until := await renewing(self._open_until(outgoing), lambda: self._renew(claim))) is None:
                # Left in the outbox, the invitation would hold up the replies behind it.
                return await self._give_up(claim, outgoing, Withdrawn("it may not go now"))
            outgoing.valid_seconds = int((until - now).total_seconds()) + SEND_SECONDS
        if now - outgoing.queued_at > STALE_AFTER:
            return await self._give_up(claim, outgoing, Refused("unsent for a day"))
        if claim.attempt > ATTEMPTS:
            return await self._give_up(claim, outgoing, Refused(f"{ATTEMPTS} attempts failed"))
        if claim.attempt == 1 and not await self._limits.spend(outgoing.address.channel, now):
            log.warning("The daily cap is reached, and a message waits. See DIETCHAT_PAID_MESSAGES_PER_DAY.")
            metrics.SENDS.labels(outgoing.address.channel, "over_cap").inc()
            await self._store.postpone(claim, now.timestamp() + LONGEST_PAUSE, attempted=False)
            return False
        try:
            provider = await renewing(self._send(outgoing), lambda: self._renew(claim))
        except TryLater as error:
            await self._retry(claim, outgoing, error)
            return False
        except SendError as error:
            more = await self._give_up(claim, outgoing, error)
            await self._on_refusal(outgoing, error)
            return more
        metrics.SENDS.labels(outgoing.address.channel, "accepted").inc()
        # An invitation counts as delivered once a provider that sends no receipts has accepted it.
        receipt = Delivery(id=outgoing.id, interview_id=outgoing.interview_id, at=now, status="delivered")
        is_delivered = outgoing.respondent_id and not provider.sends_receipts
        return await self._note_sent(claim, encode_event(receipt) if is_delivered else None)

    async def _renew(self, claim: Claim) -> None:
        await self._store.postpone(claim, self._clock().timestamp() + HOLD_SECONDS, attempted=True)

    async def _note_sent(self, claim: Claim, event: bytes | None) -> bool:
        """Takes the sent message off the outbox, waiting out any outage, so that it is not sent twice."""
        while True:
            with suppress(StoreUnavailable):
                return await self._store.settle(claim, self._clock().timestamp(), event)
            await asyncio.sleep(SETTLE_AGAIN_SECONDS)

    async def _send(self, outgoing: Outgoing) -> Provider[Any]:
        channel = outgoing.address.channel
        # Unless the choice is plain, a message goes through the provider that the conversation uses.
        is_plain = [provider.serves(outgoing.address) for provider in self._providers.on(channel)] == [True]
        stored = None if is_plain else await self._store.load(str(outgoing.address))
        in_use = AddressHistory.decode(stored.conversation).provider if stored else None
        if (provider := self._providers.for_address(outgoing.address, in_use)) is None:
            raise TryLater(f"{channel} is not set up")
        await self._limits.pace(channel)
        try:
            async with asyncio.timeout(SEND_SECONDS):
                await provider.send(outgoing)
        except TimeoutError:
            raise TryLater("the provider does not answer") from None
        except (SendError, StoreUnavailable):
            raise
        except Exception as error:
            # Most likely an answer that the SDK could not read. The message may well have gone, so it is not repeated.
            raise Refused(f"unexpected {type(error).__name__}") from None
        return provider

    async def _retry(self, claim: Claim, outgoing: Outgoing, error: TryLater) -> None:
        pause = error.seconds or min(FIRST_PAUSE * 2 ** (claim.attempt - 1), LONGEST_PAUSE)
        log.warning("A message waits %g s: %s", pause, error, extra=_about(outgoing))
        metrics.SENDS.labels(outgoing.address.channel, "retry").inc()
        await self._store.postpone(claim, self._clock().timestamp() + pause, attempted=True)

    async def _give_up(self, claim: Claim, outgoing: Outgoing, error: SendError) -> bool:
        log.warning("A message was not delivered: %s", error, extra=_about(outgoing))
        metrics.SENDS.labels(outgoing.address.channel, error.kind).inc()
        now = self._clock()
        event = Undelivered(
            id=outgoing.id, interview_id=outgoing.interview_id, at=now, kind=error.kind, reason=str(error)
        )
        return await self._store.settle(claim, now.timestamp(), encode_event(event))


def _about(outgoing: Outgoing) -> dict[str, str]:
    return {"interview": outgoing.interview_id, "channel": outgoing.address.channel}
