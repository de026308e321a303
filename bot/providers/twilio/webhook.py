"""Reads Twilio's webhook, for SMS and WhatsApp."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from fastapi import HTTPException, Request
from twilio.request_validator import RequestValidator

from bot.providers.messages import Address, Incoming, Receipt, storable
from bot.providers.render import parse_payload
from bot.providers.sms import input_of
from bot.providers.twilio.errors import send_error
from dialogues.engine.messages import Input, OptOut, Text
from study.events import DeliveryStatus

# Earlier statuses, such as "queued", tell nothing new.
STATUSES: dict[str, DeliveryStatus] = {
    "sent": "sent",
    "failed": "failed",
    "undelivered": "failed",
    "delivered": "delivered",
    "read": "read",
}


def signed_base_url(request: Request, form: Mapping[str, str], token: str, public_url: str | None) -> str:
    """The base URL whose signature matches, or else HTTP 403. A TLS proxy changes the scheme, and perhaps the host."""
    headers, query = request.headers, request.scope["query_string"].decode("latin-1")
    hosts = filter(None, (headers.get("X-Forwarded-Host", "").split(",")[0].strip(), headers.get("Host")))
    for base_url in [public_url] if public_url else [f"{s}://{host}" for host in hosts for s in ("https", "http")]:
        url = f"{base_url}/webhooks/twilio" + (f"?{query}" if query else "")
        # The SDK raises on a malformed host or signature.
        with suppress(TypeError, ValueError):
            if RequestValidator(token).validate(url, form, headers.get("X-Twilio-Signature", "")):
                return base_url
    raise HTTPException(403, "Wrong signature. DIETCHAT_PUBLIC_URL must match the URL given to Twilio.")


def incoming_of(form: Mapping[str, str], base_url: str) -> Incoming | None:
    """None for anything but a person's message, such as a delivery receipt."""
    sender, sid = form.get("From") or form.get("ExternalUserId"), form.get("MessageSid")
    if not sender or not sid or form.get("MessageStatus", "received") != "received":
        return None
    if not any(character.isdecimal() for character in sender):
        # A carrier's notice comes from a name, to which nobody can reply.
        return None
    address, other = _address(sender), _address(f"whatsapp:{form.get('ExternalUserId', '').removeprefix('whatsapp:')}")
    # On WhatsApp the user id comes with every message, whether `From` is the phone number or the id itself.
    has_both = address.channel == "whatsapp" and not address.is_user_id and other.id and other.is_user_id
    return Incoming(address, sid, _said(form), base_url, other_address=other if has_both else None)


def missed_message(sender: str, sid: str, body: str, sent_at: datetime, base_url: str | None) -> Incoming:
    """A message from Twilio's list, which gives a tap as its label alone."""
    return Incoming(_address(sender), sid, input_of(body), base_url, sent_at, provider="twilio")


def receipt_of(form: Mapping[str, str], query: Mapping[str, str]) -> Receipt | None:
    status, recipient, code = STATUSES.get(form.get("MessageStatus", "")), form.get("To"), form.get("ErrorCode", "")
    if not status or not recipient:
        return None
    error = send_error(int(code[:9]) if code.isdecimal() else None) if status == "failed" else None
    ids = storable(query.get("message", "")), storable(query.get("interview", ""))
    return Receipt(_address(recipient), *ids, status, error, storable(query.get("template", "")) or None)


def _address(written: str) -> Address:
    return Address(
        "whatsapp" if written.startswith("whatsapp:") else "sms", storable(written.removeprefix("whatsapp:"))
    )


def _said(form: Mapping[str, str]) -> Input:
    # A programme can give Twilio opt-out words of its own, which only this field reveals.
    if form.get("OptOutType") == "STOP":
        return OptOut()
    if form.get("OptOutType") == "START":
        return Text("START")
    if tap := parse_payload(storable(form.get("ButtonPayload") or form.get("ListId") or "")):
        return tap
    return input_of(form.get("Body") or form.get("ButtonText") or "")
