"""One person's plan across all the rounds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from study.protocol import VISITS, Round, Study
from study.rounds.case import Case, Contact, Visit, contact_id
from study.rounds.hours import Hours
from study.rounds.pilot import PILOT, pilot_round
from study.rounds.round_plan import RoundPlan, closing_status


@dataclass(frozen=True)
class Plan:
    """`lasts` is how long an interview stays open."""

    study: Study
    case: Case
    timezone: str
    lasts: timedelta
    now: datetime

    @cached_property
    def hours(self) -> Hours:
        return Hours(self.study.sending, self.timezone)

    @cached_property
    def round_plans(self) -> list[RoundPlan]:
        """The round that closes first comes first."""
        rounds = [*self._pilots(), *((round, tuple(self._visits(round))) for round in self.study.rounds)]
        return [
            RoundPlan(self.study, round, self.case, visits, self.hours, self.lasts, self.now)
            for round, visits in sorted(rounds, key=lambda pair: pair[0].closes)
            if visits
        ]

    def new_pilot(self) -> RoundPlan | None:
        """A pilot that would begin today. None if no round is still to open."""
        id, today = self.case.person.id, self.hours.today(self.now)
        known = [visit for visit in self.case.visits if visit.contact.round == PILOT]
        number = len(known) + 1
        fresh = Visit(Contact(contact_id(id, PILOT, number), id, PILOT, number, due_on=today))
        visit, round = next((visit for visit in known if not visit.is_touched), fresh), pilot_round(self.study, today)
        return RoundPlan(self.study, round, self.case, (visit,), self.hours, self.lasts, self.now) if round else None

    @property
    def due(self) -> RoundPlan | None:
        """The first round in which a message should go now."""
        return next((each for each in self.round_plans if each.step and each.step.at <= self.now), None)

    @property
    def has_new_contacts(self) -> bool:
        return any(visit not in self.case.visits for round_plan in self.round_plans for visit in round_plan.visits)

    def contacts(self) -> list[Contact]:
        """The contacts as they should be now. A visit dropped from the study file stays only if it had begun."""
        rows = [row for round_plan in self.round_plans for row in round_plan.contacts()]
        planned = {row.id for row in rows}
        # A pilot's invitation may be on its way to SQL.
        kept = (visit for visit in self.case.visits if visit.is_touched or visit.contact.round == PILOT)
        dropped = [visit.updated_contact() for visit in kept if visit.contact.id not in planned]
        return [*rows, *(replace(row, status=closing_status(row), next_at=None) for row in dropped)]

    def contacts_waiting(self, until: datetime, *, is_unreachable: bool = False) -> list[Contact]:
        """The contacts, with those that are due put off until `until`."""
        rows = []
        for row in self.contacts():
            is_due = row.next_at is not None and row.next_at <= self.now
            status = "failed" if is_unreachable and row.status == "planned" else row.status
            rows.append(replace(row, next_at=until, status=status) if is_due else row)
        return rows

    def contacts_while_paused(self) -> list[Contact]:
        """The contacts, woken only by the end of a window or an interview. Resuming plans everyone again."""
        ends = {round_plan.round.id: round_plan.idle_until for round_plan in self.round_plans}
        return [replace(row, next_at=ends[row.round]) if row.next_at else row for row in self.contacts()]

    def _pilots(self) -> Iterator[tuple[Round, tuple[Visit, ...]]]:
        for visit in self.case.visits:
            sent = visit.invitations if visit.contact.round == PILOT else []
            if sent and (round := pilot_round(self.study, self.hours.today(sent[0].at))):
                yield round, (visit,)

    def _visits(self, round: Round) -> Iterator[Visit]:
        """A person has no visits in a round that closed before they were added."""
        known = {visit.contact.visit: visit for visit in self.case.visits if visit.contact.round == round.id}
        person = self.case.person
        if known or (person.active and self.hours.today(self.now) <= round.closes):
            for number in range(1, VISITS[round.schedule] + 1):
                id = contact_id(person.id, round.id, number)
                yield known.get(number) or Visit(Contact(id, person.id, round.id, number))
