"""What every route of the dashboard shares: its headers, and a page in place of an error.

All pages are in one folder and link to each other by relative address, so they work under any prefix of a proxy.
"""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from pydantic import AfterValidator
from sqlalchemy import Connection
from starlette.exceptions import HTTPException as AnyHTTPException

from bot.store.base import StoreUnavailable
from bot.web.dashboard.rendering import render
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied
from study.database import DatabaseUnavailable, reaching_database

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none';"
        " base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

Typed = Annotated[str, AfterValidator(tidied)]


class Refusal(Exception):
    """`problem.html` has a text for each reason."""

    def __init__(self, status: int, reason: str) -> None:
        self.status, self.reason = status, reason


class NotLoggedIn(Exception):
    pass


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def with_headers(request: Request) -> Response:
            try:
                response = await handle(request)
            except NotLoggedIn:
                response = go_to(_login_for(request))
            except Refusal as refusal:
                response = render(request, "problem", refusal.status, reason=refusal.reason)
            except (RequestValidationError, HTTPException) as error:
                response = render(request, "problem", getattr(error, "status_code", 400), reason="unreadable")
            except (DatabaseUnavailable, StoreUnavailable):
                response = render(request, "problem", 503, reason="outage")
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return with_headers


def _login_for(request: Request) -> str:
    """The login page, which leads on to the page that was asked for."""
    asked = request.url.path.rpartition("/")[2] + (f"?{request.url.query}" if request.url.query else "")
    return f"login?{urlencode({'next': asked})}" if asked and request.method == "GET" else "login"


async def wrong_address(request: Request, error: AnyHTTPException) -> Response:
    """A page for a person. A program gets the usual JSON."""
    top, *deeper = request.url.path.removeprefix("/").split("/")
    is_browser = "text/html" in request.headers.get("accept", "") and top not in ("api", "webhooks")
    if not (is_browser or top == "dashboard"):
        return await http_exception_handler(request, error)
    response = render(request, "problem", error.status_code, reason="missing", root=f"{'../' * len(deeper)}dashboard/")
    response.headers.update({**HEADERS, **(error.headers or {})})
    return response


def new_router(*dependencies: Any) -> APIRouter:
    return APIRouter(prefix="/dashboard", route_class=_Route, dependencies=dependencies, include_in_schema=False)


def go_to(page: str) -> Response:
    return RedirectResponse(page, 303)


@contextmanager
def reading(request: Request) -> Iterator[Connection]:
    """A blocking connection, for routes that are plain functions and so run off the event loop."""
    with reaching_database(), worker_of(request).database.connect() as connection:
        yield connection
