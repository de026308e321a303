"""What becomes of an incoming message. It passes through `STAGES` in order, and then there is one commit.

A stage returns None to pass the message on, or the Change that deals with it. It raises OverLimit or Ignored if
nothing is to be stored. If another worker commits first the stages run again, so their SQL must be safe to repeat.
"""

import logging
import uuid
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from bot import metrics
from bot.conversation import opt_outs
from bot.conversation.arrival import Arrival
from bot.conversation.model import Change, Conversation
from bot.enumerators.interviews import EnumeratorTurn
from bot.enumerators.stages import join_as_enumerator, may_be_joining, serve_enumerator
from bot.erasure.erased_addresses import is_erased, note_addresses, welcome_back
from bot.erasure.requests import answer_erasure_request
from bot.errors import OverLimit
from bot.inbound.admission import admit_member, is_admitted, may_reply_to_stranger, must_identify
from bot.inbound.relay import Relay
from bot.inbound.timing import missed_tap, mistiming_of
from bot.inbound.whatsapp_users import identify
from bot.providers.messages import Address, Incoming
from bot.runtime import Runtime
from bot.support.requests import answer_support_request
from dialogues.engine.messages import OptOut, Text
from dialogues.engine.turn import begin, needs_new_interview
from dialogues.reading.commands import command_in
from study.privacy.marks import Erasure, mark, read_erasures
from study.roster.people import Respondent

log = logging.getLogger(__name__)


class Ignored(Exception):
    pass


async def recover_lost_state(bot: Runtime, arrival: Arrival) -> None:
    """Restores from SQL an opt-out or erasure that the store has lost. Only an address's first message checks."""
    conversation, address = arrival.conversation, arrival.conversation.address
    if conversation.seen or conversation.stopped or conversation.state:
        return
    erasures, last_lines = await bot.records.run_together(_read_past, address) or ([], {})
    for erasure in erasures:
        if mark("address", str(address)) in erasure.marks:
            await note_addresses(bot.store, erasure)
    stopped_at = opt_outs.where_stopped(bot.context, address, last_lines)
    # If SQL fails now the opt-out holds, since writing to someone who has opted out is the worse mistake.
    if stopped_at and not await bot.records.run_if_reachable(opt_outs.has_opted_back_in, address):
        # A stored conversation overrules SQL, which learns of a START a moment late.
        there = await bot.conversations.load(stopped_at)
        conversation.stopped_elsewhere = there is None or there.stopped


def _read_past(connection: Connection, *addresses: Address) -> tuple[list[Erasure], opt_outs.LastLines]:
    erasures = read_erasures(connection, [mark("address", str(address)) for address in addresses])
    return erasures, opt_outs.read_last_lines(connection, addresses)


async def drop_duplicate(bot: Runtime, arrival: Arrival) -> None:
    if not arrival.conversation.first_sight(arrival.incoming.id):
        raise Ignored


async def drop_if_erased(bot: Runtime, arrival: Arrival) -> None:
    if await is_erased(bot, arrival):
        # This is never committed, but tells a relaying system that the person has opted out.
        arrival.conversation.stopped_elsewhere = True
        raise Ignored


async def end_expired_interview(bot: Runtime, arrival: Arrival) -> None:
    """Ends an overdue interview before its timer fires, as a new interview would replace it and lose the timer."""
    conversation, state = arrival.conversation, arrival.conversation.state
    if not conversation.enumerator and state and state.expires_at and state.expires_at <= arrival.now:
        arrival.expiry = bot.stepper.expire(conversation, state, arrival.now)


async def count_and_time(bot: Runtime, arrival: Arrival) -> None:
    conversation, incoming, now = arrival.conversation, arrival.incoming, arrival.now
    arrival.limit = bot.limits.count_message(conversation, now)
    arrival.mistiming = await mistiming_of(incoming, conversation, bot.limits, now)
    conversation.hear(incoming, now)


async def choose_interview(bot: Runtime, arrival: Arrival) -> None:
    """Picks the current interview, or begins a new one that admission may still replace or refuse."""
    conversation, state, address = arrival.conversation, arrival.conversation.state, arrival.conversation.address
    if conversation.enumerator or (state and not needs_new_interview(bot.context, state, arrival.said, arrival.now)):
        arrival.interview = state or arrival.interview
        arrival.needs_admission = may_be_joining(arrival) or must_identify(arrival)
        arrival.said = missed_tap(arrival.incoming, conversation) or arrival.said
        return
    place = bot.config.place_of(Respondent("", "", phone=address.id, country=address.country))
    arrival.needs_admission = True
    arrival.interview = begin(
        uuid.uuid4().hex,
        channel=address.channel,
        country=place.country,
        timezone=place.timezone,
        now=arrival.now,
        language=conversation.admission.language if conversation.admission else None,
        previous=state,
        instrument=bot.context.options.instrument,
    )


async def take_opt_out(bot: Runtime, arrival: Arrival) -> Change | None:
    """Runs before the limits, so that no limit blocks an opt-out. A limit only suppresses the confirmation."""
    conversation, now = arrival.conversation, arrival.now
    if not arrival.is_stop or conversation.stopped_here:
        return None
    said = OptOut() if arrival.limit or conversation.stopped else arrival.said
    if conversation.enumerator:
        # The opt-out is the enumerator's own, so the respondent's interview is parked and not stopped.
        turn = EnumeratorTurn(bot.stepper, conversation, conversation.enumerator, now)
        turn.step(opt_outs.blank_interview(conversation, now), said)
        return turn.change()
    may_confirm = await bot.limits.may_answer(conversation)
    return bot.stepper.step(conversation, arrival.interview, said if may_confirm else OptOut(), now)


async def ignore_while_opted_out(bot: Runtime, arrival: Arrival) -> Change | None:
    is_start = arrival.command == "start" and arrival.mistiming != "late"
    return Change() if arrival.conversation.stopped and not is_start else None


async def apply_limits(bot: Runtime, arrival: Arrival) -> Change | None:
    """An answer that comes too fast waits for the next minute. Anything else that is over a limit is refused."""
    conversation = arrival.conversation
    is_answer = conversation.is_live and not (conversation.enumerator or arrival.needs_admission or arrival.mistiming)
    if is_answer and (arrival.limit or conversation.held):
        if conversation.hold(arrival.said, arrival.now):
            return Change()
        raise OverLimit("sender_messages_per_minute")
    if arrival.limit:
        raise OverLimit(arrival.limit)
    return None


async def set_aside_mistimed(bot: Runtime, arrival: Arrival) -> Change | None:
    conversation, why = arrival.conversation, arrival.mistiming
    if why == "late" and conversation.admission and arrival.needs_admission and not arrival.under_way:
        # The last interview here may be another person's, so the message is not put in its transcript.
        return Change()
    if why and not conversation.stopped and (why == "late" or not arrival.needs_admission):
        return bot.stepper.set_aside(conversation, arrival.said, why, arrival.now)
    return None


async def admit(bot: Runtime, arrival: Arrival) -> Change | None:
    """Lets an enumerator join, checks the roster if there is one, and counts a new interview against the limits."""
    conversation = arrival.conversation
    # A STOP is taken from anyone, so the START after it must not open a way past the limits.
    was_never_admitted = conversation.stopped and not arrival.interview.consent
    if was_never_admitted and not await bot.limits.may_answer(conversation):
        raise OverLimit("allowed_countries")
    for check in (join_as_enumerator, admit_member) if arrival.needs_admission else ():
        if change := await check(bot, arrival):
            opt_outs.opt_in(conversation)
            return change
    if was_never_admitted or arrival.interview.id not in conversation.interviews:
        await bot.limits.begin(conversation.address, arrival.now)
    conversation.stopped_elsewhere = False
    return None


async def step_interview(bot: Runtime, arrival: Arrival) -> Change:
    return bot.stepper.step(arrival.conversation, arrival.interview, arrival.said, arrival.now)


STAGES: tuple[Callable[[Runtime, Arrival], Awaitable[Change | None]], ...] = (
    recover_lost_state,
    drop_duplicate,
    drop_if_erased,
    end_expired_interview,
    count_and_time,
    welcome_back,
    answer_erasure_request,
    choose_interview,
    take_opt_out,
    ignore_while_opted_out,
    answer_support_request,
    apply_limits,
    serve_enumerator,
    set_aside_mistimed,
    admit,
    step_interview,
)


async def receive(bot: Runtime, incoming: Incoming, relay: Relay | None = None) -> None:
    """Returns once the message is safely stored. Raises OverLimit if a limit refuses it."""
    incoming = await identify(bot, incoming)
    address, channel, decide = incoming.address, incoming.address.channel, partial(_decide, bot, incoming)
    try:
        with metrics.TURN_SECONDS.time():
            is_new = await bot.conversations.change(str(address), partial(relay, decide) if relay else decide, address)
    except OverLimit as limit:
        metrics.RECEIVED.labels(channel, str(limit)).inc()
        log.warning("A message was refused. %s", bot.limits.advice(limit, address), extra={"channel": channel})
        raise
    if is_new or not incoming.missed_at:
        metrics.RECEIVED.labels(channel, "stored" if is_new else "duplicate").inc()
    if is_new and incoming.missed_at:
        metrics.CAUGHT_UP.labels(channel).inc()


async def _decide(bot: Runtime, incoming: Incoming, conversation: Conversation, now: datetime) -> Change | None:
    said, state = incoming.input, conversation.state or opt_outs.blank_interview(conversation, now)
    command = command_in(bot.context, state, said.text) if isinstance(said, Text) else None
    arrival, was_admitted = Arrival(incoming, conversation, now, said, command, state), is_admitted(conversation)
    try:
        for stage in STAGES:
            if change := await stage(bot, arrival):
                break
    except Ignored:
        return None
    assert change
    is_stranger = change.outgoing and not (was_admitted or is_admitted(conversation))
    is_muted = is_stranger and not await may_reply_to_stranger(bot, conversation.address, now)
    outgoing = () if is_muted else change.outgoing
    return Change(arrival.expiry.events + change.events, outgoing, change.entered or arrival.expiry.entered)
