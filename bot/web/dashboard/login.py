"""Logging in and out."""

import hashlib
import re
import secrets
from typing import Final

from fastapi import Request, Response

from bot.operations.logins import end_visits, plain_name, read_logins, secret_if_right
from bot.operations.roles import Need
from bot.store.records import in_thread
from bot.web.dashboard.access import FORM_COOKIE, VISIT_COOKIE, Viewer, begin_visit, set_cookie
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import render
from bot.web.dashboard.routing import Refusal, go_to, new_router
from bot.web.requests import worker_of
from dialogues.reading.phrases import tidied

FORM_SECONDS: Final = 24 * 3600
# Attempts, and the seconds over which they count. Each costs a hash, so all names together have a limit too.
FOR_ONE_NAME: Final = 10, 15 * 60
FOR_ALL_NAMES: Final = 10, 5
# A page's name and its query. With no slash or colon before the query, it cannot lead out of the dashboard's folder.
_OWN_PAGE = re.compile(r"[a-z-]*(?:\?.*)?")

router, own = new_router(Need.ANYONE), new_router(Need.FIGURES)
ROUTERS = (router, own)


@router.get("/login")
def login_form(request: Request) -> Response:
    return _form(request, 200, "")


@router.post("/login")
async def log_in(request: Request, form: Form, next: str = "") -> Response:
    worker = worker_of(request)
    name = plain_name(tidied(form.get("name", "")))
    await _count_attempt(request, "all", *FOR_ALL_NAMES)
    counter = await _count_attempt(request, hashlib.sha256(name.encode()).hexdigest()[:16], *FOR_ONE_NAME)
    secret = await in_thread(secret_if_right, worker.database, name, form.get("password", ""))
    if secret is None:
        return _form(request, 403, name)
    await worker.store.count(counter, -1, FOR_ONE_NAME[1])
    login = (await in_thread(read_logins, worker.database))[name]
    begin_visit(request, response := go_to(f"./{next if _OWN_PAGE.fullmatch(next) else ''}"), login)
    return response


@own.post("/logout")
def log_out(request: Request, viewer: Viewer) -> Response:
    end_visits(worker_of(request).database, viewer.name)
    set_cookie(request, response := go_to("login"), VISIT_COOKIE, "", 0)
    return response


def _form(request: Request, status: int, name: str) -> Response:
    token = request.cookies.get(FORM_COOKIE) or secrets.token_urlsafe()
    response = render(request, "login", status, token=token, name=name, is_wrong=status != 200)
    set_cookie(request, response, FORM_COOKIE, token, FORM_SECONDS)
    return response


async def _count_attempt(request: Request, who: str, most: int, seconds: int) -> str:
    worker = worker_of(request)
    counter = f"logins:{who}:{int(worker.clock().timestamp() // seconds)}"
    if await worker.store.count(counter, 1, seconds) > most:
        raise Refusal(429, "throttled")
    return counter
