"""What becomes of a message or a timer: mostly one step of the interview."""

import logging
import uuid
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from pydantic import ValidationError

from bot import metrics
from bot.config.places import Place
from bot.conversation.arrival import Arrival, Entry, Reception
from bot.conversation.model import Conversation
from bot.conversation.opt_outs import LostOptOuts
from bot.conversation.repository import Change, Conversations
from bot.conversation.stepper import Stepper
from bot.enumerators.stages import Desk
from bot.erasure.requests import Asking
from bot.inbound.relay import Relay
from bot.inbound.strangers import StrangerReplies
from bot.inbound.timing import missed_tap, why_no_answer
from bot.outbound.limits import Limits, OverLimit
from bot.providers.messages import Address, Incoming
from bot.store.base import Store
from dialogues.engine.context import Context
from dialogues.engine.messages import OptOut, Text, Timeout
from dialogues.engine.state import State
from dialogues.engine.turn import begin, needs_new_interview
from dialogues.reading.commands import command_in

log = logging.getLogger(__name__)

TIMER_RETRY_SECONDS = 30


class Turns:
    def __init__(
        self,
        context: Context,
        store: Store,
        ledger: Conversations,
        stepper: Stepper,
        limits: Limits,
        place_at: Callable[[Address], Place],
        clock: Callable[[], datetime],
        desk: Desk,
        privacy: Asking,
        receptions: Sequence[Reception],
        strangers: StrangerReplies,
        lost_opt_outs: LostOptOuts,
    ) -> None:
        self._context = context
        self._store = store
        self._ledger = ledger
        self._stepper = stepper
        self._limits = limits
        self._place_at = place_at
        self._clock = clock
        self._desk = desk
        self._privacy = privacy
        self._receptions = (desk, *receptions)
        self._strangers = strangers
        self._lost_opt_outs = lost_opt_outs

    def use(self, context: Context) -> None:
        """From the next turn on."""
        self._context = context
        self._stepper.use(context)

    async def receive(self, incoming: Incoming, relay: Relay | None = None) -> bool:
        """Returns once the message is safely stored, or with False if a limit refuses it."""
        address, channel = incoming.address, incoming.address.channel
        decide = partial(self._strangers.ration, partial(self._answer, incoming))
        try:
            with metrics.TURN_SECONDS.time():
                is_new = await self._ledger.change(str(address), partial(relay, decide) if relay else decide, address)
        except OverLimit as limit:
            metrics.RECEIVED.labels(channel, str(limit)).inc()
            log.warning("A message was refused. %s", self._limits.advice(limit, address), extra={"channel": channel})
            return False
        if is_new or not incoming.missed_at:
            metrics.RECEIVED.labels(channel, "stored" if is_new else "duplicate").inc()
        if is_new and incoming.missed_at:
            metrics.CAUGHT_UP.labels(channel).inc()
        return True

    async def fire_timers(self) -> bool:
        """True if any was due, and so more may be."""
        now = self._clock().timestamp()
        due = await self._store.claim_timers(now, now + TIMER_RETRY_SECONDS)
        for address in due:
            try:
                await self._ledger.change(address, self._wake)
            except ValidationError:
                log.error("A timer waits, as its conversation cannot be read. Is a newer dietchat running too?")
        return bool(due)

    async def _wake(self, conversation: Conversation, now: datetime) -> Change | None:
        if conversation.desk and (change := self._desk.wake(conversation, now)):
            return change
        state, wake_at = conversation.state, conversation.wake_at
        if state is None or wake_at is None or wake_at > now.timestamp():
            return None
        if conversation.held and wake_at == conversation.held_until:
            return self._stepper.step(conversation, state, conversation.held.pop(0), now)
        if state.expires_at and state.expires_at <= now:
            return self._stepper.step(conversation, state, Timeout(), now)
        return Change(outgoing=conversation.send_again(now))

    async def _answer(self, incoming: Incoming, conversation: Conversation, now: datetime) -> Change | None:
        await self._lost_opt_outs.restore(conversation)
        if not conversation.first_sight(incoming.id) or await self._privacy.silence.bars(conversation, incoming, now):
            return None
        state = conversation.state
        if conversation.desk or not (state and state.expires_at and state.expires_at <= now):
            return await self._take(incoming, conversation, now)
        # She is ahead of its timer, which would be lost with it if her message began another interview.
        ending = self._stepper.step(conversation, state, Timeout(), now)
        change = await self._take(incoming, conversation, now)
        return Change(ending.events + change.events, change.outgoing, change.entered or ending.entered)

    async def _take(self, incoming: Incoming, conversation: Conversation, now: datetime) -> Change:
        said, state = incoming.input, conversation.state
        limit = self._limits.passed_by(conversation, now)
        unusable = await why_no_answer(incoming, conversation, self._limits, now)
        conversation.hear(incoming, now)
        if conversation.desk:
            said = missed_tap(incoming, conversation) or said
            return await self._desk.answer(conversation, said, limit, unusable, now)
        if change := await self._privacy.answer(conversation, incoming, limit, now):
            return change
        is_arrival = any(reception.wants(conversation, said, now) for reception in self._receptions)
        if state is None or needs_new_interview(self._context, state, said, now):
            state, is_arrival = self._begin(conversation, now), True
        elif not (is_arrival or limit or unusable or conversation.held or conversation.stopped):
            return self._stepper.step(conversation, state, missed_tap(incoming, conversation) or said, now)

        command = command_in(self._context, conversation.state or state, said.text) if isinstance(said, Text) else None
        # No limit may stand between her and opting out.
        if (command == "stop" or isinstance(said, OptOut)) and not conversation.stopped_here:
            quietly = limit or conversation.stopped or not await self._limits.may_answer(conversation)
            return self._stepper.step(conversation, state, OptOut() if quietly else said, now)
        if conversation.stopped and (command != "start" or unusable == "late"):
            # What she writes after opting out is not kept.
            return Change()
        under_way = state if state is conversation.state and (state.is_live or conversation.stopped_here) else None
        arrival = Arrival(conversation, said, command, now, under_way)
        if change := self._hold_back(arrival, limit, unusable, is_arrival):
            return change
        return await self._admit(arrival, state, self._receptions if is_arrival else ())

    def _hold_back(self, arrival: Arrival, limit: str | None, why: str | None, is_arrival: bool) -> Change | None:
        conversation, said, now = arrival.conversation, arrival.said, arrival.now
        if (limit or conversation.held) and conversation.is_live and not is_arrival and not why:
            if conversation.hold(said, now):
                return Change()
            raise OverLimit("sender_messages_per_minute")
        if limit:
            raise OverLimit(limit)
        if why == "late" and conversation.doorstep and is_arrival and not arrival.under_way:
            # The last interview here may be another person's.
            return Change()
        if why and not conversation.stopped and (why == "late" or not is_arrival):
            return self._stepper.set_aside(conversation, said, why, now)
        return None

    async def _admit(self, arrival: Arrival, state: State, receptions: Sequence[Reception]) -> Change:
        """The first reception that has a view decides. If none has, anyone is interviewed."""
        conversation, entry = arrival.conversation, Entry(state, arrival.said)
        # A STOP is taken from anyone, so the START after it must not open a way past the limits.
        was_never_admitted = conversation.stopped and not state.consent
        if was_never_admitted and not await self._limits.may_answer(conversation):
            raise OverLimit("allowed_countries")
        for reception in receptions:
            if isinstance(outcome := await reception.admit(arrival), Change):
                conversation.opt_in()
                return outcome
            if outcome:
                entry = outcome
                break
        if was_never_admitted or entry.state.id not in conversation.interviews:
            await self._limits.begin(conversation.address, arrival.now)
        conversation.stopped_elsewhere = False
        return self._stepper.step(conversation, entry.state, entry.said, arrival.now)

    def _begin(self, conversation: Conversation, now: datetime) -> State:
        address, doorstep = conversation.address, conversation.doorstep
        place = self._place_at(address)
        return begin(
            uuid.uuid4().hex,
            channel=address.channel,
            country=place.country,
            timezone=place.timezone,
            now=now,
            language=doorstep.language if doorstep else None,
            previous=conversation.state,
            instrument=self._context.options.instrument,
        )
