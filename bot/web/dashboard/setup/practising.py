"""The practice interview, on the web link's own page. Each login has one, which the store keeps for an hour."""

import hashlib
from typing import Final

from fastapi import Response
from phonenumbers import SUPPORTED_REGIONS
from pydantic import BaseModel

from bot.config.places import main_zone
from bot.operations.checklist import PRACTISED, read_checklist
from bot.web.dashboard.rendering import offered_languages, render
from bot.web.dashboard.request import Form, PageRequest, Refusal, or_404
from bot.web.dashboard.routing import HEADERS, for_administrators, go_to
from bot.web.demo.practice import Choices, Practice
from bot.web.link import forms
from bot.web.link.page import page
from bot.web.link.screens import Screen
from dialogues.engine.messages import Message, Text
from dialogues.engine.state import State

KEPT_SECONDS: Final = 3600


class _Kept(BaseModel):
    version: int = 1
    choices: Choices
    state: State
    last: Message


@for_administrators.get("/practice")
async def practice(request: PageRequest) -> Response:
    worker = request.worker
    study = worker.config.study
    response = render(
        request,
        "setup/practice",
        checklist=await read_checklist(worker),
        chat=await _load(request),
        languages=offered_languages(worker.context),
        countries=study.countries if study else (),
        instruments=_instruments(request),
    )
    response.headers["Content-Security-Policy"] = f"{HEADERS['Content-Security-Policy']}; frame-src 'self'"
    return response


@for_administrators.post("/practice")
async def begin_practice(request: PageRequest, form: Form) -> Response:
    worker = request.worker
    request.note_nothing()
    language, instrument = form.get("language", ""), form.get("instrument", _instruments(request)[0])
    country = form.get("country", worker.config.place.country)
    is_known = language in worker.context.options.languages and country in (None, *SUPPORTED_REGIONS)
    if not (is_known and instrument in _instruments(request)):
        raise Refusal(400, "unreadable")
    chat = _begun(request, Choices(channel="web", language=language, country=country, instrument=instrument))
    chat.reply(Text(chat.greeting))
    await _keep(request, chat)
    await worker.store.put_note(PRACTISED, "yes")
    return go_to("practice#interview")


@for_administrators.get("/practice-page")
async def practice_page(request: PageRequest) -> Response:
    chat = or_404(await _load(request))
    return _shown(request, chat, chat.screen)


@for_administrators.post("/practice-page")
async def answer_practice(request: PageRequest, form: Form) -> Response:
    request.note_nothing()
    chat, answer = or_404(await _load(request)), forms.Form.of(form)
    if answer.turn == _turn(chat):
        if isinstance(said := answer.input_for(chat.screen), Screen):
            return _shown(request, chat, said, answer)
        chat.reply(said)
        await _keep(request, chat)
    return _shown(request, chat, chat.screen)


def _instruments(request: PageRequest) -> list[str]:
    worker = request.worker
    return worker.config.study.instruments if worker.config.study else [worker.context.options.instrument]


def _shown(request: PageRequest, chat: Practice, screen: Screen, draft: forms.Form | None = None) -> Response:
    study = request.worker.config.study
    return page(screen, study.name if study else None, _turn(chat), draft=draft, token=request.form_token)


def _turn(chat: Practice) -> str:
    return f"{chat.state.id}-{chat.state.turns}"


def _begun(request: PageRequest, choices: Choices) -> Practice:
    config = request.worker.config
    zones = config.study.countries if config.study else {}
    zone = zones.get(choices.country or "") or main_zone(choices.country) or config.place.timezone
    return Practice(config.context, choices, zone)


def _note(request: PageRequest) -> str:
    return f"practice:{hashlib.sha256(request.viewer.name.encode()).hexdigest()}"


async def _keep(request: PageRequest, chat: Practice) -> None:
    kept = _Kept(choices=chat.choices, state=chat.state, last=chat.last)
    await request.worker.store.put_note(_note(request), kept.model_dump_json(), KEPT_SECONDS)


async def _load(request: PageRequest) -> Practice | None:
    if not (text := await request.worker.store.note(_note(request))):
        return None
    kept = _Kept.model_validate_json(text)
    chat = _begun(request, kept.choices)
    chat.state, chat.last = kept.state, kept.last
    return chat
