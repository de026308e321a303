"""The practice interview, on the web link's own page. Each login has one, which the store keeps for an hour."""

import hashlib
from typing import Final

from fastapi import Request, Response
from pydantic import BaseModel

from bot.config.places import main_zone
from bot.operations.checklist import PRACTISED, read_checklist
from bot.operations.roles import Need
from bot.web.dashboard.access import note_nothing
from bot.web.dashboard.forms import Form
from bot.web.dashboard.rendering import language_of, render
from bot.web.dashboard.routing import HEADERS, Refusal, go_to, new_router
from bot.web.dashboard.setup.study_parts import country_names
from bot.web.demo.practice import Choices, Practice
from bot.web.link import forms
from bot.web.link.page import page
from bot.web.link.screens import Screen
from bot.web.requests import worker_of
from dialogues.engine.messages import Message, Text
from dialogues.engine.state import State

router = new_router(Need.ADMINISTER)

KEPT_SECONDS: Final = 3600


class _Kept(BaseModel):
    version: int = 1
    choices: Choices
    state: State
    last: Message


@router.get("/practice")
async def practice(request: Request) -> Response:
    worker, names = worker_of(request), country_names(language_of(request))
    study, context = worker.config.study, worker.context
    response = render(
        request,
        "setup/practice",
        checklist=await read_checklist(worker),
        chat=await _load(request),
        languages=[(code, context.wording(code).texts["language.name"]) for code in context.options.languages],
        countries=[(code, names[code]) for code in (study.countries if study else ())],
        instruments=_instruments(request),
    )
    response.headers["Content-Security-Policy"] = f"{HEADERS['Content-Security-Policy']}; frame-src 'self'"
    return response


@router.post("/practice")
async def begin_practice(request: Request, form: Form) -> Response:
    worker = worker_of(request)
    note_nothing(request)
    language, instrument = form.get("language", ""), form.get("instrument", _instruments(request)[0])
    country = form.get("country", worker.config.place.country)
    is_known = language in worker.context.options.languages and country in (None, *country_names("en"))
    if not (is_known and instrument in _instruments(request)):
        raise Refusal(400, "unreadable")
    chat = _begun(request, Choices(channel="web", language=language, country=country, instrument=instrument))
    chat.reply(Text(chat.greeting))
    await _keep(request, chat)
    await worker.store.put_note(PRACTISED, "yes")
    return go_to("practice#interview")


@router.get("/practice-page")
async def practice_page(request: Request) -> Response:
    chat = await _required(request)
    return _shown(request, chat, chat.screen)


@router.post("/practice-page")
async def answer_practice(request: Request, form: Form) -> Response:
    note_nothing(request)
    chat, answer = await _required(request), forms.Form.of(form)
    if answer.turn == _turn(chat):
        if isinstance(said := answer.input_for(chat.screen), Screen):
            return _shown(request, chat, said, answer)
        chat.reply(said)
        await _keep(request, chat)
    return _shown(request, chat, chat.screen)


async def _required(request: Request) -> Practice:
    if (chat := await _load(request)) is None:
        raise Refusal(404, "missing")
    return chat


def _instruments(request: Request) -> list[str]:
    worker = worker_of(request)
    return worker.config.study.instruments if worker.config.study else [worker.context.options.instrument]


def _shown(request: Request, chat: Practice, screen: Screen, draft: forms.Form | None = None) -> Response:
    study = worker_of(request).config.study
    return page(screen, study.name if study else None, _turn(chat), draft=draft, token=request.state.form_token)


def _turn(chat: Practice) -> str:
    return f"{chat.state.id}-{chat.state.turns}"


def _begun(request: Request, choices: Choices) -> Practice:
    config = worker_of(request).config
    zones = config.study.countries if config.study else {}
    zone = zones.get(choices.country or "") or main_zone(choices.country) or config.place.timezone
    return Practice(config.context, choices, zone)


def _note(request: Request) -> str:
    return f"practice:{hashlib.sha256(request.state.viewer.name.encode()).hexdigest()}"


async def _keep(request: Request, chat: Practice) -> None:
    kept = _Kept(choices=chat.choices, state=chat.state, last=chat.last)
    await worker_of(request).store.put_note(_note(request), kept.model_dump_json(), KEPT_SECONDS)


async def _load(request: Request) -> Practice | None:
    if not (text := await worker_of(request).store.note(_note(request))):
        return None
    kept = _Kept.model_validate_json(text)
    chat = _begun(request, kept.choices)
    chat.state, chat.last = kept.state, kept.last
    return chat
