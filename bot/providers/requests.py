"""Checking a request's secret or signature, and reading its body within limits."""

import hmac
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

LARGEST_BODY = 256 * 1024
MOST_FIELDS = 200


def require_secret(given: str, expected: str, refusal: str = "Wrong secret.") -> None:
    """Raises HTTP 403 unless the two are equal. A secret that is not set lets nobody in."""
    if not (expected and hmac.compare_digest(given.encode(errors="replace"), expected.encode())):
        raise HTTPException(403, refusal)


async def read_body(request: Request, largest: int = LARGEST_BODY) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > largest:
                raise HTTPException(413, f"A request may hold up to {largest} bytes.")
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut off.") from None
    return bytes(body)


async def read_form(request: Request) -> dict[str, str]:
    body = (await read_body(request)).decode(errors="replace")
    try:
        # Empty fields are signed too.
        return dict(parse_qsl(body, keep_blank_values=True, max_num_fields=MOST_FIELDS))
    except ValueError:
        raise HTTPException(413, f"A request may hold up to {MOST_FIELDS} fields.") from None
