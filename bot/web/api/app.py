"""Puts the API together as a separate app, so that it has its own error format and schema."""

import asyncio
from datetime import datetime
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import Environment, PackageLoader
from pydantic import BaseModel, Field

from bot.web.api import messages, respondents, results
from bot.web.api.errors import HANDLERS
from bot.web.api.guard import token_of
from bot.web.requests import worker_of
from study.feed.announcements import Kind

_ABOUT = (
    "Add respondents, read results, and run an interview from another system."
    " Send the header `Authorization: Bearer <token>` with each request. A body is JSON, of up to 256 KB."
)


router = APIRouter(dependencies=[Depends(token_of)], include_in_schema=False)

_PAGES = Environment(loader=PackageLoader("bot.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
_HEADERS = {"Content-Security-Policy": "default-src 'none'; img-src data:; style-src 'unsafe-inline'"}


class Announcement(BaseModel):
    type: Kind
    timestamp: datetime
    data: dict[str, Any] = Field(description="The result as it stands when this is sent, as in `/results`.")


def mount_api(app: FastAPI) -> None:
    api = FastAPI(
        title="dietchat API",
        version="1",
        description=_ABOUT,
        openapi_url=None,
        exception_handlers=HANDLERS,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    api.state = app.state
    api.state.adding = asyncio.Lock()
    for each in (respondents.router, results.router, messages.router, router):
        api.include_router(each)
    api.webhooks.post("DIETCHAT_WEBHOOK_URL", summary="The webhook")(announce)
    app.mount("/api/v1", api)


def announce(announcement: Announcement) -> None:
    """We post this to you, at least once, signed in the Standard Webhooks headers `webhook-id`, `webhook-timestamp`
    and `webhook-signature`. Answer with any 2xx. A repeat has the same `webhook-id`.
    """


@router.get("/openapi.json")
async def schema(request: Request) -> JSONResponse:
    return JSONResponse(_schema(request))


@router.get("/docs")
async def page(request: Request) -> HTMLResponse:
    return HTMLResponse(_PAGES.get_template("api.html").render(api=_schema(request)), headers=_HEADERS)


def _schema(request: Request) -> dict[str, Any]:
    base = worker_of(request).settings.public_url or ""
    return {**request.app.openapi(), "servers": [{"url": f"{base}/api/v1"}]}
