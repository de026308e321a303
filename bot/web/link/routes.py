"""The link's routes. Whoever has a respondent's code is that respondent, at the address `web:<id>`."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from bot.conversation.model import Change, Conversation
from bot.conversation.repository import Decision
from bot.erasure.scrubbing import FAREWELL
from bot.errors import OverLimit
from bot.inbound.relay import Relay
from bot.inbound.stages import receive
from bot.jobs.worker import Worker
from bot.providers.messages import Address, Incoming
from bot.providers.requests import read_form
from bot.store.base import StoreUnavailable
from bot.web.link.current_screen import screen_of, turn_of, withdrawn_screen
from bot.web.link.forms import Form
from bot.web.link.page import HEADERS, files_router, page
from bot.web.link.screens import Screen, notice_screen
from bot.web.requests import asked_language, worker_of
from dialogues.engine.question import lines
from study.database import DatabaseUnavailable
from study.roster.codes import LINK_PATH, code_in
from study.roster.lookup import owner_of
from study.roster.people import Respondent

log = logging.getLogger(__name__)
router = APIRouter()
router.include_router(files_router)


@dataclass
class PageRelay(Relay):
    """Takes a form only if its page is still the one on show, so that no answer goes to another question."""

    form: Form

    def fits(self, conversation: Conversation, now: datetime) -> bool:
        return self.form.button == "leave" or self.form.turn == turn_of(conversation, now)

    async def __call__(self, decide: Decision, conversation: Conversation, now: datetime) -> Change | None:
        self.replies = ()
        return await super().__call__(decide, conversation, now) if self.fits(conversation, now) else None


@router.api_route(LINK_PATH, methods=["GET", "HEAD"])
@router.api_route(LINK_PATH + "{code}", methods=["GET", "HEAD", "POST"])
async def open_link(request: Request) -> Response:
    bot, code = worker_of(request), code_in(request.path_params.get("code", ""))
    fields = await read_form(request) if request.method == "POST" else None
    form = None if fields is None else Form.of(fields)
    asked = asked_language(request, bot.context.options.languages)
    try:
        person = await bot.records.run(owner_of, code, even_withdrawn=True) if code else None
        if person and not person.active:
            return page(await withdrawn_screen(bot, person, asked), None, status=404)
        if person and form:
            return await _take(bot, person, form, is_script="X-Script" in request.headers)
        if person:
            conversation, now = await bot.conversation_at(Address("web", person.id)), bot.clock()
            return page(await screen_of(bot, person, conversation, now), _title(bot), turn_of(conversation, now))
        return page(notice_screen(bot.context, asked, "page.wrong_link"), None, status=404)
    except (OverLimit, StoreUnavailable, DatabaseUnavailable) as error:
        if not isinstance(error, OverLimit):
            log.warning("A request was not taken: %s", error)
        screen = notice_screen(bot.context, (fields or {}).get("language") or asked, "page.busy")
        return page(screen, None, resend=form, status=429 if isinstance(error, OverLimit) else 503)


async def _take(bot: Worker, person: Respondent, form: Form, *, is_script: bool) -> Response:
    address, relay = Address("web", person.id), PageRelay(form)
    conversation, now = await bot.conversation_at(address), bot.clock()
    if relay.fits(conversation, now):
        screen = await screen_of(bot, person, conversation, now)
        if isinstance(said := form.input_for(screen), Screen):
            return page(said, _title(bot), form.turn, draft=form)
        await receive(bot, Incoming(address, form.message_id, said), relay)
        if any(reply.interview_id == FAREWELL for reply in relay.replies):
            return page(Screen(screen.voices, {}).saying(relay.replies[-1].content.text), None)
        conversation, now = await bot.conversation_at(address), bot.clock()
    current = await screen_of(bot, person, conversation, now)
    screen = (
        _with_reply(current, relay, conversation)
        if conversation.has_seen(form.message_id)
        else form.out_of_date(current)
    )
    draft = form if form.button == "help" and relay.replies else None
    if screen == current and not (is_script or draft):
        # Reloading the page then sends nothing again.
        return RedirectResponse(person.join_code, 303, HEADERS)
    return page(screen, _title(bot), turn_of(conversation, now), draft=draft)


def _with_reply(screen: Screen, relay: PageRelay, conversation: Conversation) -> Screen:
    """Adds what is said only once, such as the closing words or the feedback."""
    reply = lines(*(each.content.text for each in relay.replies))
    if not reply or conversation.erasure or relay.form.button == "leave":
        return screen
    if conversation.open_staff_chat or not conversation.is_live:
        return screen.saying(reply)
    question = conversation.replies.messages[-1].text if conversation.replies else ""
    return replace(screen, note=reply.removesuffix(question).strip())


def _title(bot: Worker) -> str | None:
    return bot.config.study.name if bot.config.study else None
