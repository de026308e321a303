"""All that decides what happens next to one person."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Final, Literal, Self

from dialogues.engine.state import State
from dialogues.instruments import INSTRUMENTS
from dialogues.opening.consent import Ages
from dialogues.record import Record
from study.roster.people import Respondent

# "not_reached" is an enumerator's call that nobody took, "failed" an invitation that could not be delivered,
# "missed" a window that closed first, and "ineligible" someone outside the study's ages, or screened out.
ContactStatus = Literal[
    "planned", "invited", "started", "not_reached", "failed", "finished", "refused", "opted_out", "missed", "ineligible"
]
CLOSED: Final[tuple[ContactStatus, ...]] = ("finished", "refused", "opted_out", "missed", "ineligible")


# "stop" and "start" are opting out and in. A "return" takes back a "refusal" of consent, or an "under_age" answer.
# Only "screened_in", which is undoing the answer within its interview, takes back "screened_out".
ParticipationKind = Literal["stop", "start", "refusal", "under_age", "return", "screened_out", "screened_in"]
_BY_CONSENT: Final[dict[str, ParticipationKind]] = {
    "given": "return",
    "refused": "refusal",
    "under_age": "under_age",
}


def participation_in(interview: State | Record) -> Iterator[tuple[ParticipationKind, datetime]]:
    if interview.consent and interview.consent_at:
        yield _BY_CONSENT[interview.consent], interview.consent_at
    if interview.screened_at:
        yield "screened_out" if interview.screened_out else "screened_in", interview.screened_at


def is_outside_ages(person: Respondent, instrument: str, ages: Ages) -> bool:
    return not INSTRUMENTS[instrument].takes_age(person.age, ages)


def contact_id(respondent_id: str, round: str, visit: int) -> str:
    """A hash, since a contact's id appears in URLs, where the respondent's id must not."""
    return hashlib.blake2b(repr((respondent_id, round, visit)).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True)
class Contact:
    """A row of `contacts`. `next_at` is when the scheduler looks at it again."""

    id: str
    respondent_id: str
    round: str
    visit: int
    status: ContactStatus = "planned"
    due_on: date | None = None
    next_at: datetime | None = None
    channel: str | None = None
    enumerator_id: str | None = None
    interview_id: str | None = None
    reminders: int = 0
    invited_at: datetime | None = None
    delivered_at: datetime | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None


@dataclass(frozen=True)
class Attempt:
    """An invitation, reminder or nudge. `failure` is the kind of its error, or "withdrawn" if it was held back."""

    number: int
    kind: str
    channel: str
    at: datetime
    failure: str | None = None
    delivered_at: datetime | None = None


@dataclass(frozen=True)
class InterviewOutline:
    """An interview, without its answers. One that was declined for age or by screening is "ineligible"."""

    id: str
    status: str
    channel: str
    recalled_day: date
    started_at: datetime
    updated_at: datetime
    language: str | None = None
    address: str | None = None

    @classmethod
    def of(cls, state: State, address: str) -> Self:
        status: str = "finished" if state.is_finished else state.status
        if status == "declined" and state.consent != "refused":
            status = "ineligible"
        times = state.recalled_day, state.started_at, state.updated_at
        return cls(state.id, status, state.channel, *times, state.language, address)

    @property
    def is_open(self) -> bool:
        return self.status in ("open", "paused")


@dataclass(frozen=True)
class Visit:
    """A contact, and what has happened in it, oldest first."""

    contact: Contact
    attempts: tuple[Attempt, ...] = ()
    interviews: tuple[InterviewOutline, ...] = ()

    @property
    def invitations(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.kind != "nudge" and attempt.failure != "withdrawn"]

    @property
    def finished(self) -> InterviewOutline | None:
        return next((interview for interview in self.interviews if interview.status == "finished"), None)

    @property
    def is_touched(self) -> bool:
        return bool(self.invitations or self.interviews)

    @property
    def has_heard(self) -> bool:
        """Whether an invitation got through, as far as is known, or the person began without one."""
        return bool(self.interviews) or any(not attempt.failure for attempt in self.invitations)

    def including(self, interview: InterviewOutline) -> Self:
        """Adds or updates an interview. A finished one stays finished while the respondent corrects it."""
        if self.finished and self.finished.id == interview.id:
            return self
        others = [known for known in self.interviews if known.id != interview.id]
        return replace(self, interviews=tuple(sorted([*others, interview], key=lambda each: each.started_at)))

    def attempting(self, attempt: Attempt) -> Self:
        is_known = any(known.number == attempt.number for known in self.attempts)
        return self if is_known else replace(self, attempts=(*self.attempts, attempt))

    def updated_contact(self) -> Contact:
        """The contact, updated from its attempts and interviews. Only the scheduler reopens a closed contact."""
        row, interview = self.contact, self.finished or next(reversed(self.interviews), None)
        status = self.progress()
        if row.status in CLOSED and status != "finished":
            status = row.status
        sent = [attempt for attempt in self.invitations if not attempt.failure]
        last = interview or next(reversed(sent or self.invitations), None)
        return replace(
            row,
            status=status,
            channel=last.channel if last and row.channel != "enumerator" else row.channel,
            interview_id=interview.id if interview else None,
            reminders=max(len(sent) - 1, 0),
            invited_at=_first(attempt.at for attempt in self.invitations),
            delivered_at=row.delivered_at or _first(attempt.delivered_at for attempt in sent),
            started_at=_first(each.started_at for each in self.interviews),
            finished_at=row.finished_at or (self.finished.updated_at if self.finished else None),
        )

    def progress(self) -> ContactStatus:
        row, last = self.contact, next(reversed(self.interviews), None)
        if self.finished or row.status == "finished":
            return "finished"
        if row.status == "not_reached" and (last is None or last.id == row.interview_id):
            return "not_reached"
        if last:
            return (
                "refused" if last.status == "declined" else "ineligible" if last.status == "ineligible" else "started"
            )
        if any(not attempt.failure for attempt in self.invitations):
            return "invited"
        return "failed" if self.invitations or row.status == "failed" else "planned"


@dataclass(frozen=True)
class Case:
    """`changed_at` is when the person's roster row last changed. `participation` has each kind's latest time."""

    person: Respondent
    changed_at: datetime
    visits: tuple[Visit, ...] = ()
    participation: dict[str, datetime] = field(default_factory=dict)

    def with_participation(self, kind: ParticipationKind, at: datetime) -> Self:
        return replace(self, participation=self.participation | {kind: max(at, self.participation.get(kind, at))})

    def changing(self, contact_id: str | None, change: Callable[[Visit], Visit]) -> Self:
        return replace(self, visits=tuple(change(v) if v.contact.id == contact_id else v for v in self.visits))

    @property
    def language(self) -> str | None:
        """The language of the last finished interview, unless the roster has changed since."""
        finished = sorted(filter(None, (visit.finished for visit in self.visits)), key=lambda each: each.updated_at)
        if finished and (finished[-1].updated_at > self.changed_at or not self.person.language):
            return finished[-1].language
        return self.person.language

    @property
    def objection(self) -> ContactStatus | None:
        if self._holds("stop", "start"):
            return "opted_out"
        if self.is_ineligible:
            return "ineligible"
        return "refused" if self._holds("refusal", "return") else None

    @property
    def is_screened_out(self) -> bool:
        return self._holds("screened_out", "screened_in")

    @property
    def is_ineligible(self) -> bool:
        """By the person's own answers. The roster's age is judged for each round."""
        return self.is_screened_out or self._holds("under_age", "return")

    def _holds(self, kind: ParticipationKind, opposite: ParticipationKind) -> bool:
        latest = self.participation
        return kind in latest and (opposite not in latest or latest[kind] > latest[opposite])


def _first(times: Iterable[datetime | None]) -> datetime | None:
    return min(filter(None, times), default=None)
