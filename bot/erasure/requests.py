"""DELETE MY DATA in the chat: the request, the question that confirms it, and the erasure."""

import uuid
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from bot.conversation import notices
from bot.conversation.arrival import Arrival
from bot.conversation.model import Change, Conversation
from bot.conversation.opt_outs import opt_out
from bot.conversation.parts import ErasureRequest
from bot.erasure.erased_addresses import note_addresses
from bot.erasure.scrubbing import FAREWELL, belongs_to_erased, scrub
from bot.errors import OverLimit
from bot.providers.messages import STALE_AFTER
from bot.runtime import Runtime
from dialogues.engine.context import Context
from dialogues.engine.messages import Message, Option, Tap
from dialogues.engine.question import lines
from dialogues.wording.voice import Voice
from study.privacy.erasing import erase_at
from study.privacy.marks import Erasures
from study.roster.lookup import holders
from study.roster.people import Respondent, find_respondent

_LONGEST_REQUEST = 200


async def answer_erasure_request(bot: Runtime, arrival: Arrival) -> Change | None:
    """Handles a request to erase, or the reply to its question. None passes the message on, usually with no I/O."""
    conversation, missed_at = arrival.conversation, arrival.incoming.missed_at
    language = language_of_request(bot.context, arrival.text)
    if conversation.enumerator or not (conversation.erasure or language):
        return None
    request = open_request(conversation, arrival.now)
    if request and missed_at and missed_at < request.at.replace(microsecond=0):
        # The message was sent before the question, and so does not answer it.
        return None
    conversation.erasure = None
    if request and len(request.people) <= 1 and _confirms(bot.context, request, arrival):
        return await _erase(bot, arrival, request)
    asks = language and await bot.limits.may_answer(conversation)
    if (asks or request) and arrival.limit and not arrival.is_stop:
        raise OverLimit(arrival.limit)
    if language and asks and not arrival.limit:
        return await _ask(bot, arrival, language)
    if request is None or arrival.is_stop or arrival.command == "start":
        return None
    people = await bot.records.run(_people, request.people) if len(request.people) > 1 else []
    if people and (number := notices.chosen(arrival.said, people)) and number <= len(people):
        person = people[number - 1]
        who = notices.name_among(person, people)
        return _question(bot, arrival, _request(request.language, [person], arrival), [person], who)
    return _keep(bot, arrival, request)


async def _ask(bot: Runtime, arrival: Arrival, language: str) -> Change:
    conversation = arrival.conversation
    people = await bot.records.run(_people, await bot.records.run(holders, str(conversation.address)))
    request = _request(language, people, arrival)
    # After STOP the carrier lets no question through, so a plain request is taken as confirmed.
    cannot_ask = conversation.address.channel == "sms" and conversation.stopped_here
    if cannot_ask and len(people) <= 1 and _is_just(bot.context, "privacy.erase", arrival.text):
        return await _erase(bot, arrival, request)
    stop = opt_out(bot.stepper, conversation, arrival.now) if arrival.is_stop else None
    return replace(stop or Change(), outgoing=_question(bot, arrival, request, people).outgoing)


def _question(
    bot: Runtime, arrival: Arrival, request: ErasureRequest, people: list[Respondent], who: str = ""
) -> Change:
    arrival.conversation.erasure, voice = request, _voice(bot, arrival, request)
    if len(people) > 1:
        return arrival.notice(notices.who_is_writing([voice], people))
    return arrival.notice(confirmation(voice, request, who))


def confirmation(voice: Voice, request: ErasureRequest, who: str = "") -> Message:
    text = lines(who and voice.say("invitation.for", who=voice.echo(who)), voice.say("privacy.confirm"))
    options = Option(1, voice.say("privacy.yes")), Option(2, voice.say("privacy.no"))
    return Message(text, options, listed=False, token=request.token)


def _confirms(context: Context, request: ErasureRequest, arrival: Arrival) -> bool:
    """Whether the message confirms the erasure. A typed number never does, as it may be meant for the interview."""
    is_tap = arrival.said == Tap(request.token, 1)
    return is_tap or any(_is_just(context, meaning, arrival.text) for meaning in ("privacy.confirm", "privacy.erase"))


async def _erase(bot: Runtime, arrival: Arrival, request: ErasureRequest) -> Change:
    """Erases the SQL rows before the message is acknowledged. The eraser's job then clears the store."""
    conversation, person, now = arrival.conversation, next(iter(request.people), None), arrival.now
    erasure = await bot.records.run(erase_at, request.id, str(conversation.address), person, now)
    await note_addresses(bot.store, erasure)
    erased = Erasures([erasure])
    scrub(conversation, erased, now)
    if is_alone := belongs_to_erased(conversation, erased):
        # With no interview, the address's next message is checked against the list of erasures.
        conversation.interviews, conversation.current = {}, None
    text = _voice(bot, arrival, request).say("privacy.erased" if is_alone else "privacy.erased_shared")
    return conversation.notice(Message(text), now, FAREWELL)


def _keep(bot: Runtime, arrival: Arrival, request: ErasureRequest) -> Change:
    """Says that nothing was erased, and repeats the interview's open question."""
    conversation = arrival.conversation
    replies = conversation.current_replies(arrival.now) if conversation.is_live else None
    last = replies.messages[-1] if replies else Message("")
    return arrival.notice(replace(last, text=lines(_voice(bot, arrival, request).say("privacy.kept"), last.text)))


def _voice(bot: Runtime, arrival: Arrival, request: ErasureRequest) -> Voice:
    return bot.context.voice(request.language, arrival.conversation.address.channel)


def open_request(conversation: Conversation, now: datetime) -> ErasureRequest | None:
    """The pending request, unless it is stale or the bot has sent something since, which a YES might answer."""
    request = conversation.erasure
    sent = [each.at for each in (conversation.replies, *conversation.invitations) if each]
    return request if request and now - request.at < STALE_AFTER and all(at <= request.at for at in sent) else None


def _request(language: str, people: list[Respondent], arrival: Arrival) -> ErasureRequest:
    return ErasureRequest(id=uuid.uuid4().hex, at=arrival.now, language=language, people=[each.id for each in people])


def _people(connection: Connection, ids: list[str]) -> list[Respondent]:
    return [person for id in ids if (person := find_respondent(connection, id))]


def language_of_request(context: Context, text: str) -> str | None:
    """The language in which the text mentions erasure, if any."""
    if len(text) > _LONGEST_REQUEST or not context.in_any_language("privacy.erase").find(text):
        return None
    codes = dict.fromkeys((*context.options.languages, *context.wordings))
    return next((code for code in codes if context.wordings[code].words("privacy.erase").find(text)), None)


def _is_just(context: Context, meaning: str, text: str) -> bool:
    """Whether the text has this meaning and, courtesies aside, no other. "Do not delete my data" fails this."""
    wordings = context.wordings.values() if len(text) <= _LONGEST_REQUEST else ()
    forms = {text, *(wording.words("polite").without(text) for wording in wordings)}
    return any(wording.words(meaning).is_all_of(form) for wording in wordings for form in forms)
