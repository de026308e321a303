"""What a gateway that sends airtime implements."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from fastapi import APIRouter, Request

from bot.config.findings import Finding
from study.payments.reading import Payment
from study.payments.states import State


@dataclass(frozen=True)
class Outcome:
    """What a gateway says of a payment. "waiting" and "failed" are only for one that certainly paid nothing.

    The first is for a fault that any payment would meet, and is tried again. `reference` is the gateway's own id.
    """

    state: State
    reference: str | None = None
    reason: str | None = None


OnOutcome = Callable[[Request, Outcome], Awaitable[None]]


class AirtimeGateway(Protocol):
    async def send(self, payment: Payment, key: str) -> Outcome:
        """Calls the gateway once, and never again. `key` is this attempt's idempotency key."""

    async def look_up(self, reference: str) -> Outcome | None:
        """None until the gateway says "paid" or "failed"."""

    def routes(self, on_outcome: OnOutcome) -> APIRouter:
        """The status callback, mounted under /webhooks."""

    def check(self) -> Iterable[Finding]:
        """The doctor's checks, which pay nothing."""

    async def close(self) -> None: ...
