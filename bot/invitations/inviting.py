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
from study.protocol import Study
from study.roster.codes import web_link
from study.roster.lookup import people_at
from study.rounds.case import Visit
from study.rounds.events import Invitation, InvitationKind
from study.rounds.round_plan import RoundPlan, Step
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


async def invite(bot: Runtime, live: LiveCase, round_plan: RoundPlan, notes: Mapping[str, str]) -> Invitation | Wait:
    assert round_plan.step
    now = round_plan.now
    if round_plan.step.nudges:
        draft = await _nudge(bot, live, round_plan, round_plan.step)
        if draft is None:
            return Wait(round_plan.idle_until)
    elif isinstance(checked := await _checked(bot, live, round_plan, round_plan.step.visit, notes), str):
        is_handed = is_handed_link(bot.providers, round_plan.study, bot.settings, live.case.person)
        return Wait(now + LATER, is_unreachable=checked != "daily_cap" and not is_handed)
    else:
        draft = checked
    return await _post(bot, draft, live, round_plan.step.visit) or Wait(now + SOON)


async def invite_now(bot: Runtime, live: LiveCase, round_plan: RoundPlan, notes: Mapping[str, str]) -> Obstacle | None:
    """Queues the next visit's invitation, at any hour. None if it did."""
    visit = round_plan.ahead[0]
    if isinstance(draft := await _checked(bot, live, round_plan, visit, notes), str):
        return draft
    return None if await _post(bot, replace(draft, is_requested=True), live, visit) else "busy"


async def obstacle_to(
    bot: Runtime, live: LiveCase, round_plan: RoundPlan, visit: Visit, notes: Mapping[str, str]
) -> Obstacle | None:
    """What would keep the visit's invitation or reminder from going now. Sends nothing."""
    if isinstance(draft := await _checked(bot, live, round_plan, visit, notes), str):
        return draft
    conversation = live.conversations.get(str(draft.address)) or Conversation(address=draft.address)
    return (
        "busy"
        if _is_taken(conversation, round_plan.now) or _is_busy(conversation, live, visit, round_plan.now)
        else None
    )


async def _checked(
    bot: Runtime, live: LiveCase, round_plan: RoundPlan, visit: Visit, notes: Mapping[str, str]
) -> _Draft | Obstacle:
    if (draft := await _invitation(bot, live, round_plan, visit, notes)) is None:
        tried = await _addresses_to_try(bot, live, visit, round_plan.study)
        replying = (each for each in tried if not needs_link(bot.providers, round_plan.study, live.case.person, each))
        return "needs_template" if any(replying) else "no_address"
    # Over the cap, a reply to the invitation would be refused.
    return draft if await bot.limits.would_begin(draft.address, round_plan.now) else "daily_cap"


async def _nudge(bot: Runtime, live: LiveCase, round_plan: RoundPlan, step: Step) -> _Draft | None:
    conversation = live.conversations.get((step.nudges and step.nudges.address) or "")
    if conversation is None or not conversation.is_live:
        return None
    assert conversation.state
    address, language = conversation.address, conversation.state.language
    if address.channel == "web":
        for each in await _addresses_to_try(bot, live, step.visit, round_plan.study):
            if draft := await _with_link(bot, live, round_plan, each, "nudge", language):
                return draft
        return None
    provider = bot.providers.for_address(address, conversation.provider)
    if provider is None or not provider.carries_replies(address):
        # The bot cannot write first there, as with the API, or would get no answer. The next reminder has the link.
        return None
    message = notices.nudge(bot.context, conversation, round_plan.study.name, await _who(bot, live, address))
    return _Draft(address, "nudge", message)


async def _invitation(
    bot: Runtime, live: LiveCase, round_plan: RoundPlan, visit: Visit, notes: Mapping[str, str]
) -> _Draft | None:
    context, name, language = bot.context, round_plan.study.name, live.case.language
    kind: InvitationKind = "reminder" if visit.has_heard else "invitation"
    for address in await _addresses_to_try(bot, live, visit, round_plan.study):
        if needs_link(bot.providers, round_plan.study, live.case.person, address):
            if draft := await _with_link(bot, live, round_plan, address, kind, language):
                return draft
            continue
        who, provider = await _who(bot, live, address), bot.providers.for_invitation(address, round_plan.study)
        assert provider
        message = notices.invitation(notices.voices(context, address.channel, [language]), name, kind, who)
        if not _needs_template(address, live.conversations.get(str(address)), round_plan.now):
            return _Draft(address, kind, message, provider=provider.name)
        template = template_for(context, name, "shared" if who else kind, language or context.options.languages[0])
        approval = provider.templates and approval_of(provider.templates, template, notes)
        if (
            approval
            and approval.status == "approved"
            and not await was_just_refused(bot.store, approval.sid, round_plan.now)
        ):
            return _Draft(address, kind, message, approval.sid, who, provider.name)
    return None


async def _with_link(
    bot: Runtime, live: LiveCase, round_plan: RoundPlan, address: Address, kind: InvitationKind, language: str | None
) -> _Draft | None:
    """None if the link would open on no phone, or if WhatsApp would need a template, which carries no link."""
    provider, base_url = bot.providers.for_invitation(address, round_plan.study), url_for_phones(bot.settings)
    assert provider
    can_reply = provider.carries_replies(address)
    if not (base_url or can_reply):
        advice = "Set DIETCHAT_PUBLIC_URL to an address that phones can open."
        log.warning("Nobody is invited through %s where it carries no replies. %s", provider.name, advice)
    if not base_url or _needs_template(address, live.conversations.get(str(address)), round_plan.now):
        return None
    speakers, link = (
        notices.voices(bot.context, address.channel, [language]),
        web_link(base_url, live.case.person.join_code),
    )
    who = await _who(bot, live, address)
    message = notices.link_invitation(speakers, round_plan.study.name, kind, link, who, can_reply=can_reply)
    return _Draft(address, kind, message, provider=provider.name)


async def _who(bot: Runtime, live: LiveCase, address: Address) -> str | None:
    people = await bot.records.run(people_at, str(address))
    return " ".join(notices.name_among(live.case.person, people).split()) if len(people) > 1 else None


async def _post(bot: Runtime, draft: _Draft, live: LiveCase, visit: Visit) -> Invitation | None:
    """Queues the draft, unless the address has written since it was planned or another worker has sent it."""
    address, number = draft.address, max((attempt.number for attempt in visit.attempts), default=0) + 1
    seen = live.conversations.get(str(address)) or Conversation(address=address)
    sent: Invitation | None = None

    async def decide(conversation: Conversation, now: datetime) -> Change | None:
        nonlocal sent
        is_same = (conversation.heard_at, conversation.admission) == (seen.heard_at, seen.admission)
        is_free = draft.kind == "nudge" or not _is_busy(conversation, live, visit, now)
        if _is_taken(conversation, now) or not (is_same and is_free):
            return None
        sent = Invitation(contact_id=visit.contact.id, number=number, kind=draft.kind, channel=address.channel, at=now)
        conversation.admission = conversation.admission or AdmissionState()
        conversation.admission.note(sent)
        conversation.admission.language = live.case.language
        conversation.provider = draft.provider or conversation.provider
        base_url = bot.settings.public_url or conversation.base_url
        return Change((sent,), _outgoing(draft, sent, live.case.person.id, base_url))

    return sent if await bot.conversations.change(str(address), decide, address) else None


def _is_taken(conversation: Conversation, now: datetime) -> bool:
    chat = conversation.open_staff_chat
    return bool(conversation.stopped or conversation.enumerator or (chat and now < chat.at + STAFF_TURN))


def _is_busy(conversation: Conversation, live: LiveCase, visit: Visit, now: datetime) -> bool:
    """Whether the phone or the person is in another exchange, with which a reply could be confused."""
    state, admission = conversation.state, conversation.admission
    if any(each.is_live for each in (conversation, *live.conversations.values())):
        return True
    phoned = (i for v in live.case.visits for i in v.interviews if i.is_open and i.address not in live.addresses)
    if any(now < interview.updated_at + SHARED_PHONE_TURN for interview in phoned):
        return True
    if state and state.status != "expired" and now <= state.updated_at + LATE_CORRECTIONS:
        return True
    last = admission.invitations[-1] if admission and admission.awaits_reply else None
    return last is not None and last.contact_id != visit.contact.id and now < last.at + SHARED_PHONE_TURN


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


async def _addresses_to_try(bot: Runtime, live: LiveCase, visit: Visit, study: Study) -> list[Address]:
    """Best first: the person's channel, then SMS, then any they have written from. After a failure, SMS leads."""
    own = channels_for(study, live.case.person.channel)
    failed = {attempt.channel for attempt in visit.invitations if attempt.failure}
    stopped = {address for address, conversation in live.conversations.items() if conversation.stopped}
    heard = {address: each.heard_at for address, each in live.conversations.items() if each.heard_at}
    # The sort is stable, and the form of the number that the person writes from outranks the roster's.
    usable = sorted(live.addresses, key=lambda address: heard.get(address, _NEVER), reverse=True)
    best: dict[str, Address] = {}
    for written in usable:
        address = Address.parse(written)
        is_wanted = written not in stopped and (address.channel in own or written in heard)
        if is_wanted and bot.providers.for_invitation(address, study):
            best.setdefault(address.channel, address)

    def rank(channel: str) -> tuple[bool, int]:
        return channel in failed and channel != "sms", [*own, channel].index(channel)

    ranked = [best[channel] for channel in sorted(best, key=rank)]
    return [address for address in ranked if await bot.limits.countries.include(address)]


def _needs_template(address: Address, conversation: Conversation | None, now: datetime) -> bool:
    heard_at = conversation.heard_at if conversation else None
    return address.channel == "whatsapp" and not (heard_at and now < heard_at + WHATSAPP_WINDOW - _WINDOW_MARGIN)
