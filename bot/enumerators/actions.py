"""What an enumerator can do. Each action returns the next screen, or None if the interview itself has replied."""

import logging
import uuid

from bot.conversation.arrival import Arrival
from bot.enumerators.caseload import Caseload
from bot.enumerators.interviews import EnumeratorTurn
from bot.enumerators.screens import PAGE, Screens
from bot.errors import OverLimit
from bot.runtime import Runtime
from dialogues.engine.messages import Input, Message, Text
from dialogues.engine.state import State
from dialogues.instruments import instrument_of
from study.enumerators.calls import Call, Outcome
from study.enumerators.due import Due
from study.rounds.events import ParticipationEvent

log = logging.getLogger(__name__)

# It opens an interview, or shows a parked one's question again, and answers nothing.
OPEN = Text("/start")


class Actions:
    def __init__(self, bot: Runtime, arrival: Arrival, turn: EnumeratorTurn) -> None:
        self._bot = bot
        self._arrival = arrival
        self._session = turn.session
        self._turn = turn
        self.caseload = Caseload(bot, arrival.conversation, turn.session, arrival.now)

    @property
    def screens(self) -> Screens:
        return Screens(self._bot.context, self._session.language, self._arrival.conversation.address.channel)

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
            self._turn.notes.append(self.screens.line(due))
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
        """Records a failed call. An interview that was cut off stays parked, unless it has no answers."""
        state = self._arrival.conversation.interviews.get(due.parked or "")
        if state and not instrument_of(state).has_begun(state):
            self._turn.close(state)
        self._record(due, "not_reached")
        self.note("noted_not_reached", id=due.person.id)
        return await self.show_list()

    async def ask_if_refused(self, due: Due) -> Message:
        self._session.view, self._session.chosen = "confirm", due.person.id
        return self.screens.confirmation(due)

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

    def _record(self, due: Due, outcome: Outcome) -> None:
        call = Call(
            id=uuid.uuid4().hex,
            respondent_id=due.person.id,
            contact_id=due.enrolment.contact_id,
            enumerator_id=self._session.enumerator_id,
            outcome=outcome,
            at=self._arrival.now,
        )
        self._session.remember(call)
        self._turn.events.append(call)


def respondent_in(state: State) -> str:
    assert state.enrolment
    return state.enrolment.respondent_id
