"""The cookies that say who is logged in."""

import secrets
from typing import Final
from urllib.parse import quote, unquote, urlsplit

from fastapi import Response
from itsdangerous import BadData, URLSafeTimedSerializer

from bot.operations.logins import Login
from bot.web.dashboard.request import PageRequest

VISIT_COOKIE: Final = "dietchat_visit"
VISIT_SECONDS: Final = 7 * 24 * 3600
# Holds the token of the forms that come before logging in.
FORM_COOKIE: Final = "dietchat_form"


def visit_of(request: PageRequest, logins: dict[str, Login]) -> tuple[Login, str] | None:
    """The login and its forms' token. The cookie is signed with that login's secret, so any worker can check it."""
    quoted, _, signed = request.cookies.get(VISIT_COOKIE, "").partition(":")
    if (login := logins.get(unquote(quoted))) is None:
        return None
    try:
        return login, URLSafeTimedSerializer(login.secret).loads(signed, max_age=VISIT_SECONDS)
    except BadData:
        return None


def begin_visit(request: PageRequest, response: Response, login: Login) -> None:
    signed = URLSafeTimedSerializer(login.secret).dumps(secrets.token_urlsafe())
    set_cookie(request, response, VISIT_COOKIE, f"{quote(login.name)}:{signed}", VISIT_SECONDS)
    request.viewer = login


def set_cookie(request: PageRequest, response: Response, name: str, value: str, seconds: int) -> None:
    # Behind a proxy the request itself is plain HTTP. With no path, the cookie belongs to the dashboard's folder.
    public = urlsplit(request.worker.settings.public_url or "")
    secure = request.url.scheme == "https" or (public.scheme, public.hostname) == ("https", request.url.hostname)
    response.set_cookie(name, value, seconds, path=None, secure=secure, httponly=True, samesite="lax")
