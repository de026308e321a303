"""What routes need from a request."""

from collections.abc import Container

from fastapi import Request

from bot.jobs.worker import Worker
from study.roster.codes import ways_to_join
from study.roster.people import Respondent


def worker_of(request: Request) -> Worker:
    worker: Worker = request.app.state.worker
    return worker


def asked_language(request: Request, offered: Container[str]) -> str | None:
    """The first of the browser's languages that is offered."""
    tags = (tag.partition(";")[0].strip().lower() for tag in request.headers.get("accept-language", "").split(","))
    return next((code for tag in tags if (code := tag.partition("-")[0]) in offered), None)


def base_url_of(request: Request) -> str:
    return worker_of(request).settings.public_url or f"{request.url.scheme}://{request.url.netloc}"


async def links_of(request: Request, person: Respondent) -> dict[str, str | None]:
    """The person's code, and the links by which they can join."""
    names = [await worker_of(request).providers.public_name(channel) for channel in ("telegram", "whatsapp")]
    return ways_to_join(person.join_code, base_url_of(request), *names)
