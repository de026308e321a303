"""All that decides whether an enumerator may interview someone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Self

from pydantic import Field
from sqlalchemy import Connection, select

from dialogues.engine.state import State
from study.database import in_batches
from study.enumerators.calls import Call
from study.enumerators.staff import id_key
from study.rounds.case import Case, InterviewOutline, Visit
from study.rounds.reading import read_cases
from study.tables import calls, interviews


@dataclass(frozen=True)
class RecentInterview:
    """An interview whose latest state SQL may not have yet."""

    respondent_id: str
    contact_id: str | None
    interview: Annotated[InterviewOutline, Field(alias="sitting")]

    @classmethod
    def of(cls, state: State) -> Self:
        assert state.enrolment
        return cls(state.enrolment.respondent_id, state.enrolment.contact_id, InterviewOutline.of(state, ""))


@dataclass(frozen=True)
class CallCase:
    """A case with its calls. `finished` has the ids of the person's finished interviews, in a round or not."""

    case: Case
    calls: tuple[Call, ...]
    finished: frozenset[str]

    def including(self, recent: Iterable[RecentInterview], made: Iterable[Call]) -> Self:
        case, finished, id = self.case, self.finished, self.case.person.id
        for each in (each for each in recent if each.respondent_id == id):
            case = case.changing(each.contact_id, partial(Visit.including, interview=each.interview))
            if each.interview.status == "finished":
                finished |= {each.interview.id}
            elif each.interview.status in ("declined", "ineligible"):
                # Either keeps the person off the list until SQL has the reason.
                case = case.with_participation("refusal", each.interview.updated_at)
        by_id = {call.id: call for call in (*self.calls, *made) if call.respondent_id == id}
        for call in by_id.values():
            case = case.with_participation("refusal", call.at) if call.outcome == "refused" else case
        return replace(self, case=case, calls=tuple(sorted(by_id.values(), key=lambda c: c.at)), finished=finished)

    @property
    def wrong_number(self) -> Call | None:
        """The report that the number now in the roster is someone else's."""
        return next((call for call in self.calls if call.phone and call.phone == self.case.person.phone), None)

    @property
    def notes(self) -> list[Call]:
        return [call for call in self.calls if call.note]

    def log_of(self, contact_id: str | None) -> list[Call]:
        return [call for call in self.calls if call.contact_id == contact_id and not call.note]

    def belongs_to(self, enumerator_id: str | None) -> bool:
        return self.case.person.active and id_key(self.case.person.enumerator_id) == id_key(enumerator_id)

    def allows(self, state: State) -> bool:
        """Whether an enumerator's interview may go on."""
        enrolment, case = state.enrolment, self.case
        assert enrolment and enrolment.enumerator_id
        if state.consent != "given" or state.consent_at is None or state.screened_at:
            # A refusal or a screening does not count yet, as it may be a slip that this interview has taken back.
            objects = case.objection == "opted_out"
        else:
            objects = case.with_participation("return", state.consent_at).objection is not None
        finished = self.finished
        if enrolment.contact_id:
            visits = (visit for visit in case.visits if visit.contact.id == enrolment.contact_id)
            finished = frozenset(visit.finished.id for visit in visits if visit.finished)
        is_done_elsewhere = finished and state.id not in finished
        return self.belongs_to(enrolment.enumerator_id) and not (objects or is_done_elsewhere or self.wrong_number)


def read_call_cases(connection: Connection, ids: Sequence[str]) -> list[CallCase]:
    return [call_case for some in in_batches(ids) for call_case in _read(connection, some)]


def _read(connection: Connection, ids: Sequence[str]) -> list[CallCase]:
    made: defaultdict[str, list[Call]] = defaultdict(list)
    for row in connection.execute(select(calls).where(calls.c.respondent_id.in_(ids)).order_by(calls.c.at)).mappings():
        made[row["respondent_id"]].append(Call(**row))
    finished: defaultdict[str, set[str]] = defaultdict(set)
    query = select(*interviews.c["respondent_id", "id", "status"]).where(interviews.c.respondent_id.in_(ids))
    for respondent_id, id, status in connection.execute(query):
        if status == "finished":
            finished[respondent_id].add(id)
    return [
        CallCase(case, tuple(made[case.person.id]), frozenset(finished[case.person.id]))
        for case in read_cases(connection, ids)
    ]
