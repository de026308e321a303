"""Seeded properties of the days and hours at which people are written to."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from random import Random
from zoneinfo import ZoneInfo

import pytest

from dialogues.engine.clock import yesterday
from study.protocol import VISITS, Round, Sending, Study
from study.roster.people import Respondent
from study.rounds.case import Attempt, Case, InterviewOutline, Visit
from study.rounds.days import days_of
from study.rounds.hours import DAY, Hours, days_from
from study.rounds.plan import Plan
from study.rounds.timing import nudge_time

ZONES = ["Africa/Nairobi", "Europe/London", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo", "Pacific/Apia"]
OPENS = date(2026, 3, 10)
LASTS = timedelta(hours=24)


def window(days, schedule="once"):
    round = Round(id="r", opens=OPENS, closes=OPENS + DAY * (days - 1), schedule=schedule)
    return round, tuple(days_from(round.opens, round.closes))


def is_quiet(sending, zone, at):
    local, first, last = at.astimezone(ZoneInfo(zone)), sending.quiet_from, sending.quiet_until
    is_night = first <= local.time() < last if first <= last else not last <= local.time() < first
    return is_night or local.date() in sending.blackout


def random_sending(random):
    quiet = random.choice([(20, 8), (22, 6), (1, 5), (12, 14), (0, 7), (18, 0), (23, 2), (9, 9)])
    blackout = tuple(OPENS + DAY * random.randrange(30) for _ in range(random.randrange(4)))
    return Sending(
        quiet_from=time(quiet[0]),
        quiet_until=time(quiet[1]),
        blackout=blackout,
        reminders=random.randrange(3),
        reminder_hours=random.choice([5, 24, 48]),
    )


@pytest.mark.parametrize("length", [7, 10, 17, 30])
def test_every_day_of_the_week_is_as_likely_in_a_window_of_any_length(length):
    round, free = window(length)
    weekdays = Counter(days_of(f"P{n}", round, Sending(), (), free, 1)[0].weekday() for n in range(7000))
    assert len(weekdays) == 7 and all(880 < count < 1120 for count in weekdays.values())


def test_three_recalls_spread_over_the_weekdays_and_over_the_weekend():
    round, free = window(30, "three_recalls")
    recalled = Counter(
        (day - DAY).weekday() for n in range(3000) for day in days_of(f"P{n}", round, Sending(), (), free, 3)
    )
    assert all(1080 < recalled[day] < 1320 for day in range(5)) and 1400 < recalled[5] < 1600
    assert recalled[5] + recalled[6] == 3000


def test_her_days_do_not_change_between_versions():
    round, free = window(30, "three_recalls")
    assert [day.day for day in days_of("K001", round, Sending(), (), free, 3)] == [14, 23, 4]


@pytest.mark.parametrize("zone", ZONES)
def test_no_open_hour_is_quiet_even_as_the_clocks_change(zone):
    random = Random(zone)
    for _ in range(1500):
        hours = Hours(sending := random_sending(random), zone)
        day = random.choice([date(2026, 3, 29), date(2026, 4, 5), date(2026, 4, 24), date(2026, 9, 6), OPENS])
        at = datetime.combine(day, time(), UTC) + timedelta(minutes=random.randrange(-1500, 1500))
        if until := hours.open_until(at):
            assert not is_quiet(sending, zone, at) and not is_quiet(sending, zone, until)
        else:
            is_edge = is_quiet(sending, zone, at + timedelta(minutes=61)) or at.astimezone(ZoneInfo(zone)).hour in (
                23,
                0,
                1,
                2,
                3,
            )
            assert is_quiet(sending, zone, at) or is_edge
        if day not in sending.blackout:
            slot = hours.slot(day, random.random())
            assert hours.open_until(slot) and yesterday(slot, zone) == day - DAY


def test_times_are_staggered_through_the_day():
    hours = Hours(Sending(), "UTC")
    assert {hours.slot(OPENS, n / 100).hour for n in range(100)} == set(range(8, 16))


@pytest.mark.parametrize(
    ("started", "silent_from", "lasts", "channel", "expected"),
    [
        (9, 9, 24, "sms", 11),
        (19, 19, 24, "sms", 32),
        (8, 19, 24, "sms", 19.65),
        (8, 8, 1, "sms", 8 + 1 / 3),
        (8, 19.8, 24, "sms", None),
        (21, 21, 72, "whatsapp", 32),
    ],
)
def test_a_nudge_comes_by_day_and_in_time(started, silent_from, lasts, channel, expected):
    def at(hours):
        return datetime.combine(OPENS, time(), UTC) + timedelta(minutes=round(60 * hours))

    interview = InterviewOutline("i", "open", channel, OPENS, at(started), at(silent_from))
    found = nudge_time(Visit(None), interview, Hours(Sending(), "UTC"), timedelta(hours=lasts), at(silent_from))
    assert found == (expected and at(expected))


def live_through(study, zone, random, answers):
    """Follows the plan to its end, with replies up to two days late. Returns the last case."""
    now = datetime.combine(OPENS, time(), UTC) + timedelta(hours=random.randrange(-48, 48))
    case, reply_at = Case(Respondent(f"P{random.random()}", "code"), now), None
    for _ in range(200):
        plan = Plan(study, case, zone, LASTS, now)
        rows, (round_plan,) = plan.contacts(), plan.round_plans
        visits = [
            Visit(row, visit.attempts, visit.interviews) for row, visit in zip(rows, round_plan.visits, strict=True)
        ]
        case = Case(case.person, case.changed_at, tuple(visits))
        if reply_at == now:
            reply_at = None
            if visit := round_plan.open_visit(unasked=False):
                interview = InterviewOutline(str(now), "finished", "sms", yesterday(now, zone), now, now)
                case = case.changing(visit.contact.id, lambda visit, interview=interview: visit.including(interview))
        elif plan.due:
            visit = round_plan.step.visit
            attempt = Attempt(len(visit.attempts) + 1, "invitation", "sms", now)
            case = case.changing(visit.contact.id, lambda visit, attempt=attempt: visit.attempting(attempt))
            if not reply_at and random.random() < answers:
                reply_at = now + timedelta(minutes=random.choice([1, 600, 1100, 2800]))
        elif times := [row.next_at for row in rows if row.next_at]:
            assert min(times) > now
            now = min(filter(None, (*times, reply_at)))
        else:
            return case
    raise AssertionError("The plan never ends")


@pytest.mark.parametrize("schedule", VISITS)
def test_whenever_she_replies_the_schedule_and_the_limits_hold(schedule):
    random, whole = Random(schedule), 0
    for _ in range(120):
        round, zone, sending = window(30, schedule)[0], random.choice(ZONES), random_sending(random)
        study = Study(version=1, name="S", rounds=(round,), sending=sending)
        case = live_through(study, zone, random, answers=random.choice([0, 0.5, 1, 1]))
        assert {visit.contact.status for visit in case.visits} <= {"finished", "missed"}
        assert case.visits[0].attempts
        for visit in case.visits:
            times = [attempt.at for attempt in visit.attempts]
            assert len(times) <= 1 + sending.reminders and not any(is_quiet(sending, zone, at) for at in times)
            assert all(round.opens <= at.astimezone(ZoneInfo(zone)).date() <= round.closes for at in times)
            assert all(b - a >= timedelta(hours=sending.reminder_hours) for a, b in pairwise(times))
        days = [visit.finished.recalled_day for visit in case.visits if visit.finished]
        gaps = [(later - earlier).days for earlier, later in pairwise(days)]
        assert all(7 <= gap <= 14 if schedule == "twice" else gap >= 2 for gap in gaps)
        if len(days) == 3:
            assert sorted(day.weekday() >= 5 for day in days) == [False, False, True]
        whole += len(days) == VISITS[schedule]
    assert whole > 30
