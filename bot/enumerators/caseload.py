"""The people whom an enumerator is to call, from SQL and from the newer facts in the enumerator's conversation."""

from datetime import datetime

from sqlalchemy import Connection

from bot.conversation.model import Conversation
from bot.conversation.parts import EnumeratorSession
from bot.runtime import Runtime
from dialogues.engine.state import State
from study.enumerators.assignments import people_of
from study.enumerators.call_case import CallCase, RecentInterview, read_call_cases
from study.enumerators.due import Due, due_of
from study.notes import PAUSED, read_notes
from study.rounds.case import is_outside_ages
from study.rounds.round_plan import RoundPlan
from study.rounds.writing import write_contacts


class Caseload:
    def __init__(self, bot: Runtime, conversation: Conversation, session: EnumeratorSession, now: datetime) -> None:
        self._bot = bot
        self._conversation = conversation
        self._session = session
        self._now = now

    async def everyone(self) -> list[Due]:
        """Appointments that are due come first, and those still ahead last.

        Between them: parked interviews first, call-backs last, and the least often tried first.
        """
        await self._bot.config.reread_study()
        people = await self._bot.records.run(self._read_everyone)
        return sorted(people, key=lambda due: (due.urgency(self._now), *_in_order(due)))

    async def one(self, respondent_id: str) -> Due | None:
        """One respondent, up to date with their own chats. Writes their contact to SQL if it is new."""
        call_case = await self._latest(respondent_id)
        return await self._bot.records.run(self._read_one, call_case) if call_case else None

    def round_plan_of(self, due: Due) -> RoundPlan | None:
        """Also for a parked interview. None outside rounds."""
        plans = self._bot.config.plan(due.call_case.case, self._now).round_plans if self._bot.config.has_rounds else ()
        return next((each for each in plans if each.round.id == due.enrolment.round), None)

    async def allows(self, state: State) -> bool:
        assert state.enrolment
        call_case = await self._latest(state.enrolment.respondent_id)
        return call_case is not None and call_case.allows(state)

    def _read_everyone(self, connection: Connection) -> list[Due]:
        is_paused = PAUSED in read_notes(connection)
        call_cases = map(
            self._with_unsaved, read_call_cases(connection, people_of(connection, self._session.enumerator_id))
        )
        return [due for call_case in call_cases if (due := self._due(call_case, is_paused))]

    def _read_one(self, connection: Connection, call_case: CallCase) -> Due | None:
        due = self._due(call_case, PAUSED in read_notes(connection))
        if due and due.round_plan and (plan := self._bot.config.plan(call_case.case, self._now)).has_new_contacts:
            write_contacts(connection, [], plan.contacts())
        return due

    def _due(self, call_case: CallCase, is_paused: bool) -> Due | None:
        for state in self._conversation.interviews.values():
            if state.is_live and state.enrolment and state.enrolment.respondent_id == call_case.case.person.id:
                return Due(call_case, state.enrolment, parked=state.id) if call_case.allows(state) else None
        has_rounds, options = self._bot.config.has_rounds, self._bot.context.options
        if not has_rounds and is_outside_ages(call_case.case.person, options.instrument, options.ages):
            return None
        plan = self._bot.config.plan(call_case.case, self._now) if has_rounds else None
        return due_of(call_case, plan, self._session.enumerator_id, is_paused=is_paused)

    async def _latest(self, respondent_id: str) -> CallCase | None:
        for call_case in await self._bot.records.run(read_call_cases, [respondent_id]):
            live = await self._bot.cases.find(call_case.case)
            states = (state for each in live.conversations.values() for state in each.interviews.values())
            recent = [RecentInterview.of(state) for state in states if state.enrolment and state.mode == "self"]
            return self._with_unsaved(CallCase(live.case, call_case.calls, call_case.finished).including(recent, ()))
        return None

    def _with_unsaved(self, call_case: CallCase) -> CallCase:
        held = (RecentInterview.of(state) for state in self._conversation.interviews.values() if state.enrolment)
        return call_case.including((*self._session.traces, *held), self._session.calls)


def _in_order(due: Due) -> tuple[bool, bool, int, int, str]:
    """Ids are sorted so that 9 comes before 10."""
    return not due.parked, due.is_call_back, due.calls, len(due.person.id), due.person.id
