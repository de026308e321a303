"""Airtime through Africa's Talking: sending it, the status callback, and asking for the status."""

import asyncio
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, ValidationError

from bot.config.findings import Finding, warning
from bot.providers.africastalking.client import NAME, URL_SETTING, AfricasTalkingSettings, check_account, get, post_form
from bot.providers.airtime import OnOutcome, Outcome
from bot.providers.base import revealed
from bot.providers.http import Http, NotConnected, Reply, all_findings
from bot.providers.messages import TryLater, storable
from bot.providers.requests import read_body, require_secret
from dialogues.engine.incentive import money
from study.payments.reading import Payment
from study.payments.states import State

_FINAL: Mapping[str, State] = {"Success": "paid", "Failed": "failed"}
# The request was turned away before it was read.
_NOT_TAKEN = (401, 403, 404, 429)
_PHONE = re.compile(r"\+?\d{7,}")
_LONGEST_REASON = 200


class _Recipient(BaseModel):
    status: str
    requestId: str | None = None
    errorMessage: str | None = None


class _Answer(BaseModel):
    numSent: int
    errorMessage: str | None = None
    responses: list[_Recipient] = []


class AfricasTalkingAirtime:
    def __init__(self, own: AfricasTalkingSettings) -> None:
        self._own = own
        self._http = Http(NAME)

    async def send(self, payment: Payment, key: str) -> Outcome:
        recipients = json.dumps([{"phoneNumber": payment.phone, "amount": money(payment.cents, payment.currency)}])
        try:
            reply = await post_form(
                self._http, self._own, "/version1/airtime/send", {"recipients": recipients}, {"Idempotency-Key": key}
            )
        except TryLater as error:
            return Outcome("waiting" if isinstance(error, NotConnected) else "uncertain", reason=str(error))
        return _outcome_of(reply)

    async def look_up(self, reference: str) -> Outcome | None:
        with suppress(TryLater):
            reply = await get(self._http, self._own, "/query/transaction/find", transactionId=reference)
            # The outer `status` may only say that the query worked.
            if reply.is_success and isinstance(data := _fields(reply.body).get("data"), dict):
                return _final(reference, data)
        return None

    def routes(self, on_outcome: OnOutcome) -> APIRouter:
        router = APIRouter()

        @router.post("/africastalking/{secret}/airtime")
        async def take_status(secret: str, request: Request) -> Response:
            require_secret(secret, revealed(self._own.africastalking_secret))
            fields = _fields(await read_body(request))
            if not isinstance(reference := fields.get("requestId"), str):
                raise HTTPException(400, "There is no requestId.")
            if outcome := _final(storable(reference), fields):
                await on_outcome(request, outcome)
            return Response()

        return router

    def check(self) -> Iterator[Finding]:
        # With a sender, the checks of SMS cover the same account.
        if not self._own.senders:
            yield from asyncio.run(all_findings(self._http, check_account(self._http, self._own), URL_SETTING))
        if not self._own.africastalking_secret:
            message = "With no secret, the callback that confirms each payment is refused."
            yield warning(message, "Set DIETCHAT_AFRICASTALKING_SECRET, from: openssl rand -hex 32")

    async def close(self) -> None:
        await self._http.close()


def _outcome_of(reply: Reply) -> Outcome:
    unclear = Outcome("uncertain", reason=f"{NAME}: an unclear answer, HTTP {reply.status}")
    if reply.status in _NOT_TAKEN:
        return Outcome("waiting", reason=f"{NAME}: HTTP {reply.status}")
    try:
        answer = _Answer.model_validate_json(reply.body)
    except ValidationError:
        return unclear
    if not reply.is_success or len(answer.responses) > 1:
        return unclear
    recipient = next(iter(answer.responses), None)
    reference = _given(recipient and recipient.requestId)
    if recipient and reference and recipient.status in ("Sent", "Success"):
        return Outcome(_FINAL.get(recipient.status, "sent"), reference)
    reason = _reason(_given(recipient and recipient.errorMessage) or _given(answer.errorMessage))
    # A repeat is refused, whatever became of the first request.
    is_repeat = "duplicate" in f"{reason} {answer.errorMessage}".lower()
    is_refused = recipient and recipient.status == "Failed" and answer.numSent == 0 and not is_repeat
    return Outcome("failed" if is_refused else "uncertain", reference, reason or unclear.reason)


def _final(reference: str, fields: Mapping[str, Any]) -> Outcome | None:
    state = _FINAL.get(str(fields.get("status")))
    reason = _reason(_given(fields.get("description"))) if state == "failed" else None
    return Outcome(state, reference, reason) if state else None


def _fields(body: bytes) -> dict[str, Any]:
    """Reads JSON or a form, as callbacks are reported to come in both."""
    text = body.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        return fields if isinstance(fields := json.loads(text), dict) else {}
    return dict(parse_qsl(text))


def _given(value: object) -> str | None:
    """The API writes "None" for a missing value."""
    return storable(value) if isinstance(value, str) and value not in ("", "None") else None


def _reason(text: str | None) -> str | None:
    return text and f"{NAME}: {_PHONE.sub('(number)', text)[:_LONGEST_REASON]}"
