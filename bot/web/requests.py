"""What routes need from a request."""

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from bot.jobs.worker import Worker

LARGEST_BODY = 256 * 1024


def worker_of(request: Request) -> Worker:
    worker: Worker = request.app.state.worker
    return worker


async def read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise HTTPException(413, f"A request may hold up to {LARGEST_BODY} bytes.")
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut off.") from None
    return bytes(body)
