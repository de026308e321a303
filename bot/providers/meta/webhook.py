"""Reads Meta's webhook, which may hold many people's messages and statuses."""

import json
import logging
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from bot.providers.messages import Address, AddressChange, Incoming, Outgoing, Receipt
from bot.providers.meta.errors import send_error
from bot.providers.meta.flow import ticks_in
from bot.providers.meta.graph import list_at, parsed, text_at, value_at
from bot.providers.render import parse_payload
from bot.providers.sms import input_of
from dialogues.engine.messages import Input
from study.events import DeliveryStatus

log = logging.getLogger(__name__)

LARGEST_WEBHOOK = 3 * 2**20
# A message that took longer was delayed or redelivered, and may have been overtaken.
ON_TIME_SECONDS = 5
STATUSES: dict[str, DeliveryStatus] = {
    "sent": "sent",
    "failed": "failed",
    "delivered": "delivered",
    "read": "read",
    "played": "read",
}
# These answer no question. A thumb on an earlier message must not pass for a yes to the open one.
_NOT_ANSWERS = ("reaction", "request_welcome")


@dataclass
class Batch:
    # Each sender's messages, oldest first.
    messages: dict[Address, list[Incoming | AddressChange]] = field(default_factory=lambda: defaultdict(list))
    # Each receipt comes with the name of the picture in its message, if any.
    receipts: dict[Address, list[tuple[Receipt, str]]] = field(default_factory=lambda: defaultdict(list))


def callback_data(outgoing: Outgoing, picture: str | None) -> str:
    """What Meta echoes in each status. It has the address, as Meta may name the recipient in another form."""
    return json.dumps([outgoing.address.id, outgoing.id, outgoing.interview_id, outgoing.template or "", picture or ""])


def read_batch(body: bytes, phone_number_id: str | None, now: datetime) -> Batch:
    """One app's webhook serves all of its numbers, so what is for another number is left out."""
    if (notification := parsed(body)) is None:
        log.warning("A webhook from Meta could not be read, and was ignored")
    changes = (change for entry in list_at(notification, "entry") for change in list_at(entry, "changes"))
    ours = [c["value"] for c in changes if text_at(c, "value", "metadata", "phone_number_id") == phone_number_id]
    messages = sorted((m for value in ours for m in list_at(value, "messages")), key=lambda m: _sent_at(m, now))
    batch, people = Batch(), dict[Address, Address]()
    for message in messages:
        user = text_at(message, "system", "previous_user_id") or text_at(message, "from_user_id")
        names = _addresses(text_at(message, "from"), user)
        if not (names and text_at(message, "id")):
            log.warning("A WhatsApp message has no id or no sender, and was ignored")
        elif update := _update(message, names, now):
            # One person may go by several names, even within a batch.
            names += update.new if isinstance(update, AddressChange) else ()
            person = next((people[name] for name in names if name in people), names[0])
            people |= dict.fromkeys(names, person)
            batch.messages[person].append(update)
    for receipt, picture in filter(None, (_receipt(each) for value in ours for each in list_at(value, "statuses"))):
        batch.receipts[receipt.address].append((receipt, picture))
    return batch


def _update(message: Any, names: tuple[Address, ...], now: datetime) -> Incoming | AddressChange | None:
    id, kind, sent_at = text_at(message, "id"), text_at(message, "type"), _sent_at(message, now)
    if kind == "system":
        new = _addresses(text_at(message, "system", "wa_id"), text_at(message, "system", "user_id"))
        old = tuple(name for name in names if name not in new)
        return AddressChange(id, old or names, new) if new else None
    if kind in _NOT_ANSWERS or text_at(message, "group_id"):
        return None
    incoming = Incoming(names[0], id, _said(message), other_address=names[1] if len(names) > 1 else None)
    is_late = (now - sent_at).total_seconds() > ON_TIME_SECONDS
    return replace(incoming, missed_at=sent_at, is_late_webhook=True) if is_late else incoming


def _addresses(number: str, user_id: str) -> tuple[Address, ...]:
    """The number first. Meta writes it without its plus."""
    return tuple(Address("whatsapp", id) for id in (number and f"+{number.removeprefix('+')}", user_id) if id)


def _sent_at(message: Any, now: datetime) -> datetime:
    seconds = text_at(message, "timestamp")
    return datetime.fromtimestamp(int(seconds), UTC) if seconds.isdecimal() and len(seconds) <= 10 else now


def _said(message: Any) -> Input:
    content = value_at(message, text_at(message, "type"))
    if text_at(message, "type") == "interactive":
        if ticks := ticks_in(text_at(content, "nfm_reply", "response_json")):
            return ticks
        content = value_at(content, "button_reply") or value_at(content, "list_reply")
        payload, words = text_at(content, "id"), text_at(content, "title")
    else:
        payload = text_at(content, "payload")
        words = text_at(content, "body") or text_at(content, "caption") or text_at(content, "text")
    return parse_payload(payload) or input_of(words)


def _receipt(status: Any) -> tuple[Receipt, str] | None:
    echoed = parsed(text_at(status, "biz_opaque_callback_data"))
    if not (isinstance(echoed, list) and len(echoed) == 5):
        recipients = _addresses(text_at(status, "recipient_id"), text_at(status, "recipient_user_id"))
        echoed = [recipients[0].id if recipients else "", "", "", "", ""]
    recipient, message_id, interview_id, template, picture = map(text_at, echoed)
    if not recipient or (state := STATUSES.get(text_at(status, "status"))) is None:
        return None
    codes = (value_at(error, "code") for error in list_at(status, "errors"))
    error = send_error(next((code for code in codes if isinstance(code, int)), None)) if state == "failed" else None
    return Receipt(Address("whatsapp", recipient), message_id, interview_id, state, error, template or None), picture
