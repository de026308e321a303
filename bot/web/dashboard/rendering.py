"""Fills the templates, in the browser's language."""

import io
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_date, format_datetime
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent
from babel.support import NullTranslations, Translations
from fastapi import Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from phonenumbers import SUPPORTED_REGIONS

from bot.operations.board_script import BLANK, Script
from bot.operations.logins import SHORTEST_PASSWORD
from bot.operations.person import visit_status
from bot.operations.roles import Need
from bot.web.dashboard.forms import UPLOAD_MEGABYTES
from bot.web.dashboard.messages import for_page, translated
from bot.web.dashboard.request import LANGUAGES, PageRequest
from dialogues.engine.context import Context
from study.names import city_of, folded
from study.rounds.pilot import PILOT

FOLDER: Final = Path(__file__).parent
# The route class sets it for each request, and the threads that a route uses inherit it.
PAGE_LANGUAGE: Final = ContextVar[str]("page_language")


def _(text: str) -> str:
    """The text in the language of the page that is being made."""
    return translations(PAGE_LANGUAGE.get()).gettext(text)


def render(request: PageRequest, template: str, status: int = 200, /, *, refresh: Any = 0, **values: Any) -> Response:
    """With `refresh`, the browser loads the page again after that many seconds."""
    config = request.worker.config
    environment = _environment(request.language, config.place.timezone)
    page = environment.get_template(f"{template}.html").render(
        viewer=getattr(request, "viewer", None),
        form_token=request.form_token,
        study_trouble=config.trouble,
        is_on_this_computer=request.url.hostname in ("127.0.0.1", "localhost", "::1"),
        here=partial(_with_query, request),
        status_of=partial(visit_status, study=config.study),
        zone_of=lambda person: config.place_of(person).timezone if person else None,
        public_url=request.worker.settings.public_url,
        **{"form": {}, "errors": {}, **values},
    )
    return HTMLResponse(page, status, {"Refresh": str(refresh)} if refresh else None)


def script_html(script: Script, language: str) -> str:
    """For long work, which has no request. `language` is that of the headings."""
    return _environment(language, "UTC").get_template("script.html").render(script=script, blank=BLANK)


def country_name(language: str, code: str | None) -> str:
    return str(Locale(language).territories.get(code, code)) if code else ""


def language_name(language: str, code: str | None) -> str:
    return str(Locale(language).languages.get(code, code)).capitalize() if code else ""


def every_country(language: str) -> list[str]:
    """Their codes, in the order of their names."""
    return sorted(SUPPORTED_REGIONS, key=lambda code: folded(country_name(language, code)))


def offered_languages(context: Context) -> list[tuple[str, str]]:
    """The code of each, and its name in that language."""
    return [(code, context.wordings[code].texts["language.name"]) for code in context.options.languages]


def _with_query(request: PageRequest, **changes: object) -> str:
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
    environment.install_gettext_translations(translations(language), newstyle=True)  # type: ignore[attr-defined]

    def clock(time: datetime, own_zone: str | None, pattern: str = "HH:mm:ss") -> str:
        return format_datetime(time, pattern, ZoneInfo(own_zone or zone), language)

    def moment(time: datetime, own_zone: str | None = None) -> str:
        """In the person's own zone if that is given, or else the study's. Either is named."""
        return f"{clock(time, own_zone, 'd MMM y, HH:mm')} ({city_of(own_zone or zone)})"

    def day(day: date, pattern: str = "EEE d MMM y") -> str:
        return format_date(day, pattern, language)

    def share(part: int, whole: int) -> str:
        is_near_an_end = 0 < part < 0.1 * whole or 0.99 * whole < part < whole
        return format_percent(part / whole, "0.0%" if is_near_an_end else "0%", language) if whole else "–"

    names = {"country_name": partial(country_name, language), "language_name": partial(language_name, language)}
    environment.globals |= {"language": language, "pilot": PILOT, "Need": Need, "upload_megabytes": UPLOAD_MEGABYTES}
    environment.globals |= {"shortest_password": SHORTEST_PASSWORD, **names}
    environment.filters |= {
        **names,
        "number": partial(format_decimal, locale=language),
        "moment": moment,
        "clock": clock,
        "day": day,
        "share": share,
        "pairs": lambda values, name=str: [(each, name(each)) for each in values],
        "for_page": for_page,
        "translated": partial(translated, gettext=translations(language).gettext, language=language),
    }
    return environment


@cache
def translations(language: str) -> NullTranslations:
    if language == LANGUAGES[0]:
        return NullTranslations()
    joined = Translations()
    for path in sorted((FOLDER / language).glob("*.po")):
        compiled = io.BytesIO()
        with path.open("rb") as file:
            write_mo(compiled, read_po(file))
        joined.merge(Translations(io.BytesIO(compiled.getvalue())))
    return joined
