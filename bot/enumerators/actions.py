"""What an enumerator can do. Each action returns the next screen, or None if the interview itself has replied."""

import logging
import uuid
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from typing import Any

from bot.conversation.arrival import Arrival
from bot.conversation.parts import View
from bot.enumerators.appointments import NoAppointment, Reason, read_appointment
from bot.enumerators.caseload import Caseload
from bot.enumerators.interviews import EnumeratorTurn
from bot.enumerators.screens import PAGE, Screens
from bot.errors import OverLimit
from bot.runtime import Runtime
from dialogues.engine.messages import Input, Message, Text
from dialogues.engine.state import State
from dialogues.instruments import instrument_of
from study.enumerators.calls import Call, Outcome, is_new_call
from study.enumerators.due import Due
from study.names import city_of
from study.rounds.events import ParticipationEvent
from study.rounds.round_plan import RoundPlan

log = logging.getLogger(__name__)

# It opens an interview, or shows a parked one's question again, and answers nothing.
OPEN = Text("/start")
# Three notes and a card fit one WhatsApp message with buttons.
LONGEST_NOTE = 200


class Actions:
    def __init__(self, bot: Runtime, arrival: Arrival, turn: EnumeratorTurn) -> None:
        self._bot = bot
        self._arrival = arrival
        self._session = turn.session
        self._turn = turn
        self.caseload = Caseload(bot, arrival.conversation, turn.session, arrival.now)

    @property
    def screens(self) -> Screens:
        arrival = self._arrival
        return Screens(self._bot.config, self._session.language, arrival.conversation.address.channel, arrival.now)

    def note(self, key: str, **values: object) -> None:
        self._turn.notes.append(self.screens.say(key, **values))

    async def show_list(self, page: int = 0) -> Message:
        """The page after the last is the first."""
        session, people = self._session, await self.caseload.everyone()
        listed = {due.parked for due in people}
        for state in self._turn.live:
            if state.id not in listed:
                self.withdraw(state)
        due_now = [due for due in people if not due.is_resting(self._arrival.now)]
        size = PAGE[self.screens.channel]
        session.view, session.chosen, session.page = "list", None, page if page * size < len(due_now) else 0
        shown = due_now[session.page * size :][:size]
        session.shown = [due.person.id for due in shown]
        return self.screens.listing(shown, session.page * size, len(due_now), len(people) - len(due_now))

    async def choose(self, due: Due) -> Message | None:
        """Shows the respondent's card, or resumes a parked interview. A wrong id or a missed call records nothing."""
        if due.parked:
            self._turn.notes.append(self.screens.about(due))
            return await self.answer(self._arrival.conversation.interviews[due.parked], OPEN)
        self._session.view, self._session.chosen = "card", due.person.id
        oldest = self._turn.oldest_if_full
        return self.screens.card(due, respondent_in(oldest) if oldest else None)

    async def begin(self, due: Due) -> Message | None:
        if due.parked:
            return await self.choose(due)
        try:
            await self._bot.limits.begin(self._arrival.conversation.address, self._arrival.now)
        except OverLimit as limit:
            log.warning("An enumerator could not begin an interview. See DIETCHAT_%s.", str(limit).upper())
            self.note("over_limit")
            return await self.choose(due)
        if oldest := self._turn.oldest_if_full:
            self._turn.close(oldest)
        round_plan = due.round_plan
        instrument = (
            round_plan.study.instrument_in(round_plan.round) if round_plan else self._bot.context.options.instrument
        )
        state = await self._bot.cases.new_interview(self._arrival, due.call_case.case, due.enrolment, instrument)
        self._record(due, "answered")
        return await self.answer(state, OPEN)

    async def answer(self, state: State, said: Input) -> Message | None:
        self._session.view, self._session.chosen = "interview", respondent_in(state)
        return None if self._turn.step(state, said).is_live else await self.show_list()

    async def not_reached(self, due: Due) -> Message:
        self._close_if_empty(due)
        self._record(due, "not_reached")
        self.note("noted_not_reached", id=due.person.id)
        return await self.show_list()

    def ask(self, view: View, due: Due) -> Message:
        self._session.view, self._session.chosen = view, due.person.id
        return self.screens.question(view, due)

    async def wrong_number(self, due: Due, *, is_confirmed: bool) -> Message | None:
        if due.person.phone is None:
            self.note("has_no_number", id=due.person.id)
            return await self.choose(due)
        if not is_confirmed:
            return self.ask("confirm_wrong_number", due)
        if due.parked:
            self._turn.close(self._arrival.conversation.interviews[due.parked])
        self._record(due, "wrong_number", phone=due.person.phone)
        self.note("noted_wrong_number", id=due.person.id)
        return await self.show_list()

    async def appointment(self, due: Due, text: str) -> Message:
        """Asks for the time if the text is empty or is refused."""
        if not text:
            return self.ask("ask_appointment", due)
        screens, round_plan = self.screens, self.caseload.round_plan_of(due)
        zone, wordings = screens.zone_of(due), [self._bot.context.wording(each) for each in (screens.language, "en")]
        try:
            at = read_appointment(text, wordings, screens.now.astimezone(zone), partial(_fault_in, round_plan))
        except NoAppointment as refusal:
            times = dict(zip(("time", "other"), map(screens.time, refusal.times), strict=False))
            last = round_plan and screens.time(datetime.combine(round_plan.round.closes, time()), clock="")
            self.note(f"not_saved.{refusal.reason}", last=last, **times)
            return self.ask("ask_appointment", due)
        self._close_if_empty(due)
        self._record(due, "appointment", agreed_at=at)
        self.note("noted_appointment", id=due.person.id, time=screens.time(at), city=city_of(zone.key))
        return await self.show_list()

    async def take_note(self, due: Due, text: str) -> Message | None:
        """Asks for the note if the text is empty or too long. Afterwards the card or the interview goes on."""
        if len(text := " ".join(text.split())) > LONGEST_NOTE:
            self.note("long_note", most=LONGEST_NOTE)
        if not 0 < len(text) <= LONGEST_NOTE:
            return self.ask("ask_note", due)
        call = self._record(due, "note", note=text)
        self.note("noted_note", id=due.person.id)
        return await self.choose(replace(due, call_case=due.call_case.including((), [call])))

    async def refuse(self, due: Due) -> Message:
        if due.parked:
            self._turn.close(self._arrival.conversation.interviews[due.parked])
        self._record(due, "refused")
        self._turn.events.append(ParticipationEvent(kind="refusal", at=self._arrival.now, respondent_id=due.person.id))
        self.note("noted_refused", id=due.person.id)
        return await self.show_list()

    def withdraw(self, state: State) -> None:
        self._turn.close(state)
        self.note("withdrawn", id=respondent_in(state))

    def _close_if_empty(self, due: Due) -> None:
        """An interview that was cut off stays parked, unless it has no answers."""
        state = self._arrival.conversation.interviews.get(due.parked or "")
        if state and not instrument_of(state).has_begun(state):
            self._turn.close(state)

    def _record(self, due: Due, outcome: Outcome, **details: Any) -> Call:
        call = Call(
            id=uuid.uuid4().hex,
            respondent_id=due.person.id,
            contact_id=due.enrolment.contact_id,
            enumerator_id=self._session.enumerator_id,
            outcome=outcome,
            at=self._arrival.now,
            **details,
        )
        call.is_counted = is_new_call(call, self._session.calls)
        self._session.remember(call)
        self._turn.events.append(call)
        return call


def _fault_in(round_plan: RoundPlan | None, at: datetime) -> Reason | None:
    """Why the respondent would not be on the list at that time."""
    if round_plan is None:
        return None
    if at >= round_plan.ends_at:
        return "outside"
    day = round_plan.hours.today(at)
    return None if round_plan.takes(day) and day not in round_plan.study.sending.blackout else "wrong_day"


def respondent_in(state: State) -> str:
    assert state.enrolment
    return state.enrolment.respondent_id
