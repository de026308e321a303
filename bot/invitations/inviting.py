"""Puts an invitation, a reminder or a nudge in her outbox, once."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bot.config.settings import Settings
from bot.conversation import notices as texts
from bot.conversation.cases import LiveCase, Roll
from bot.conversation.model import Conversation
from bot.conversation.parts import AdmissionState
from bot.conversation.repository import Change, Conversations
from bot.invitations.templates import WHO, template_for
from bot.outbound.limits import Limits
from bot.outbound.templates import RefusedTemplates
from bot.providers.messages import Address, Outgoing
from bot.providers.render import render, render_typed
from dialogues.engine.messages import Message
from dialogues.engine.turn import LATE_CORRECTIONS
from study.protocol import Sending
from study.roster.lookup import people_at
from study.rounds.case import Visit
from study.rounds.events import Invitation, InvitationKind
from study.rounds.progress import RoundProgress, Step
from study.rounds.timing import WHATSAPP_WINDOW

# How long someone has a shared phone to herself after her invitation.
HER_TURN = timedelta(hours=3)
SOON, LATER = timedelta(minutes=15), timedelta(hours=1)


@dataclass(frozen=True)
class Wait:
    until: datetime
    is_unreachable: bool = False


@dataclass(frozen=True)
class _Letter:
    address: Address
    kind: InvitationKind
    message: Message
    template: str | None = None
    who: str | None = None


class Courier:
    def __init__(
        self, roll: Roll, ledger: Conversations, limits: Limits, settings: Settings, refused: RefusedTemplates
    ) -> None:
        self._roll = roll
        self._ledger = ledger
        self._limits = limits
        self._settings = settings
        self._refused = refused

    async def send(self, found: LiveCase, course: RoundProgress, notes: Mapping[str, str]) -> Invitation | Wait:
        assert course.step
        now = course.now
        if course.step.nudges:
            letter = await self._nudge(found, course, course.step)
            if letter is None:
                return Wait(course.idle_until)
        elif (letter := await self._invitation(found, course, course.step.visit, notes)) is None:
            return Wait(now + LATER, is_unreachable=True)
        elif not await self._limits.would_begin(letter.address, now):
            # Her reply would be refused.
            return Wait(now + LATER)
        return await self._post(letter, found, course.step.visit) or Wait(now + SOON)

    async def _nudge(self, found: LiveCase, course: RoundProgress, step: Step) -> _Letter | None:
        conversation = found.conversations.get((step.nudges and step.nudges.address) or "")
        if conversation is None or not conversation.is_live:
            return None
        if conversation.address.channel not in self._settings.channels:
            # Such as the API, through which we cannot write first.
            return None
        who = await self._who(found, conversation.address)
        message = texts.nudge(self._roll.context, conversation, course.study.name, who)
        return _Letter(conversation.address, "nudge", message)

    async def _invitation(
        self, found: LiveCase, course: RoundProgress, visit: Visit, notes: Mapping[str, str]
    ) -> _Letter | None:
        context, name, language = self._roll.context, course.study.name, found.case.language
        has_heard = visit.sittings or any(not attempt.failure for attempt in visit.invitations)
        kind: InvitationKind = "reminder" if has_heard else "invitation"
        for address in routes(found, visit, course.study.sending, self._settings.channels):
            if not await self._limits.countries.include(address):
                continue
            who = await self._who(found, address)
            message = texts.invitation(texts.voices(context, address.channel, [language]), name, kind, who)
            if not needs_template(address, found.conversations.get(str(address)), course.now):
                return _Letter(address, kind, message)
            account, spoken = self._settings.twilio_account_sid, language or context.options.languages[0]
            approval = template_for(context, name, account, "shared" if who else kind, spoken).approval(notes)
            if approval and approval.status == "approved" and not await self._refused.include(approval.sid, course.now):
                return _Letter(address, kind, message, approval.sid, who)
        return None

    async def _who(self, found: LiveCase, address: Address) -> str | None:
        people = await self._roll.sql(people_at, str(address))
        return " ".join(texts.name_among(found.case.person, people).split()) if len(people) > 1 else None

    async def _post(self, letter: _Letter, found: LiveCase, visit: Visit) -> Invitation | None:
        """Nothing goes if she has written since it was decided, or another worker has sent it."""
        address, number = letter.address, max((attempt.number for attempt in visit.attempts), default=0) + 1
        seen = found.conversations.get(str(address)) or Conversation(address=address)
        sent: Invitation | None = None

        async def decide(conversation: Conversation, now: datetime) -> Change | None:
            nonlocal sent
            is_same = (conversation.heard_at, conversation.doorstep) == (seen.heard_at, seen.doorstep)
            is_free = letter.kind == "nudge" or not _is_busy(conversation, found, visit, now)
            if conversation.stopped or conversation.desk or not (is_same and is_free):
                return None
            sent = Invitation(
                contact_id=visit.contact.id, number=number, kind=letter.kind, channel=address.channel, at=now
            )
            conversation.doorstep = conversation.doorstep or AdmissionState()
            conversation.doorstep.note(sent)
            conversation.doorstep.language = found.case.language
            base_url = self._settings.public_url or conversation.base_url
            return Change((sent,), _outgoing(letter, sent, found.case.person.id, base_url))

        return sent if await self._ledger.change(str(address), decide, address) else None


def _is_busy(conversation: Conversation, found: LiveCase, visit: Visit, now: datetime) -> bool:
    """One thing at a time on a phone, so that no reply can be taken for another's."""
    state, doorstep = conversation.state, conversation.doorstep
    if any(each.is_live for each in (conversation, *found.conversations.values())):
        return True
    phoned = (s for v in found.case.visits for s in v.sittings if s.is_open and s.address not in found.addresses)
    if any(now < sitting.updated_at + HER_TURN for sitting in phoned):
        return True
    if state and state.status != "expired" and now <= state.updated_at + LATE_CORRECTIONS:
        return True
    last = doorstep.invitations[-1] if doorstep and doorstep.awaits_reply else None
    return last is not None and last.contact_id != visit.contact.id and now < last.at + HER_TURN


def _outgoing(letter: _Letter, sent: Invitation, respondent_id: str, base_url: str | None) -> tuple[Outgoing, ...]:
    channel = letter.address.channel
    return tuple(
        Outgoing(
            id=f"{sent.id}-{number}" if number else sent.id,
            address=letter.address,
            interview_id=sent.contact_id,
            queued_at=sent.at,
            content=part,
            typed=render_typed(channel, letter.message) if channel == "whatsapp" and part.buttons else (),
            base_url=base_url,
            template=letter.template,
            variables=json.dumps({WHO: letter.who}) if letter.who else None,
            respondent_id=respondent_id,
        )
        for number, part in enumerate(render(channel, letter.message))
    )


_NEVER = datetime.min.replace(tzinfo=UTC)
_WINDOW_MARGIN = timedelta(minutes=15)


def routes(found: LiveCase, visit: Visit, sending: Sending, channels: Collection[str]) -> list[Address]:
    """Best first: her own channel, then SMS, then any from which she has written. After a failure, SMS leads."""
    own = [found.case.person.channel or sending.channel, *(["sms"] if sending.fall_back_to_sms else [])]
    failed = {attempt.channel for attempt in visit.invitations if attempt.failure}
    stopped = {address for address, conversation in found.conversations.items() if conversation.stopped}
    heard = {address: each.heard_at for address, each in found.conversations.items() if each.heard_at}
    # The sort is stable, so the form of her number that she writes from outranks the roster's.
    usable = sorted(found.addresses, key=lambda address: heard.get(address, _NEVER), reverse=True)
    best: dict[str, Address] = {}
    for written in usable:
        address = Address.parse(written)
        if address.channel in channels and written not in stopped and (address.channel in own or written in heard):
            best.setdefault(address.channel, address)

    def rank(channel: str) -> tuple[bool, int]:
        return channel in failed and channel != "sms", [*own, channel].index(channel)

    return [best[channel] for channel in sorted(best, key=rank)]


def needs_template(address: Address, conversation: Conversation | None, now: datetime) -> bool:
    heard_at = conversation.heard_at if conversation else None
    return address.channel == "whatsapp" and not (heard_at and now < heard_at + WHATSAPP_WINDOW - _WINDOW_MARGIN)
