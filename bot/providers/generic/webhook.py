"""Reads the gateway's calls, whose fields come in the query, a form or JSON."""

import json
import re
import uuid
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request

from bot.providers.generic.settings import GenericSettings
from bot.providers.messages import Refused, SendError, TryLater
from bot.providers.requests import MOST_FIELDS, read_body
from study.events import DeliveryStatus

# What Kannel writes for %C. Any other text is UTF-8.
CHARSETS = {"utf-16be": "utf-16-be", "ucs-2": "utf-16-be", "iso-8859-1": "latin-1", "windows-1252": "cp1252"}
# Kannel's numbers, plain words, and SMPP's. Any other status, such as "queued", tells nothing new.
STATUSES: dict[str, DeliveryStatus] = {"1": "delivered", "delivered": "delivered", "delivrd": "delivered"}
STATUSES |= {"8": "sent", "sent": "sent"}
FAILURES: dict[str, type[SendError]] = {
    **dict.fromkeys(("2", "16", "failed", "undelivered", "undeliv", "rejected", "rejectd"), Refused),
    "expired": TryLater,
}
# As in 13:30:07, 20300325T133007, 20300325133007 and SMPP's 300325133007. 203003251330 has none.
_SECONDS = re.compile(r"(?:\d:\d\d:|T\d{4}|^20\d{10}|^(?!20)\d{10})(\d\d)")
_UNIX_TIME = re.compile(r"((?:1\d|20)\d{8})(?:\d{3}|\d{6}|\.\d+)?")


async def read_fields(request: Request, text_field: str) -> dict[str, str]:
    """A field of the body outranks the query's. The field `charset` may say how the text is encoded."""
    body, is_json = await read_body(request), "json" in request.headers.get("Content-Type", "").lower()
    try:
        raw = _form(request.scope["query_string"]) | ({} if is_json else _form(body))
        fields = {name: value.decode(errors="replace") for name, value in raw.items()}
        if text_field in raw and (charset := CHARSETS.get(fields.get("charset", "").lower())):
            fields[text_field] = raw[text_field].decode(charset, "replace")
        return fields | dict(_flattened(json.loads(body)) if is_json and body else ())
    except (ValueError, RecursionError):
        raise HTTPException(400, "The request cannot be read as a form or as JSON.") from None


class MessageIds:
    """Gives the same id to a redelivery, if the gateway gives an id or a time. Otherwise every call is a new answer.

    A time to the minute is not used, as one person can give the same answer twice in a minute. Some gateways pad it
    with :00, so seconds count only once this one has given others.
    """

    def __init__(self, own: GenericSettings) -> None:
        self._own = own
        self._counts_seconds = False

    def of(self, fields: Mapping[str, str]) -> str:
        own = self._own
        id, time = fields.get(own.generic_id_field), fields.get(own.generic_time_field, "")
        seconds = _seconds_in(time)
        self._counts_seconds |= bool(seconds)
        if id or (seconds is not None and self._counts_seconds):
            return json.dumps([id or time, fields[own.generic_text_field]])
        return uuid.uuid4().hex


def _seconds_in(time: str) -> int | None:
    if found := _UNIX_TIME.fullmatch(time):
        return int(found[1]) % 60
    return int(found[1]) if (found := _SECONDS.search(time)) else None


def outcome_of(status: str) -> DeliveryStatus | SendError | None:
    return kind(f"Gateway: reported status {status}") if (kind := FAILURES.get(status)) else STATUSES.get(status)


def _form(encoded: bytes) -> dict[str, bytes]:
    """Values stay bytes until their charset is known. Latin-1 maps each byte to one character and back."""
    pairs = parse_qsl(encoded.decode("latin-1"), keep_blank_values=True, encoding="latin-1", max_num_fields=MOST_FIELDS)
    return {name: value.encode("latin-1") for name, value in pairs}


def _flattened(value: object, *path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, list):
        # Taking one message of a batch would acknowledge the others and lose them.
        if sum(isinstance(item, dict) for item in value) > 1:
            return
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flattened(item, *path, str(name))
    elif value is not None:
        yield ".".join(path), str(value)
