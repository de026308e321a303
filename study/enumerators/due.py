"""Who is due for a call."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from dialogues.engine.enrolment import Enrolment
from study.enumerators.call_case import CallCase
from study.enumerators.calls import Call
from study.enumerators.staff import id_key
from study.roster.people import Respondent
from study.rounds.case import Visit
from study.rounds.plan import Plan
from study.rounds.progress import RoundProgress
from study.rounds.timing import NUDGE_AFTER

CALL_AGAIN_AFTER = timedelta(hours=2)


@dataclass(frozen=True)
class Due:
    """Someone who may be interviewed by phone now. A parked interview needs no course, nor does one outside rounds."""

    dossier: CallCase
    enrolment: Enrolment
    course: RoundProgress | None = None
    parked: str | None = None

    @property
    def person(self) -> Respondent:
        return self.dossier.case.person

    @property
    def calls(self) -> list[Call]:
        return [call for call in self.dossier.calls if call.contact_id == self.enrolment.contact_id]

    @property
    def is_call_back(self) -> bool:
        return self.course is not None and not self.course.is_by_phone

    def is_resting(self, now: datetime) -> bool:
        """Just tried, and so off the list. Should she ring back, her id still works."""
        own = (call for call in self.calls if id_key(call.enumerator_id) == id_key(self.enrolment.enumerator_id))
        return not self.parked and any(now < call.at + CALL_AGAIN_AFTER for call in own)


def due_of(dossier: CallCase, plan: Plan | None, enumerator_id: str | None, *, is_paused: bool) -> Due | None:
    """The one rule for the enumerators' lists and the dashboard's. There is no plan in a study without rounds."""
    person = dossier.case.person
    if is_paused or dossier.case.objection or not dossier.belongs_to(enumerator_id):
        return None
    enrolment = Enrolment(respondent_id=person.id, enumerator_id=enumerator_id, age=person.age)
    if plan is None:
        return None if dossier.finished else Due(dossier, enrolment)
    for course in plan.courses:
        if visit := _visit_due(course):
            row = visit.contact
            in_round = {"round": row.round, "visit": row.visit, "contact_id": row.id}
            return Due(dossier, enrolment.model_copy(update=in_round), course)
    return None


def _visit_due(course: RoundProgress) -> Visit | None:
    today = course.hours.today(course.now)
    if not (course.ahead and course.takes(today)) or today in course.study.sending.blackout:
        return None
    visit = course.ahead[0]
    if course.is_by_phone:
        # By her stored day too, so that the list does not empty when the hours for messages end.
        return visit if (visit.contact.due_on or today.max) <= today else course.open_visit(unasked=True)
    sitting = course.under_way
    is_typing = sitting is not None and course.now < sitting.updated_at + NUDGE_AFTER
    was_asked = visit.is_touched or visit.contact.status in ("failed", "not_reached")
    return visit if was_asked and not is_typing else None
