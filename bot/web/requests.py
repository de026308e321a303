"""What routes need from a request."""

from fastapi import Request

from bot.jobs.worker import Worker


def worker_of(request: Request) -> Worker:
    worker: Worker = request.app.state.worker
    return worker


def base_url_of(request: Request) -> str:
    return worker_of(request).settings.public_url or f"{request.url.scheme}://{request.url.netloc}"
