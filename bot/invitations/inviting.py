"""Puts an invitation, a reminder or a nudge in a person's outbox, once, and at the best of their addresses."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from bot.conversation import notices
from bot.conversation.cases import LiveCase
from bot.conversation.model import Change, Conversation
from bot.conversation.parts import AdmissionState
from bot.invitations.routing import channels_for, is_handed_link, needs_link, url_for_phones
from bot.invitations.templates import WHO, approval_of, template_for
from bot.outbound.receipts import was_just_refused
from bot.providers.messages import Address, Outgoing
from bot.providers.render import render, render_typed
from bot.runtime import Runtime
from dialogues.engine.messages import Message
from dialogues.engine.turn import LATE_CORRECTIONS
from study.roster.codes import web_link
from study.roster.lookup import people_at
from study.rounds.case import Visit
from study.rounds.events import Invitation, InvitationKind
from study.rounds.round_plan import RoundPlan
from study.rounds.timing import WHATSAPP_WINDOW

log = logging.getLogger(__name__)

# How long a shared phone is reserved for the person last invited.
SHARED_PHONE_TURN = timedelta(hours=3)
# How long the bot keeps out of a chat with staff, after its last message.
STAFF_TURN = timedelta(hours=3)
SOON, LATER = timedelta(minutes=15), timedelta(hours=1)
_NEVER = datetime.min.replace(tzinfo=UTC)
_WINDOW_MARGIN = timedelta(minutes=15)

Obstacle = Literal["no_address", "needs_template", "daily_cap", "busy"]


@dataclass(frozen=True)
class Wait:
    until: datetime
    is_unreachable: bool = False


@dataclass(frozen=True)
class _Draft:
    address: Address
    kind: InvitationKind
    message: Message
    template: str | None = None
    who: str | None = None
    # The provider to use, unless the message goes on with an exchange.
    provider: str | None = None
    is_requested: bool = False


class Inviter:
    """Writes to one person about one visit. `notes` are the study's, which hold the templates' approvals."""

    def __init__(
        self, bot: Runtime, live: LiveCase, round_plan: RoundPlan, visit: Visit, notes: Mapping[str, str]
    ) -> None:
        self._bot = bot
        self._live = live
        self._person = live.case.person
        self._round_plan = round_plan
        self._study = round_plan.study
        self._now = round_plan.now
        self._visit = visit
        self._notes = notes

    async def send_due(self) -> Invitation | Wait:
        """Queues the message of the round's next step."""
        assert self._round_plan.step
        if nudges := self._round_plan.step.nudges:
            draft: _Draft | Obstacle | None = await self._nudge(nudges.address)
        else:
            draft = await self._invitation()
        if draft is None:
            return Wait(self._round_plan.idle_until)
        if isinstance(draft, str):
            is_handed = is_handed_link(self._bot.providers, self._study, self._bot.settings, self._person)
            return Wait(self._now + LATER, is_unreachable=draft != "daily_cap" and not is_handed)
        return await self._queue(draft) or Wait(self._now + SOON)

    async def send_now(self) -> Obstacle | None:
        """Queues the invitation, at any hour. None if it did."""
        if isinstance(draft := await self._invitation(), str):
            return draft
        return None if await self._queue(replace(draft, is_requested=True)) else "busy"

    async def obstacle(self) -> Obstacle | None:
        """What would keep the invitation or reminder from going now. Sends nothing."""
        if isinstance(draft := await self._invitation(), str):
            return draft
        conversation = self._conversation_at(draft.address)
        return "busy" if _is_taken(conversation, self._now) or self._is_busy(conversation, self._now) else None

    async def _invitation(self) -> _Draft | Obstacle:
        kind: InvitationKind = "reminder" if self._visit.has_heard else "invitation"
        obstacle: Obstacle = "no_address"
        for address in await self._addresses_to_try():
            if needs_link(self._bot.providers, self._study, self._person, address):
                draft = await self._with_link(address, kind, self._live.case.language)
            elif (draft := await self._asking_for_reply(address, kind)) is None:
                obstacle = "needs_template"
            if draft:
                # Over the cap, a reply to the invitation would be refused.
                return draft if await self._bot.limits.would_begin(address, self._now) else "daily_cap"
        return obstacle

    async def _nudge(self, left_at: str | None) -> _Draft | None:
        conversation = self._live.conversations.get(left_at or "")
        if conversation is None or not conversation.is_live:
            return None
        assert conversation.state
        address = conversation.address
        if address.channel == "web":
            for each in await self._addresses_to_try():
                if draft := await self._with_link(each, "nudge", conversation.state.language):
                    return draft
            return None
        provider = self._bot.providers.for_address(address, conversation.provider)
        if provider is None or not provider.carries_replies(address):
            # The bot cannot write first there, as with the API, or would get no answer. The next reminder has the link.
            return None
        message = notices.nudge(self._bot.context, conversation, self._study.name, await self._who(address))
        return _Draft(address, "nudge", message)

    async def _asking_for_reply(self, address: Address, kind: InvitationKind) -> _Draft | None:
        """None if WhatsApp needs a template, and none can be used."""
        context, name, language = self._bot.context, self._study.name, self._live.case.language
        who, provider = await self._who(address), self._bot.providers.for_invitation(address, self._study)
        assert provider
        message = notices.invitation(notices.voices(context, address.channel, [language]), name, kind, who)
        if not self._needs_template(address):
            return _Draft(address, kind, message, provider=provider.name)
        template = template_for(context, name, "shared" if who else kind, language or context.options.languages[0])
        approval = provider.templates and approval_of(provider.templates, template, self._notes)
        if not approval or approval.status != "approved":
            return None
        is_refused = await was_just_refused(self._bot.store, approval.sid, self._now)
        return None if is_refused else _Draft(address, kind, message, approval.sid, who, provider.name)

    async def _with_link(self, address: Address, kind: InvitationKind, language: str | None) -> _Draft | None:
        """None if the link would open on no phone, or if WhatsApp would need a template, which carries no link."""
        provider = self._bot.providers.for_invitation(address, self._study)
        assert provider
        base_url, can_reply = url_for_phones(self._bot.settings), provider.carries_replies(address)
        if not (base_url or can_reply):
            advice = "Set DIETCHAT_PUBLIC_URL to an address that phones can open."
            log.warning("Nobody is invited through %s where it carries no replies. %s", provider.name, advice)
        if not base_url or self._needs_template(address):
            return None
        speakers = notices.voices(self._bot.context, address.channel, [language])
        link, who = web_link(base_url, self._person.join_code), await self._who(address)
        message = notices.link_invitation(speakers, self._study.name, kind, link, who, can_reply=can_reply)
        return _Draft(address, kind, message, provider=provider.name)

    async def _queue(self, draft: _Draft) -> Invitation | None:
        """Queues the draft, unless the address has written since it was planned or another worker has sent it."""
        address, contact_id, seen = draft.address, self._visit.contact.id, self._conversation_at(draft.address)
        number = max((attempt.number for attempt in self._visit.attempts), default=0) + 1
        sent: Invitation | None = None

        async def decide(conversation: Conversation, now: datetime) -> Change | None:
            nonlocal sent
            is_same = (conversation.heard_at, conversation.admission) == (seen.heard_at, seen.admission)
            is_free = draft.kind == "nudge" or not self._is_busy(conversation, now)
            if _is_taken(conversation, now) or not (is_same and is_free):
                return None
            sent = Invitation(contact_id=contact_id, number=number, kind=draft.kind, channel=address.channel, at=now)
            conversation.admission = conversation.admission or AdmissionState()
            conversation.admission.note(sent)
            conversation.admission.language = self._live.case.language
            conversation.provider = draft.provider or conversation.provider
            base_url = self._bot.settings.public_url or conversation.base_url
            return Change((sent,), _outgoing(draft, sent, self._person.id, base_url))

        return sent if await self._bot.conversations.change(str(address), decide, address) else None

    async def _addresses_to_try(self) -> list[Address]:
        """Best first: the person's channel, then SMS, then any they have written from. After a failure, SMS leads."""
        live, own = self._live, channels_for(self._study, self._person.channel)
        failed = {attempt.channel for attempt in self._visit.invitations if attempt.failure}
        stopped = {address for address, conversation in live.conversations.items() if conversation.stopped}
        heard = {address: each.heard_at for address, each in live.conversations.items() if each.heard_at}
        best: dict[str, Address] = {}
        # The sort is stable, and the form of the number that the person writes from outranks the roster's.
        for written in sorted(live.addresses, key=lambda address: heard.get(address, _NEVER), reverse=True):
            address = Address.parse(written)
            is_wanted = written not in stopped and (address.channel in own or written in heard)
            if is_wanted and self._bot.providers.for_invitation(address, self._study):
                best.setdefault(address.channel, address)

        def rank(channel: str) -> tuple[bool, int]:
            return channel in failed and channel != "sms", [*own, channel].index(channel)

        ranked = [best[channel] for channel in sorted(best, key=rank)]
        return [address for address in ranked if await self._bot.limits.countries.include(address)]

    async def _who(self, address: Address) -> str | None:
        people = await self._bot.records.run(people_at, str(address))
        return " ".join(notices.name_among(self._person, people).split()) if len(people) > 1 else None

    def _conversation_at(self, address: Address) -> Conversation:
        return self._live.conversations.get(str(address)) or Conversation(address=address)

    def _needs_template(self, address: Address) -> bool:
        if address.channel != "whatsapp":
            return False
        heard_at = self._conversation_at(address).heard_at
        return not (heard_at and self._now < heard_at + WHATSAPP_WINDOW - _WINDOW_MARGIN)

    def _is_busy(self, conversation: Conversation, now: datetime) -> bool:
        """Whether the phone or the person is in another exchange, with which a reply could be confused."""
        live, state, admission = self._live, conversation.state, conversation.admission
        if any(each.is_live for each in (conversation, *live.conversations.values())):
            return True
        phoned = (i for v in live.case.visits for i in v.interviews if i.is_open and i.address not in live.addresses)
        if any(now < interview.updated_at + SHARED_PHONE_TURN for interview in phoned):
            return True
        if state and state.status != "expired" and now <= state.updated_at + LATE_CORRECTIONS:
            return True
        last = admission.invitations[-1] if admission and admission.awaits_reply else None
        return last is not None and last.contact_id != self._visit.contact.id and now < last.at + SHARED_PHONE_TURN


def _is_taken(conversation: Conversation, now: datetime) -> bool:
    """Whether the address has opted out, is an enumerator's, or is in a chat with staff."""
    chat = conversation.open_staff_chat
    return bool(conversation.stopped or conversation.enumerator or (chat and now < chat.at + STAFF_TURN))


def _outgoing(draft: _Draft, sent: Invitation, respondent_id: str, base_url: str | None) -> tuple[Outgoing, ...]:
    channel = draft.address.channel
    return tuple(
        Outgoing(
            id=f"{sent.id}-{number}" if number else sent.id,
            address=draft.address,
            interview_id=sent.contact_id,
            queued_at=sent.at,
            content=part,
            typed=render_typed(channel, draft.message) if channel == "whatsapp" and part.buttons else (),
            base_url=base_url,
            template=draft.template,
            variables=json.dumps({WHO: draft.who}) if draft.who else None,
            respondent_id=respondent_id,
            is_requested=draft.is_requested,
        )
        for number, part in enumerate(render(channel, draft.message))
    )
