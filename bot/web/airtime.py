"""The airtime gateway's status callback."""

from fastapi import Request

from bot.providers.airtime import Outcome
from bot.web.requests import worker_of


async def take_outcome(request: Request, outcome: Outcome) -> None:
    await worker_of(request).payer.note(outcome)
