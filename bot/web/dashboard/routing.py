"""What every route of the dashboard shares: who may use it, the audit trail, its headers, and pages for errors.

All pages are in one folder and link to each other by relative address, so they work under any prefix of a proxy.
"""

import secrets
from collections.abc import Callable, Coroutine
from typing import Any, ClassVar
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException as AnyHTTPException

from bot.operations.logins import read_logins
from bot.operations.roles import Need
from bot.operations.tasks import Busy
from bot.store.base import StoreUnavailable
from bot.web.dashboard.access import FORM_COOKIE, visit_of
from bot.web.dashboard.forms import read_form
from bot.web.dashboard.rendering import PAGE_LANGUAGE, render
from bot.web.dashboard.request import PageRequest, Refusal
from study.audit import record
from study.database import DatabaseUnavailable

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


class NotLoggedIn(Exception):
    pass


class GuardedRoute(APIRoute):
    need: ClassVar[Need]

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def with_headers(bare: Request) -> Response:
            request = PageRequest(bare)
            PAGE_LANGUAGE.set(request.language)
            try:
                await _admit(request, self.need)
                response = await handle(request)
                await _audit(request, self.name, response)
            except NotLoggedIn:
                response = go_to(_login_for(request))
            except Refusal as refusal:
                response = render(request, "problem", refusal.status, reason=refusal.reason)
            except Busy:
                response = render(request, "problem", 429, reason="busy")
            except (RequestValidationError, AnyHTTPException) as error:
                status = getattr(error, "status_code", 400)
                response = render(request, "problem", status, reason="too_large" if status == 413 else "unreadable")
            except (DatabaseUnavailable, StoreUnavailable):
                response = render(request, "problem", 503, reason="outage")
            for name, value in HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        return with_headers


async def _admit(request: PageRequest, need: Need) -> None:
    """The login is read for each request, so a change of role holds at once. No body is read before it is checked."""
    token = request.cookies.get(FORM_COOKIE, "")
    if need is not Need.ANYONE:
        if (visit := visit_of(request, await run_in_threadpool(read_logins, request.worker.database))) is None:
            raise NotLoggedIn
        request.viewer, token = visit
        request.form_token = token
        if not request.viewer.may(need):
            raise Refusal(403, "forbidden")
    if request.method not in ("GET", "HEAD"):
        request.posted = await read_form(request, may_upload=need is not Need.ANYONE)
        if not token or not secrets.compare_digest(request.posted.get("token", "").encode(), token.encode()):
            raise Refusal(403, "stale_form")
        request.note()


async def _audit(request: PageRequest, route: str, response: Response) -> None:
    if hasattr(request, "viewer") and request.noted and response.status_code < 400:
        worker, (action, subject) = request.worker, request.noted
        await worker.records.run(record, request.viewer.name, action or route, subject, worker.clock())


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
    root = f"{'../' * len(deeper)}dashboard/"
    response = render(PageRequest(request), "problem", error.status_code, reason="missing", root=root)
    response.headers.update({**HEADERS, **(error.headers or {})})
    return response


def _router(need: Need) -> APIRouter:
    route_class = type(GuardedRoute.__name__, (GuardedRoute,), {"need": need})
    return APIRouter(prefix="/dashboard", route_class=route_class, include_in_schema=False)


# A route goes on the router of the least role that may use it.
for_anyone = _router(Need.ANYONE)
for_analysts = _router(Need.FIGURES)
for_supervisors = _router(Need.PEOPLE)
for_administrators = _router(Need.ADMINISTER)


def go_to(page: str) -> Response:
    return RedirectResponse(page, 303)
