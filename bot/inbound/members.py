"""Whether someone on the roster is interviewed now, and the interview that she begins."""

import uuid
from datetime import datetime

from sqlalchemy import Connection

from bot.conversation.arrival import Arrival
from bot.conversation.cases import LiveCase, Roll
from dialogues.engine.context import InstrumentId
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.state import State
from dialogues.engine.turn import begin
from dialogues.record import consent_of
from study.roster.people import Respondent
from study.rounds.case import Case, Visit, is_too_young
from study.rounds.events import ParticipationEvent
from study.rounds.notes import PAUSED, read_notes
from study.rounds.plan import Plan
from study.rounds.progress import RoundProgress
from study.rounds.reading import last_record, read_cases
from study.rounds.tracking import track
from study.rounds.writing import write_contacts


class Members:
    def __init__(self, roll: Roll) -> None:
        self._roll = roll

    async def begin(self, arrival: Arrival, person: Respondent) -> State | str | None:
        """Otherwise the key of the text that tells her why not, or None for silence."""
        found = await self._find(arrival, person)
        if found is None or found.case.objection == "opted_out":
            return None
        study = self._roll.study
        instruments = [study.instrument_in(round) for round in study.rounds] if study else []
        if all(is_too_young(person, each) for each in instruments or [self._roll.context.options.instrument]):
            return "ending.under_age"
        if not instruments:
            enrolment = Enrolment(respondent_id=person.id, age=person.age)
            return await self.interview(arrival, found.case, enrolment, self._roll.context.options.instrument)
        if found.case.objection:
            return "ending.under_age" if found.case.objection == "ineligible" else "ending.refused"
        plan = self._roll.plan(found.case, arrival.now)
        if (due := await self._due(plan)) is None:
            is_over = not any(row.next_at for row in plan.contacts())
            return "reception.nothing_left" if is_over else "reception.nothing_due"
        course, visit = due
        elsewhere = course.under_way and course.under_way.address
        if elsewhere in found.addresses and elsewhere != str(arrival.conversation.address):
            is_usable = elsewhere in found.conversations and found.conversations[elsewhere].is_live
            if is_usable and arrival.command != "restart":
                return "reception.elsewhere"
        if plan.has_new_contacts:
            await self._roll.sql(write_contacts, [], plan.contacts())
        row = visit.contact
        enrolment = Enrolment(
            respondent_id=person.id, round=row.round, visit=row.visit, contact_id=row.id, age=person.age
        )
        return await self.interview(arrival, found.case, enrolment, plan.study.instrument_in(course.round))

    async def is_due(self, arrival: Arrival, person: Respondent) -> bool:
        if not (self._roll.study and self._roll.study.rounds):
            return True
        found = await self._find(arrival, person)
        if found is None or found.case.objection:
            return False
        return await self._due(self._roll.plan(found.case, arrival.now)) is not None

    async def _find(self, arrival: Arrival, person: Respondent) -> LiveCase | None:
        """A START takes back her opt-out and her refusal, wherever she gave them."""
        cases = await self._roll.sql(_read_case, person.id, arrival.now if arrival.command == "start" else None)
        return await self._roll.find(cases[0], arrival.conversation) if cases else None

    async def _due(self, plan: Plan) -> tuple[RoundProgress, Visit] | None:
        """A visit to which she was invited comes before one that is merely due."""
        is_paused = PAUSED in await self._roll.sql(read_notes)
        visits = ((c, c.open_visit(unasked=not is_paused)) for c in plan.courses if not c.is_by_phone)
        return min(((c, v) for c, v in visits if v), key=lambda due: not due[1].is_touched, default=None)

    async def interview(self, arrival: Arrival, case: Case, enrolment: Enrolment, instrument: InstrumentId) -> State:
        """Nothing is carried over from another person's interview at the same address."""
        conversation, place = arrival.conversation, self._roll.place_of(case.person)
        record, previous = await self._roll.sql(last_record, case.person.id), conversation.state
        is_hers = previous and previous.enrolment and previous.enrolment.respondent_id == case.person.id
        return begin(
            uuid.uuid4().hex,
            channel=conversation.address.channel,
            country=place.country,
            timezone=place.timezone,
            now=arrival.now,
            language=case.language or (record.language if record and record.consent else None),
            previous=previous if is_hers else None,
            instrument=instrument,
            enrolment=enrolment,
            consent=consent_of(record) if record else None,
        )


def _read_case(connection: Connection, id: str, started_at: datetime | None) -> list[Case]:
    if started_at:
        track(
            connection, [ParticipationEvent(kind=kind, at=started_at, respondent_id=id) for kind in ("start", "return")]
        )
    return read_cases(connection, [id])
