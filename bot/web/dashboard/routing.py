"""What every route of the dashboard shares: who may use it, the audit trail, its headers, and pages for errors.

All pages are in one folder and link to each other by relative address, so they work under any prefix of a proxy.
"""

import secrets
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Concatenate, ParamSpec, TypeVar
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from pydantic import AfterValidator
from sqlalchemy import Connection, Engine, Table, select
from starlette.exceptions import HTTPException as AnyHTTPException

from bot.operations.logins import read_logins
from bot.operations.roles import Need
from bot.store.base import StoreUnavailable
from bot.web.dashboard.access import FORM_COOKIE, visit_of
from bot.web.dashboard.forms import read_form
from bot.web.dashboard.rendering import render
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied
from study.audit import record
from study.database import DatabaseUnavailable, reaching_database
from study.scope import within
from study.tables import respondents

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none';"
        " base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    # An address can hold the first administrator's key, or a name that was searched for.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

P = ParamSpec("P")
T = TypeVar("T")
Typed = Annotated[str, AfterValidator(tidied)]


class Refusal(Exception):
    """`problem.html` has a text for each reason."""

    def __init__(self, status: int, reason: str) -> None:
        self.status, self.reason = status, reason


class NotLoggedIn(Exception):
    pass


class GuardedRoute(APIRoute):
    need: ClassVar[Need]

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def with_headers(request: Request) -> Response:
            try:
                await _admit(request, self.need)
                response = await handle(request)
                await _audit(request, self.name, response)
            except NotLoggedIn:
                response = go_to(_login_for(request))
            except Refusal as refusal:
                response = render(request, "problem", refusal.status, reason=refusal.reason)
            except (RequestValidationError, AnyHTTPException) as error:
                status = getattr(error, "status_code", 400)
                response = render(request, "problem", status, reason="too_large" if status == 413 else "unreadable")
            except (DatabaseUnavailable, StoreUnavailable):
                response = render(request, "problem", 503, reason="outage")
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return with_headers


async def _admit(request: Request, need: Need) -> None:
    """The login is read for each request, so a change of role holds at once. No body is read before it is checked."""
    token = request.cookies.get(FORM_COOKIE, "")
    if need is not Need.ANYONE:
        if (visit := visit_of(request, await run_in_threadpool(read_logins, worker_of(request).database))) is None:
            raise NotLoggedIn
        viewer, token = visit
        request.state.viewer, request.state.form_token = viewer, token
        if not viewer.may(need):
            raise Refusal(403, "forbidden")
    if request.method not in ("GET", "HEAD"):
        request.state.form = form = await read_form(request, may_upload=need is not Need.ANYONE)
        if not token or not secrets.compare_digest(form.get("token", "").encode(), token.encode()):
            raise Refusal(403, "stale_form")
        request.state.noted = "", ""


async def _audit(request: Request, route: str, response: Response) -> None:
    viewer, noted = getattr(request.state, "viewer", None), getattr(request.state, "noted", None)
    if viewer and noted and response.status_code < 400:
        worker, (action, subject) = worker_of(request), noted
        await worker.records.run(record, viewer.name, action or route, subject, worker.clock())


def _login_for(request: Request) -> str:
    """The login page, which leads on to the page that was asked for."""
    asked = request.url.path.rpartition("/")[2] + (f"?{request.url.query}" if request.url.query else "")
    return f"login?{urlencode({'next': asked})}" if asked and request.method == "GET" else "login"


async def wrong_address(request: Request, error: AnyHTTPException) -> Response:
    """A page for a person, whom the bare address leads to the dashboard. A program gets the usual JSON."""
    top, *deeper = request.url.path.removeprefix("/").split("/")
    is_browser = "text/html" in request.headers.get("accept", "") and top not in ("api", "webhooks")
    if not (is_browser or top == "dashboard"):
        return await http_exception_handler(request, error)
    if request.url.path == "/":
        return go_to("dashboard/")
    response = render(request, "problem", error.status_code, reason="missing", root=f"{'../' * len(deeper)}dashboard/")
    response.headers.update({**HEADERS, **(error.headers or {})})
    return response


def new_router(need: Need) -> APIRouter:
    route_class = type(GuardedRoute.__name__, (GuardedRoute,), {"need": need})
    return APIRouter(prefix="/dashboard", route_class=route_class, include_in_schema=False)


def go_to(page: str) -> Response:
    return RedirectResponse(page, 303)


def visible_database(request: Request) -> Engine:
    """For reading only. It holds nothing about people outside the viewer's scope."""
    return within(worker_of(request).database, request.state.viewer.scope)


@contextmanager
def reading(request: Request) -> Iterator[Connection]:
    """A blocking connection, for routes that are plain functions and so run off the event loop."""
    with reaching_database(), visible_database(request).connect() as connection:
        yield connection


async def read(request: Request, query: Callable[Concatenate[Connection, P], T], *args: P.args, **named: P.kwargs) -> T:
    """`reading`, for routes that run on the event loop."""

    def run() -> T:
        with reading(request) as connection:
            return query(connection, *args, **named)

    return await run_in_threadpool(run)


async def require_visible(request: Request, id: str, table: Table = respondents) -> None:
    """Comes before acting on a row. One outside the viewer's scope is answered as one that does not exist."""
    if await read(request, lambda connection: connection.scalar(select(table.c.id).where(table.c.id == id))) is None:
        raise Refusal(404, "missing")
