"""How soon one message may follow another."""

from datetime import datetime, timedelta

from study.protocol import Sending
from study.rounds.case import Attempt, Case, InterviewOutline, Visit
from study.rounds.hours import Hours

WHATSAPP_WINDOW = timedelta(hours=24)
NUDGE_AFTER = timedelta(hours=2)
# A shorter silence may just be thinking. It is also the least time that a nudge leaves for finishing.
SHORT_BREAK = timedelta(minutes=20)


def earliest_invitation(visit: Visit, case: Case, sending: Sending, now: datetime) -> tuple[datetime, bool]:
    """When the person may next be invited, and whether this visit has a reminder left."""
    counted = [attempt for attempt in visit.invitations if not _is_retried_at_once(attempt, visit, case, sending, now)]
    times = [*(attempt.at for attempt in counted), *(interview.started_at for interview in visit.interviews)]
    earliest = max(times) + timedelta(hours=sending.reminder_hours) if times else now
    return max(earliest, now), len(counted) <= sending.reminders


def _is_retried_at_once(attempt: Attempt, visit: Visit, case: Case, sending: Sending, now: datetime) -> bool:
    """Whether a failed attempt is retried at once and not counted: by SMS, or after the roster row is mended."""
    if attempt.failure in (None, "opted_out"):
        return False
    first = next(other for other in visit.invitations if other.failure)
    falls_back = attempt is first and attempt.channel != "sms" and sending.fall_back_to_sms and case.person.phone
    return bool(falls_back) or attempt.at < case.changed_at <= now


def nudge_time(
    visit: Visit, interview: InterviewOutline, hours: Hours, lasts: timedelta, now: datetime
) -> datetime | None:
    """When to send the interview's one nudge: after a long silence, or at the last moment that the hours allow."""
    if any(a.kind == "nudge" and a.at >= interview.started_at and a.failure != "withdrawn" for a in visit.attempts):
        return None
    closes = interview.started_at + lasts
    if interview.channel == "whatsapp":
        closes = min(closes, interview.updated_at + WHATSAPP_WINDOW)
    spans = list(hours.between(max(now, interview.updated_at + SHORT_BREAK), closes - SHORT_BREAK))
    if not spans:
        return None
    wanted, (last_start, last_end) = interview.updated_at + NUDGE_AFTER, spans[-1]
    latest = max(last_start, last_end - SHORT_BREAK)
    return min(next((max(start, wanted) for start, end in spans if wanted < end), latest), latest)
