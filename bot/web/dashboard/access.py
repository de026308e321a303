"""Who is logged in, and what a route may ask about that login."""

import secrets
from typing import Annotated, Final
from urllib.parse import quote, unquote, urlsplit

from fastapi import Depends, Request, Response
from itsdangerous import BadData, URLSafeTimedSerializer

from bot.operations.logins import Login
from bot.web.requests import worker_of

VISIT_COOKIE: Final = "dietchat_visit"
VISIT_SECONDS: Final = 7 * 24 * 3600
# Holds the token of the forms that come before logging in.
FORM_COOKIE: Final = "dietchat_form"


def visit_of(request: Request, logins: dict[str, Login]) -> tuple[Login, str] | None:
    """The login and its forms' token. The cookie is signed with that login's secret, so any worker can check it."""
    quoted, _, signed = request.cookies.get(VISIT_COOKIE, "").partition(":")
    if (login := logins.get(unquote(quoted))) is None:
        return None
    try:
        return login, URLSafeTimedSerializer(login.secret).loads(signed, max_age=VISIT_SECONDS)
    except BadData:
        return None


async def _viewer(request: Request) -> Login:
    viewer: Login = request.state.viewer
    return viewer


Viewer = Annotated[Login, Depends(_viewer)]


def note(request: Request, subject: str = "", *, action: str = "") -> None:
    """Gives the audit trail the id concerned, and has even a GET recorded. The action is otherwise the route's name."""
    request.state.noted = action, subject


def note_nothing(request: Request) -> None:
    """Keeps a POST that changed nothing, such as a preview, out of the audit trail."""
    request.state.noted = None


def begin_visit(request: Request, response: Response, login: Login) -> None:
    signed = URLSafeTimedSerializer(login.secret).dumps(secrets.token_urlsafe())
    set_cookie(request, response, VISIT_COOKIE, f"{quote(login.name)}:{signed}", VISIT_SECONDS)
    request.state.viewer = login


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    # Behind a proxy the request itself is plain HTTP. With no path, the cookie belongs to the dashboard's folder.
    public = urlsplit(worker_of(request).settings.public_url or "")
    secure = request.url.scheme == "https" or (public.scheme, public.hostname) == ("https", request.url.hostname)
    response.set_cookie(name, value, seconds, path=None, secure=secure, httponly=True, samesite="lax")
