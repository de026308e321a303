"""Checks and reads the app's webhooks."""

import hmac
import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from fastapi import HTTPException
from pydantic import BaseModel, Field

from bot.providers.messages import Refused, SendError, TryLater
from bot.providers.requests import require_secret
from study.events import DeliveryStatus

RECEIVED, FAILED = "sms:received", "sms:failed"
# "sms:delivered" comes once for each part of a long SMS, and the bot takes the first.
STATUSES: dict[str, DeliveryStatus] = {"sms:sent": "sent", "sms:delivered": "delivered"}
EVENTS = (RECEIVED, FAILED, *STATUSES)
# The app retries for about two days, and the phone's clock may be wrong by a time zone.
SIGNATURE_LASTS = timedelta(days=3)
# Android's own throttle, no signal, flight mode, and the catch-all that a SIM without credit gives.
PASSING = re.compile("LIMIT_EXCEEDED|NO_SERVICE|RADIO_OFF|GENERIC_FAILURE")


class Payload(BaseModel):
    message_id: str | None = Field(None, alias="messageId")
    message: str | None = None
    sender: str | None = None
    recipient: str | None = None
    # Older versions of the app name the other party only here.
    phone_number: str | None = Field(None, alias="phoneNumber")
    reason: str | None = None


class Event(BaseModel):
    """`id` is the same on a redelivery. An incoming `messageId` comes from the text, so two answers can share it."""

    id: str
    event: str
    payload: Payload

    @property
    def other_party(self) -> str:
        payload = self.payload
        return (payload.sender if self.event == RECEIVED else payload.recipient) or payload.phone_number or ""

    @property
    def outcome(self) -> DeliveryStatus | SendError | None:
        if self.event != FAILED:
            return STATUSES.get(self.event)
        reason = self.payload.reason or ""
        # The rest of the reason could quote the number.
        code = re.search("RESULT_[A-Z_]+", reason)
        return (TryLater if PASSING.search(reason) else Refused)(f"Android: {code[0] if code else 'not delivered'}")


def require_signature(headers: Mapping[str, str], body: bytes, key: str, now: datetime) -> None:
    timestamp, given = headers.get("X-Timestamp", ""), headers.get("X-Signature", "").lower()
    can_be_signed = key and re.fullmatch("[0-9]{1,12}", timestamp)
    expected = hmac.new(key.encode(), body + timestamp.encode(), "sha256").hexdigest() if can_be_signed else ""
    require_secret(given, expected, "Wrong signature. DIETCHAT_ANDROID_SIGNING_KEY must match the app's signing key.")
    if abs(now.timestamp() - int(timestamp)) > SIGNATURE_LASTS.total_seconds():
        raise HTTPException(403, "The signature is days old. Check the phone's clock.")
