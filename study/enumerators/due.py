"""Who is due for a call."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from dialogues.engine.enrolment import Enrolment
from study.enumerators.call_case import CallCase
from study.enumerators.calls import APPOINTMENT_LEAD, Call, appointment_in
from study.enumerators.staff import id_key
from study.roster.people import Respondent
from study.rounds.case import Visit
from study.rounds.plan import Plan
from study.rounds.round_plan import RoundPlan
from study.rounds.timing import NUDGE_AFTER

CALL_AGAIN_AFTER = timedelta(hours=2)


@dataclass(frozen=True)
class Due:
    """Someone who may be interviewed by phone now. `round_plan` is None for a parked interview, or outside rounds."""

    call_case: CallCase
    enrolment: Enrolment
    round_plan: RoundPlan | None = None
    parked: str | None = None

    @property
    def person(self) -> Respondent:
        return self.call_case.case.person

    @property
    def log(self) -> list[Call]:
        return self.call_case.log_of(self.enrolment.contact_id)

    @property
    def calls(self) -> int:
        return sum(call.is_counted for call in self.log)

    @property
    def appointment(self) -> datetime | None:
        return appointment_in(self.log)

    def is_expected(self, now: datetime) -> bool:
        """Whether the time of an appointment has come."""
        return self.appointment is not None and self.appointment - APPOINTMENT_LEAD <= now

    def urgency(self, now: datetime) -> tuple[int, datetime]:
        """Sorts appointments that are due first, and those still to come last, each by their time."""
        return -1 if self.is_expected(now) else int(self.appointment is not None), self.appointment or now

    @property
    def is_call_back(self) -> bool:
        return self.round_plan is not None and not self.round_plan.is_by_phone

    def is_resting(self, now: datetime) -> bool:
        """Whether the respondent was just called at this number, and so is off the list. Typing the id still works."""
        own = (call for call in self.log if id_key(call.enumerator_id) == id_key(self.enrolment.enumerator_id))
        is_held = self.parked or self.appointment or (self.log and self.log[-1].phone)
        return not is_held and any(now < call.at + CALL_AGAIN_AFTER for call in own)


def due_of(call_case: CallCase, plan: Plan | None, enumerator_id: str | None, *, is_paused: bool) -> Due | None:
    """The call that is due, if any, for the enumerators' lists and the dashboard. Without rounds, `plan` is None."""
    person = call_case.case.person
    if is_paused or call_case.case.objection or call_case.wrong_number or not call_case.belongs_to(enumerator_id):
        return None
    enrolment = Enrolment(respondent_id=person.id, enumerator_id=enumerator_id, age=person.age)
    if plan is None:
        return None if call_case.finished else Due(call_case, enrolment)
    for round_plan in plan.round_plans:
        if visit := _visit_due(round_plan):
            row = visit.contact
            in_round = {"round": row.round, "visit": row.visit, "contact_id": row.id}
            return Due(call_case, enrolment.model_copy(update=in_round), round_plan)
    return None


def _visit_due(round_plan: RoundPlan) -> Visit | None:
    today = round_plan.hours.today(round_plan.now)
    if not (round_plan.ahead and round_plan.takes(today)) or today in round_plan.study.sending.blackout:
        return None
    visit = round_plan.ahead[0]
    if round_plan.is_by_phone:
        # The stored day counts too, so that the list does not empty when the quiet hours begin.
        return visit if (visit.contact.due_on or today.max) <= today else round_plan.open_visit(unasked=True)
    interview = round_plan.under_way
    is_typing = interview is not None and round_plan.now < interview.updated_at + NUDGE_AFTER
    was_asked = visit.is_touched or visit.contact.status in ("failed", "not_reached")
    return visit if was_asked and not is_typing else None
