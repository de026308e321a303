"""Logging in and out, making the first administrator, and changing one's own password."""

import hashlib
import re
import secrets
from typing import Final

from fastapi import Response

from bot.operations.logins import (
    Login,
    Refused,
    add_first_administrator,
    end_visits,
    is_first_key,
    login_if_right,
    plain_name,
    read_logins,
    set_login,
)
from bot.store.records import in_thread
from bot.web.dashboard.access import FORM_COOKIE, VISIT_COOKIE, begin_visit, set_cookie
from bot.web.dashboard.rendering import render
from bot.web.dashboard.request import Form, PageRequest, Refusal
from bot.web.dashboard.routing import for_analysts, for_anyone, go_to
from dialogues.reading.phrases import tidied
from study.database import reaching_database

FORM_SECONDS: Final = 24 * 3600
# Attempts, and the seconds over which they count. Each costs a hash, so all names together have a limit too.
FOR_ONE_NAME: Final = 10, 15 * 60
FOR_ALL_NAMES: Final = 10, 5
# A page's name and its query. With no slash or colon before the query, it cannot lead out of the dashboard's folder.
_OWN_PAGE = re.compile(r"[a-z-]*(?:\?.*)?")


@for_anyone.get("/login")
def login_form(request: PageRequest) -> Response:
    if not read_logins(request.worker.database):
        raise Refusal(403, "shut")
    return _open_form(request, "login", 200, name="", is_wrong=False)


@for_anyone.post("/login")
async def log_in(request: PageRequest, form: Form, next: str = "") -> Response:
    name = plain_name(tidied(form.get("name", "")))
    if (login := await _check_password(request, name, form.get("password", ""))) is None:
        return _open_form(request, "login", 403, name=name, is_wrong=True)
    begin_visit(request, response := go_to(f"./{next if _OWN_PAGE.fullmatch(next) else ''}"), login)
    return response


@for_anyone.get("/welcome")
def welcome(request: PageRequest, key: str = "") -> Response:
    _require_first_key(request, key)
    return _open_form(request, "welcome", 200, key=key)


@for_anyone.post("/welcome")
def become_administrator(request: PageRequest, form: Form) -> Response:
    _require_first_key(request, key := form.get("key", ""))
    name, database = plain_name(tidied(form.get("name", ""))), request.worker.database
    try:
        login = add_first_administrator(database, key, name, _new_password(form))
    except Refused as problem:
        return _open_form(request, "welcome", 400, key=key, form=form, problem=problem.reason)
    begin_visit(request, response := go_to("setup" if request.worker.config.study else "study-part"), login)
    return response


@for_analysts.get("/account")
def account(request: PageRequest, saved: bool = False) -> Response:
    return render(request, "account", saved=saved)


@for_analysts.post("/account")
async def change_password(request: PageRequest, form: Form) -> Response:
    try:
        if await _check_password(request, request.viewer.name, form.get("current", "")) is None:
            raise Refused("wrong_password")
        login = await in_thread(set_login, request.worker.database, request.viewer.name, _new_password(form))
    except Refused as problem:
        return render(request, "account", 400, saved=False, problem=problem.reason)
    begin_visit(request, response := go_to("account?saved=1"), login)
    return response


@for_analysts.post("/logout")
def log_out(request: PageRequest) -> Response:
    end_visits(request.worker.database, request.viewer.name)
    set_cookie(request, response := go_to("login"), VISIT_COOKIE, "", 0)
    return response


def _open_form(request: PageRequest, template: str, status: int, **values: object) -> Response:
    request.form_token = request.cookies.get(FORM_COOKIE) or secrets.token_urlsafe()
    response = render(request, template, status, **values)
    set_cookie(request, response, FORM_COOKIE, request.form_token, FORM_SECONDS)
    return response


def _require_first_key(request: PageRequest, key: str) -> None:
    with reaching_database(), request.worker.database.connect() as connection:
        if not is_first_key(connection, key):
            raise Refusal(403, "used_link")


def _new_password(form: Form) -> str:
    if form.get("password") != form.get("again"):
        raise Refused("passwords_differ")
    return form.get("password", "")


async def _check_password(request: PageRequest, name: str, password: str) -> Login | None:
    worker = request.worker
    await _count_attempt(request, "all", *FOR_ALL_NAMES)
    counter = await _count_attempt(request, hashlib.sha256(name.encode()).hexdigest()[:16], *FOR_ONE_NAME)
    if login := await in_thread(login_if_right, worker.database, name, password):
        await worker.store.count(counter, -1, FOR_ONE_NAME[1])
    return login


async def _count_attempt(request: PageRequest, who: str, most: int, seconds: int) -> str:
    worker = request.worker
    counter = f"logins:{who}:{int(worker.clock().timestamp() // seconds)}"
    if await worker.store.count(counter, 1, seconds) > most:
        raise Refusal(429, "throttled")
    return counter
