"""Invitations, reminders and nudges, through the real service."""

import asyncio
from collections import Counter
from datetime import date, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from bot.invitations import scheduler
from study.database import DatabaseUnavailable
from study.notes import pause, resume
from testkit.live import LiveBot
from testkit.rounds import TODAY, TOMORROW, Field, add_to_study, utc, write_study

AMINA = {"id": "A1", "phone": "+254712345678", "language": "en"}
AWA = {"id": "S1", "phone": "+221771234567", "language": "fr"}
WEEK = ("2026-03-05", "2026-03-18")


def crowd(size):
    prefixes = ("+25471200", "+22177100")
    return [{"id": f"P{n}", "phone": f"{prefixes[n % 2]}{n:04}", "language": "en"} for n in range(size)]


async def test_from_invitation_to_a_finished_contact(live, storage):
    write_study(WEEK, ("2026-04-01", "2026-04-14"))
    field, phone = Field(live), live.phone("sms", AWA["phone"])
    async with live.running(**storage):
        field.enrol(AWA)
        invitation = await field.next_message()
        assert "Mlo" in invitation.message.text and "Envoyez STOP" in invitation.message.text
        assert await live.twilio.receipt(phone.id, "delivered") == 200
    async with live.running(**storage):
        assert await field.settle() == []
        assert "18" in await field.say(phone, "bonjour")
        assert field.statuses() == ["started", "planned"]
        await field.finish(phone, "fr")
        (contact, _), (interview,) = field.contacts(), field.interviews()
        assert (contact.status, contact.channel, contact.interview_id) == ("finished", "sms", interview.id)
        assert contact.invited_at <= contact.delivered_at <= contact.started_at < contact.finished_at
        assert (interview.respondent_id, interview.round, interview.country) == ("S1", "r1", "SN")
        assert interview.recalled_day == contact.due_on - timedelta(days=1)
        assert (await field.next_message()).at > utc("04-01")
        assert "le matin" in await field.say(phone, "oui"), "Her consent is not asked again"


async def test_the_silent_get_capped_reminders_by_day_only(live, storage):
    write_study(WEEK, blackout=["2026-03-09"], quiet_from="18:00", quiet_until="09:00")
    field = Field(live)
    async with live.running(**storage):
        field.enrol(*crowd(10))
        sent = await field.run(utc("03-20"))
        assert Counter(each.to for each in sent) == {person["phone"]: 3 for person in crowd(10)}
        assert {(row.status, row.reminders, row.next_at) for row in field.contacts()} == {("missed", 2, None)}
    for each in sent:
        local = each.at.astimezone(ZoneInfo("Africa/Nairobi" if each.to.startswith("+254") else "Africa/Dakar"))
        assert 9 <= local.hour < 18 and local.date() != date(2026, 3, 9)
    assert all(seconds <= 9 * 3600 for seconds in live.twilio.validity.values())


async def test_two_workers_and_a_lost_write_invite_nobody_twice(live, storage, monkeypatch):
    write_study((TOMORROW, TOMORROW))
    field, other = Field(live), LiveBot(live.context, live.telegram, live.twilio)
    other.clock = live.clock
    async with other.running(twilio_catch_up=False, **storage), live.running(**storage):
        field.enrol(*crowd(20))
        await field.settle()
        with monkeypatch.context() as patch:
            patch.setattr(scheduler, "write_contacts", fail)
            live.clock.advance(hours=31.5)
            outcomes = (bot.worker.scheduler.run_due() for bot in (live, other))
            assert any(
                isinstance(each, DatabaseUnavailable)
                for each in await asyncio.gather(*outcomes, return_exceptions=True)
            )
        await other.worker.scheduler.run_due()
        await other.quiet()
        assert sorted(each.to for each in await field.settle()) == sorted(person["phone"] for person in crowd(20))


def fail(*_):
    raise DatabaseUnavailable


async def test_sending_keeps_to_its_rate(field):
    write_study((TODAY, TODAY), per_minute=4, reminders=0)
    field.bot.clock.advance(hours=7, seconds=5)
    field.enrol(*crowd(10))
    minutes = Counter(each.at.minute for each in await field.run(utc("03-04T17:00")))
    assert list(minutes.values()) == [4, 4, 2]


async def test_a_pause_holds_all_and_those_passed_over_get_new_days(field):
    write_study(("2026-03-05", "2026-03-31"), reminders=0)
    field.enrol(*crowd(14))
    field.sql(pause, field.bot.clock())
    assert await field.run(utc("03-20")) == []
    field.sql(resume)
    sent = await field.run(utc("04-02"))
    assert len(sent) == 14 and max(Counter(each.at.date() for each in sent).values()) <= 5


async def test_newcomers_and_edits_are_picked_up(field):
    write_study(("2026-02-20", "2026-02-27"), ("2026-03-01", "2026-03-06"), ("2026-05-01", "2026-05-07"), reminders=0)
    field.enrol(AMINA)
    assert len(await field.run(utc("03-08"))) == 1
    write_study(("2026-02-20", "2026-02-27"), ("2026-03-01", "2026-03-12"), reminders=0)
    field.enrol(AWA)
    assert [each.to for each in await field.run(utc("03-12T20:00"))] == [AWA["phone"]]
    assert [(row.round, row.status) for row in field.contacts()] == [("r2", "invited")] * 2


async def test_a_faulty_edit_leaves_the_last_study_running(field):
    write_study(WEEK)
    field.enrol(AMINA)
    await field.settle()
    write_study(("2026-03-18", "2026-03-05"))
    assert (await field.next_message()).to == AMINA["phone"]


async def test_three_recalls_follow_the_days_really_recalled(field):
    write_study(("2026-03-05", "2026-04-03", "three_recalls"))
    field.enrol(AMINA)
    phone = field.bot.phone("sms")
    while field.statuses() != ["finished"] * 3:
        await field.next_message()
        field.bot.clock.advance(hours=23)
        if "no questions for you today" in await field.say(phone, "hi"):
            await field.next_message()
            await field.say(phone, "hi")
        await field.finish(phone)
    days = [interview.recalled_day for interview in field.interviews()]
    assert sorted(day.weekday() >= 5 for day in days) == [False, False, True]
    assert all((later - earlier).days >= 2 for earlier, later in pairwise(days))


async def test_one_nudge_repeats_her_question_and_an_expired_interview_is_invited_again(field):
    write_study(WEEK, reminders=1)
    field.enrol(AMINA)
    phone = field.bot.phone("sms")
    await field.next_message()
    await field.say(phone, "hi")
    await field.say(phone, "1")
    question, answered_at = await field.say(phone, "banana"), field.bot.clock()
    nudge, reminder = await field.run(answered_at + timedelta(days=2))
    assert nudge.message.text.startswith("Mlo: ") and nudge.message.text.endswith(question)
    assert timedelta(hours=1.9) < nudge.at - answered_at < timedelta(hours=2.1)
    assert "would still like" in reminder.message.text
    assert "in the morning" in await field.say(phone, "hi")
    await field.finish(phone)
    assert [row.status for row in field.interviews()] == ["expired", "finished"]
    assert field.contacts()[0].interview_id == field.interviews()[1].id
    assert await field.run(utc("03-20")) == []


async def test_a_refusal_holds_for_later_rounds_until_she_sends_start(field):
    write_study(WEEK, ("2026-04-01", "2026-04-07"), ("2026-05-01", "2026-05-07"), reminders=0)
    field.enrol(AMINA)
    phone = field.bot.phone("sms")
    await field.next_message()
    await field.say(phone, "hi")
    await field.say(phone, "no")
    assert field.statuses() == ["refused"] * 3
    assert await field.run(utc("04-20")) == []
    assert "START" in await field.say(phone, "hello")
    assert "in touch" in await field.say(phone, "start")
    await field.next_message()
    assert field.statuses() == ["refused", "refused", "invited"]
    assert "agree" in await field.say(phone, "hi")


async def test_those_who_are_phoned_get_contacts_and_no_message(field):
    write_study(("2026-03-05", "2026-03-25", "twice"))
    field.enrol(AMINA | {"channel": "enumerator", "enumerator": "E1"})
    assert await field.run(utc("03-24")) == []
    first, second = field.contacts()
    assert (first.status, first.channel, first.enumerator_id) == ("planned", "enumerator", "E1")
    assert 7 <= (second.due_on - first.due_on).days <= 14
    assert await field.run(utc("03-27")) == []
    assert field.statuses() == ["missed", "missed"]


async def test_a_round_has_its_own_instrument_and_no_roster_the_studys(live):
    write_study(WEEK)
    add_to_study('instrument = "calcium"')
    add_to_study(first='instrument = "mesa"')
    field = Field(live)
    async with live.running():
        await field.say(live.phone("telegram"), "hi")
        field.enrol(AMINA)
        await field.next_message()
        await field.say(live.phone("sms"), "hi")
        assert [row.instrument for row in field.interviews()] == ["mesa", "calcium"]
