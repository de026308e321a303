"""An enumerator's people as they stand now: what SQL knows, and what her own conversation knows first."""

from datetime import datetime

from sqlalchemy import Connection

from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.conversation.parts import EnumeratorSession
from dialogues.engine.state import State
from study.enumerators.assignments import people_of
from study.enumerators.call_case import CallCase, RecentInterview, read_call_cases
from study.enumerators.due import Due, due_of
from study.rounds.case import is_too_young
from study.rounds.notes import PAUSED, read_notes
from study.rounds.writing import write_contacts


class Caseload:
    def __init__(self, roll: Roll, conversation: Conversation, seat: EnumeratorSession, now: datetime) -> None:
        self._roll = roll
        self._conversation = conversation
        self._seat = seat
        self._now = now

    async def everyone(self) -> list[Due]:
        """Parked interviews first, call-backs last, and those least often tried before the others."""
        await self._roll.reread_study()
        people = await self._roll.sql(self._read_everyone)
        return sorted(people, key=lambda due: (not due.parked, due.is_call_back, len(due.calls), *_in_order(due)))

    async def one(self, respondent_id: str) -> Due | None:
        """With what has just happened in the respondent's own chats. Her contact is in SQL afterwards."""
        dossier = await self._latest(respondent_id)
        return await self._roll.sql(self._read_one, dossier) if dossier else None

    async def allows(self, state: State) -> bool:
        assert state.enrolment
        dossier = await self._latest(state.enrolment.respondent_id)
        return dossier is not None and dossier.allows(state)

    def _read_everyone(self, connection: Connection) -> list[Due]:
        is_paused = PAUSED in read_notes(connection)
        dossiers = map(self._with_news, read_call_cases(connection, people_of(connection, self._seat.enumerator_id)))
        return [due for dossier in dossiers if (due := self._due(dossier, is_paused))]

    def _read_one(self, connection: Connection, dossier: CallCase) -> Due | None:
        due = self._due(dossier, PAUSED in read_notes(connection))
        if due and due.course and (plan := self._roll.plan(dossier.case, self._now)).has_new_contacts:
            write_contacts(connection, [], plan.contacts())
        return due

    def _due(self, dossier: CallCase, is_paused: bool) -> Due | None:
        for state in self._conversation.interviews.values():
            if state.is_live and state.enrolment and state.enrolment.respondent_id == dossier.case.person.id:
                return Due(dossier, state.enrolment, parked=state.id) if dossier.allows(state) else None
        has_rounds = self._roll.study and self._roll.study.rounds
        if not has_rounds and is_too_young(dossier.case.person, self._roll.context.options.instrument):
            return None
        plan = self._roll.plan(dossier.case, self._now) if has_rounds else None
        return due_of(dossier, plan, self._seat.enumerator_id, is_paused=is_paused)

    async def _latest(self, respondent_id: str) -> CallCase | None:
        for dossier in await self._roll.sql(read_call_cases, [respondent_id]):
            found = await self._roll.find(dossier.case)
            states = (state for each in found.conversations.values() for state in each.interviews.values())
            traces = [RecentInterview.of(state) for state in states if state.enrolment and state.mode == "self"]
            return self._with_news(CallCase(found.case, dossier.calls, dossier.finished).knowing(traces, ()))
        return None

    def _with_news(self, dossier: CallCase) -> CallCase:
        held = (RecentInterview.of(state) for state in self._conversation.interviews.values() if state.enrolment)
        return dossier.knowing((*self._seat.traces, *held), self._seat.calls)


def _in_order(due: Due) -> tuple[int, str]:
    """So that 9 comes before 10."""
    return len(due.person.id), due.person.id
