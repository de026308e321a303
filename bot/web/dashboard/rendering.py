"""Fills the templates, in the browser's language."""

import io
from datetime import date, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_datetime
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent
from babel.support import NullTranslations, Translations
from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.web.requests import worker_of
from study.database import in_utc

FOLDER: Final = Path(__file__).parent
LANGUAGES: Final = ("en", "fr")


def language_of(request: Request) -> str:
    asked = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
    return next((tag for tag in asked if tag in LANGUAGES), LANGUAGES[0])


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    environment = _environment(language_of(request), worker_of(request).config.place.timezone)
    page = environment.get_template(f"{template}.html").render(
        user=getattr(request.state, "user", None),
        form_token=getattr(request.state, "form_token", None),
        here=partial(_with_query, request),
        **values,
    )
    return HTMLResponse(page, status)


def _with_query(request: Request, **changes: object) -> str:
    """This page's query with `changes` applied, back at the list's first page."""
    query = {**request.query_params, "page": None, "saved": None, **changes}
    return "?" + urlencode({name: value for name, value in query.items() if value})


@cache
def _environment(language: str, zone: str) -> Environment:
    environment = Environment(
        loader=PackageLoader("bot.web.dashboard"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.install_gettext_translations(_translations(language), newstyle=True)  # type: ignore[attr-defined]

    def moment(time: datetime, pattern: str = "d MMM y, HH:mm") -> str:
        return format_datetime(in_utc(time), pattern, ZoneInfo(zone), language)

    def day(day: date, pattern: str = "EEE d MMM y") -> str:
        return format_date(day, pattern, language)

    def share(part: int, whole: int) -> str:
        is_near_an_end = 0 < part < 0.1 * whole or 0.99 * whole < part < whole
        return format_percent(part / whole, "0.0%" if is_near_an_end else "0%", language) if whole else "–"

    environment.globals |= {"language": language, "zone": zone}
    environment.filters |= {
        "number": partial(format_decimal, locale=language),
        "moment": moment,
        "day": day,
        "share": share,
    }
    return environment


def _translations(language: str) -> NullTranslations:
    if language == LANGUAGES[0]:
        return NullTranslations()
    compiled = io.BytesIO()
    with (FOLDER / f"{language}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    return Translations(io.BytesIO(compiled.getvalue()))
