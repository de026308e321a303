"""Reads Twilio's webhook, for SMS and WhatsApp."""

from collections.abc import Mapping
from datetime import datetime

from bot.providers.messages import Address, Incoming, Receipt, storable
from bot.providers.render import parse_payload
from bot.providers.twilio.errors import send_error
from dialogues.engine.messages import Attachment, Input, OptOut, Text
from study.events import DeliveryStatus

# The earlier ones, such as "queued", tell nothing new.
STATUSES: dict[str, DeliveryStatus] = {
    "sent": "sent",
    "failed": "failed",
    "undelivered": "failed",
    "delivered": "delivered",
    "read": "read",
}


def incoming_of(form: Mapping[str, str], base_url: str) -> Incoming | None:
    """None for what is not her message, such as a delivery receipt."""
    sender, sid = form.get("From") or form.get("ExternalUserId"), form.get("MessageSid")
    if not sender or not sid or form.get("MessageStatus", "received") != "received":
        return None
    if not any(character.isdecimal() for character in sender):
        # A carrier's notice comes from a name, to which nobody can reply.
        return None
    return Incoming(_address(sender), sid, _said(form), base_url)


def user_id_of(form: Mapping[str, str]) -> Address | None:
    """On WhatsApp it comes with every message, whether `From` is her number or the id itself."""
    id = storable(form.get("ExternalUserId", "")).removeprefix("whatsapp:")
    return Address("whatsapp", id) if id and not id.startswith("+") else None


def missed_message(sender: str, sid: str, body: str, sent_at: datetime, base_url: str | None) -> Incoming:
    """Twilio's list gives a tap as its label alone."""
    return Incoming(_address(sender), sid, _said({"Body": body}), base_url, sent_at)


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
    words = storable(form.get("Body") or form.get("ButtonText") or "")
    return Text(words) if words.strip() else Attachment()
