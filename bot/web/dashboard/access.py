"""Who is logged in, and whether a posted form came from the dashboard."""

import secrets
from typing import Annotated, Final
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from fastapi import Depends, Request, Response
from itsdangerous import BadData, URLSafeTimedSerializer

from bot.operations.logins import read_secrets
from bot.providers.requests import read_body
from bot.web.dashboard.routing import NotLoggedIn, Refusal
from bot.web.requests import worker_of

VISIT_COOKIE: Final = "dietchat_visit"
VISIT_SECONDS: Final = 7 * 24 * 3600


def known_users(request: Request) -> dict[str, str]:
    if not (users := read_secrets(worker_of(request).database)):
        raise Refusal(403, "shut")
    return users


def logged_in(request: Request, users: Annotated[dict[str, str], Depends(known_users)]) -> str:
    """The user's name. The cookie is signed with that login's secret, so any worker can check it."""
    quoted, _, signed = request.cookies.get(VISIT_COOKIE, "").partition(":")
    if (name := unquote(quoted)) not in users:
        raise NotLoggedIn
    try:
        request.state.form_token = URLSafeTimedSerializer(users[name]).loads(signed, max_age=VISIT_SECONDS)
    except BadData:
        raise NotLoggedIn from None
    request.state.user = name
    return name


User = Annotated[str, Depends(logged_in)]


def begin_visit(request: Request, response: Response, name: str, secret: str) -> None:
    signed = URLSafeTimedSerializer(secret).dumps(secrets.token_urlsafe())
    set_cookie(request, response, VISIT_COOKIE, f"{quote(name)}:{signed}", VISIT_SECONDS)


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    # Behind a proxy the request itself is plain HTTP. With no path, the cookie belongs to the dashboard's folder.
    public = urlsplit(worker_of(request).settings.public_url or "")
    secure = request.url.scheme == "https" or (public.scheme, public.hostname) == ("https", request.url.hostname)
    response.set_cookie(name, value, seconds, path=None, secure=secure, httponly=True, samesite="lax")


async def read_form(request: Request, token: str) -> dict[str, str]:
    form = dict(parse_qsl((await read_body(request)).decode(errors="replace")))
    if not token or not secrets.compare_digest(form.get("token", "").encode(), token.encode()):
        raise Refusal(403, "stale_form")
    return form


async def _checked_form(request: Request, _: User) -> dict[str, str]:
    return await read_form(request, request.state.form_token)


CheckedForm = Annotated[dict[str, str], Depends(_checked_form)]
