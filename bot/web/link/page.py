"""A screen as HTML, and the page's styles and script."""

import hashlib
import re
from importlib.resources import files

from babel import Locale, UnknownLocaleError
from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader

from bot.web.link.forms import LONGEST_TEXT, Form
from bot.web.link.screens import Screen

files_router = APIRouter()

HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'",
}
_TYPES = {"base.css": "text/css", "page.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}
_FILES = {name: (files("bot.web.link") / "static" / name).read_bytes() for name in _TYPES}
_VERSION = hashlib.sha256(b"".join(_FILES.values())).hexdigest()[:8]
# French puts a space before a question mark. So does "send ? for help", but there the sentence goes on.
_QUESTION = re.compile(r".*(?:\S[?؟？፧]|\s\?(?=$|\s+[A-ZÀ-Ý]))")
_TEMPLATE = Environment(
    loader=PackageLoader("bot.web.link"), autoescape=True, trim_blocks=True, lstrip_blocks=True
).get_template("page.html")


@files_router.get("/page/{name}")
async def static_file(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    return Response(_FILES[name], media_type=_TYPES[name], headers={"Cache-Control": "public, max-age=86400"})


def page(
    screen: Screen,
    title: str | None,
    turn: str = "",
    *,
    draft: Form | None = None,
    resend: Form | None = None,
    status: int = 200,
    token: str | None = None,
) -> HTMLResponse:
    """`draft` fills in the form again. With `resend`, the page has just one button, which sends that form again.

    `token` is that of the dashboard's forms, for a practice interview.
    """
    html = _TEMPLATE.render(
        screen=screen,
        say=screen.voice.say,
        language=screen.voice.wording.language,
        direction_of=direction_of,
        question_in=_question_in,
        title=title or screen.voice.say("page.title"),
        turn=turn,
        token=token,
        draft=draft or Form(),
        resend=resend,
        longest_text=LONGEST_TEXT,
        version=_VERSION,
    )
    return HTMLResponse(html, status, HEADERS)


def _question_in(line: str) -> str:
    """The line up to its last question mark, which the page sets in bold."""
    return found[0] if (found := _QUESTION.match(line)) else ""


def direction_of(language: str) -> str:
    try:
        return Locale.parse(language.replace("-", "_")).text_direction
    except (UnknownLocaleError, ValueError):
        return "ltr"
