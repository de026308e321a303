"""The demo's web app. It shares no store or database with `serve`."""

import mimetypes
import secrets
from collections import OrderedDict
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import phonenumbers
from anyascii import anyascii
from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, PackageLoader
from pydantic import BaseModel, Field, ValidationError

from bot.config.places import Place
from bot.config.wordings import require_instrument
from bot.errors import UserError
from bot.providers.render import parse_payload
from bot.providers.requests import read_body, read_form
from bot.web.demo.panel import panel_of
from bot.web.demo.practice import Choices, Practice
from bot.web.link.forms import LONGEST_TEXT, Form
from bot.web.link.page import files_router, page
from bot.web.link.screens import Screen
from bot.web.public import cubes_router
from dialogues.engine.context import Context
from dialogues.engine.messages import Text
from dialogues.instruments import INSTRUMENTS
from study.names import country_name
from study.roster.codes import LINK_PATH

MOST_CHATS = 50
MOST_REPLIES = 500
_OWN_FILES_ONLY = {"Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'"}

Body = TypeVar("Body", bound=BaseModel)


class Reply(BaseModel):
    """A button sends its payload along with its label."""

    text: str = Field(min_length=1, max_length=LONGEST_TEXT)
    payload: str = ""


def create_demo(context: Context, place: Place, cubes_dir: Path | None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    # Windows may give scripts the type text/plain, which browsers refuse to run as modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(packages=[("bot.web.demo", "static")]))
    app.include_router(cubes_router(lambda: context, cubes_dir))
    chats: OrderedDict[str, Practice] = OrderedDict()
    for router in (files_router, _chats_router(chats, context, place.timezone), _link_router(chats)):
        app.include_router(router)
    html = _index(context, place.country)

    @app.get("/")
    async def index() -> HTMLResponse:
        return HTMLResponse(html, headers=_OWN_FILES_ONLY)

    return app


def _chats_router(chats: OrderedDict[str, Practice], context: Context, timezone: str) -> APIRouter:
    router = APIRouter(prefix="/chats")

    @router.post("")
    async def start(request: Request) -> Mapping[str, object]:
        choices = await _read(request, Choices)
        if choices.language not in context.wordings:
            raise HTTPException(422, f"language: The languages are {', '.join(context.wordings)}.")
        if choices.country is not None and choices.country not in phonenumbers.SUPPORTED_REGIONS:
            raise HTTPException(422, "country: Give a two-letter code such as KE.")
        if choices.instrument not in (None, *INSTRUMENTS):
            raise HTTPException(422, f"instrument: The instruments are {', '.join(INSTRUMENTS)}.")
        try:
            require_instrument(context.wordings, [choices.language], choices.instrument or context.options.instrument)
        except UserError as error:
            raise HTTPException(422, str(error)) from None
        key = secrets.token_urlsafe()
        practice = chats[key] = Practice(context, choices, timezone)
        if len(chats) > MOST_CHATS:
            chats.popitem(last=False)
        return {"chat": key, "greeting": practice.greeting}

    @router.post("/{key}", response_model=None)
    async def reply(key: str, request: Request) -> Mapping[str, object]:
        said, practice = await _read(request, Reply), _find(chats, key)
        event = parse_payload(said.payload) or Text(said.text)
        segments = practice.segments(event.text) if isinstance(event, Text) else 0
        return {"her_segments": segments, "bubbles": practice.reply(event), **panel_of(practice)}

    @router.get("/{key}", response_model=None)
    async def panel(key: str) -> Mapping[str, object]:
        return panel_of(_find(chats, key))

    return router


def _link_router(chats: OrderedDict[str, Practice]) -> APIRouter:
    router = APIRouter()

    @router.api_route(LINK_PATH + "{key}", methods=["GET", "POST"])
    async def web_link(key: str, request: Request) -> HTMLResponse:
        form, practice = Form.of(await read_form(request)), _find(chats, key)
        if form.turn == str(practice.usage.replies):
            if isinstance(said := form.input_for(practice.screen), Screen):
                return page(said, None, form.turn, draft=form)
            practice.reply(said)
        return page(practice.screen, None, str(practice.usage.replies))

    return router


def _find(chats: OrderedDict[str, Practice], key: str) -> Practice:
    if key not in chats:
        raise HTTPException(404, "This practice chat has been forgotten. Please start again.")
    if chats[key].usage.replies >= MOST_REPLIES:
        raise HTTPException(429, f"A practice chat takes up to {MOST_REPLIES} replies. Please start again.")
    chats.move_to_end(key)
    return chats[key]


async def _read(request: Request, model: type[Body]) -> Body:
    try:
        return model.model_validate_json(await read_body(request))
    except ValidationError as error:
        problem = error.errors()[0]
        raise HTTPException(422, ": ".join((*map(str, problem["loc"]), problem["msg"]))) from None


def _index(context: Context, country: str | None) -> str:
    countries = {code: country_name(code) for code in phonenumbers.SUPPORTED_REGIONS}
    languages = dict.fromkeys((*context.options.languages, *context.wordings))
    template = Environment(loader=PackageLoader("bot.web.demo"), autoescape=True).get_template("index.html")
    return template.render(
        languages={code: context.wordings[code].texts["language.name"] for code in languages},
        countries=sorted(countries.items(), key=lambda entry: anyascii(entry[1])),
        country=country,
        instruments={id: each.name for id, each in INSTRUMENTS.items()},
        instrument=context.options.instrument,
        longest_text=LONGEST_TEXT,
    )
