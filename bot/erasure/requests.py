"""DELETE MY DATA in the chat."""

import uuid
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from bot.conversation import notices as texts
from bot.conversation.cases import Roll
from bot.conversation.model import STALE_AFTER, Conversation
from bot.conversation.parts import ErasureRequest
from bot.conversation.repository import Change
from bot.conversation.stepper import Stepper
from bot.erasure.erased_addresses import Silence
from bot.erasure.eraser import post_notes
from bot.erasure.scrubbing import FAREWELL, is_hers_alone, scrub
from bot.erasure.speaking import blank_interview, command_of, reply, text_of
from bot.outbound.limits import Limits, OverLimit
from bot.providers.messages import Incoming
from bot.store.base import Store
from dialogues.engine.context import Context
from dialogues.engine.messages import Input, Message, Option, OptOut, Tap
from dialogues.engine.question import lines
from dialogues.reading.phrases import Phrases, any_of
from dialogues.wording.voice import Voice
from study.privacy.erasing import erase_at
from study.privacy.marks import Erasures
from study.privacy.subject import holders
from study.roster.people import Respondent, find_respondent


class Asking:
    def __init__(self, roll: Roll, store: Store, stepper: Stepper, limits: Limits) -> None:
        self.silence = Silence(roll, store)
        self._roll = roll
        self._store = store
        self._stepper = stepper
        self._limits = limits
        self._reader = Reader(roll.context)

    async def answer(
        self, conversation: Conversation, incoming: Incoming, limit: str | None, now: datetime
    ) -> Change | None:
        """None leaves the message to the interview. Asked on every turn, and an ordinary one needs no I/O."""
        if conversation.current is None and (welcome := await self.silence.lift(conversation, incoming, now)):
            return welcome
        if conversation.erasure or self._reader.mentions_request(incoming.input):
            return await self._take(conversation, incoming, limit, now)
        return None

    async def _take(
        self, conversation: Conversation, incoming: Incoming, limit: str | None, now: datetime
    ) -> Change | None:
        said, request = incoming.input, _still_open(conversation, now)
        if request and incoming.missed_at and incoming.missed_at < request.at.replace(microsecond=0):
            # She sent it before she was asked.
            return None
        conversation.erasure = None
        if request and len(request.people) <= 1 and self._confirms(request, said):
            return await self._erase(conversation, request, now)
        asks = self._reader.mentions_request(said) and await self._limits.may_answer(conversation)
        if not (asks or request):
            return None
        command = "stop" if said == OptOut() else command_of(self._roll.context, conversation, said, now)
        if limit and command != "stop":
            raise OverLimit(limit)
        if asks and not limit:
            return await self._ask(conversation, said, command == "stop", now)
        if request is None or command in ("stop", "start"):
            return None
        people = await self._roll.sql(_people, request.people) if len(request.people) > 1 else []
        if people and (number := texts.chosen(said, people)) and number <= len(people):
            person = people[number - 1]
            return self._question(conversation, request.language, [person], now, texts.name_among(person, people))
        return self._keep(conversation, request, now)

    async def _ask(self, conversation: Conversation, said: Input, is_stop: bool, now: datetime) -> Change:
        address, language = conversation.address, self._reader.language_of(said)
        people = await self._roll.sql(_people, await self._roll.sql(holders, str(address)))
        # After STOP, the carrier lets no question through.
        if (
            address.channel == "sms"
            and conversation.stopped_here
            and len(people) <= 1
            and self._reader.is_request(said)
        ):
            return await self._erase(conversation, _request(language, people, now), now)
        stop = Change()
        if is_stop and not conversation.stopped_here:
            stop = self._stepper.step(conversation, conversation.state or blank_interview(address, now), OptOut(), now)
        return replace(stop, outgoing=self._question(conversation, language, people, now).outgoing)

    def _question(
        self, conversation: Conversation, language: str, people: list[Respondent], now: datetime, who: str = ""
    ) -> Change:
        request = conversation.erasure = _request(language, people, now)
        voice = self._voice(conversation, request)
        if len(people) > 1:
            return reply(conversation, texts.who_is_writing([voice], people), now)
        text = lines(who and voice.say("invitation.for", who=voice.echo(who)), voice.say("privacy.confirm"))
        options = Option(1, voice.say("privacy.yes")), Option(2, voice.say("privacy.no"))
        return reply(conversation, Message(text, options, listed=False, token=request.token), now)

    def _confirms(self, request: ErasureRequest, said: Input) -> bool:
        """No typed number does, as it may be meant for the interview."""
        return said == Tap(request.token, 1) or self._reader.is_yes(said) or self._reader.is_request(said)

    async def _erase(self, conversation: Conversation, request: ErasureRequest, now: datetime) -> Change:
        """SQL is rid of her before this is acknowledged. The eraser's job then clears the store."""
        person = request.people[0] if request.people else None
        erasure = await self._roll.sql(erase_at, request.id, str(conversation.address), person, now)
        await post_notes(self._store, erasure)
        erased = Erasures([erasure])
        scrub(conversation, erased, now)
        if is_alone := is_hers_alone(conversation, erased):
            # With no interview, her next message is checked against the list.
            conversation.interviews, conversation.current = {}, None
        text = self._voice(conversation, request).say("privacy.erased" if is_alone else "privacy.erased_shared")
        return reply(conversation, Message(text), now, FAREWELL)

    def _keep(self, conversation: Conversation, request: ErasureRequest, now: datetime) -> Change:
        """Her reply answers no question of the interview, so the open one comes again."""
        kept = self._voice(conversation, request).say("privacy.kept")
        replies = conversation.current_replies(now) if conversation.is_live else None
        last = replies.messages[-1] if replies else Message("")
        return reply(conversation, replace(last, text=lines(kept, last.text)), now)

    def _voice(self, conversation: Conversation, request: ErasureRequest) -> Voice:
        return self._roll.context.voice(request.language, conversation.address.channel)


def _still_open(conversation: Conversation, now: datetime) -> ErasureRequest | None:
    """After any later message of ours, her YES may be meant for that one."""
    request, invitations = conversation.erasure, conversation.doorstep.invitations if conversation.doorstep else []
    later = [each.at for each in (conversation.replies, *invitations) if each]
    return request if request and now - request.at < STALE_AFTER and all(at <= request.at for at in later) else None


def _request(language: str, people: list[Respondent], now: datetime) -> ErasureRequest:
    return ErasureRequest(id=uuid.uuid4().hex, at=now, language=language, people=[person.id for person in people])


def _people(connection: Connection, ids: list[str]) -> list[Respondent]:
    return [person for id in ids if (person := find_respondent(connection, id))]


class Reader:
    def __init__(self, context: Context) -> None:
        self._wordings = context.wordings
        self._offered = context.options.languages
        self._request, self._yes = (
            any_of(*(wording.words[meaning] for wording in self._wordings.values()))
            for meaning in ("privacy.erase", "privacy.confirm")
        )

    def mentions_request(self, said: Input) -> bool:
        return bool(self._request.find(text_of(said)))

    def is_request(self, said: Input) -> bool:
        """And no more than that, so not "do not delete my data"."""
        return self._is_all(self._request, said)

    def is_yes(self, said: Input) -> bool:
        return self._is_all(self._yes, said)

    def language_of(self, request: Input) -> str:
        codes = (*self._offered, *self._wordings)
        return next(code for code in codes if self._wordings[code].words["privacy.erase"].find(text_of(request)))

    def _is_all(self, phrases: Phrases, said: Input) -> bool:
        text = text_of(said)
        plainer = (wording.words["polite"].without(text) for wording in self._wordings.values())
        return any(map(phrases.is_all_of, (text, *plainer)))
