"""Nothing that we start goes at night, in a pause or after her stop, however long it was held."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.store import leases as renewal
from study.notes import pause, resume
from study.tables import undelivered
from testkit.live import PATIENCE
from testkit.rounds import TODAY, Field, utc, write_study
from testkit.twilio import twilio_error

AMINA = {"id": "A1", "phone": "+254712345678", "language": "en"}
ROUNDS = ((TODAY, "2026-03-10"), ("2026-04-01", "2026-04-07"))


async def held_invitation(field):
    """The provider throttles it, so it waits in the outbox."""
    field.bot.twilio.faults["Messages"] += [twilio_error(20429, 429)] * 50
    while field.statuses()[:1] != ["invited"]:
        assert await field.run(field.bot.clock() + timedelta(hours=1)) == []


def recover(field):
    field.bot.twilio.faults.clear()
    field.bot.clock.advance(minutes=11)


async def test_a_held_invitation_waits_for_the_morning_and_a_reply_does_not(live, storage):
    write_study(*ROUNDS, reminders=0)
    field = Field(live)
    async with live.running(**storage):
        field.enrol(AMINA)
        await held_invitation(field)
    live.clock.advance(hours=19 - live.clock().hour)
    recover(field)
    async with live.running(**storage):
        assert await field.settle() == []
        assert field.statuses()[0] == "planned"
        invitation = await field.next_message()
        assert "invites" in invitation.message.text and 5 <= invitation.at.hour < 17
        live.clock.advance(hours=20 - live.clock().hour)
        assert "agree" in await field.say(live.phone("sms"), "hi")


async def test_a_held_invitation_does_not_go_in_a_pause(field):
    write_study(*ROUNDS)
    field.enrol(AMINA)
    await held_invitation(field)
    field.sql(pause, field.bot.clock())
    recover(field)
    assert await field.settle() == []
    field.sql(resume)
    assert "invites" in (await field.next_message()).message.text


async def test_a_held_nudge_does_not_outlive_its_interview(live):
    live.context = replace(live.context, options=replace(live.context.options, expires_after=timedelta(hours=3)))
    write_study((TODAY, TODAY), reminders=0)
    field = Field(live)
    async with live.running():
        field.enrol(AMINA)
        await field.say(live.phone("sms"), "hi")
        live.twilio.faults["Messages"] += [twilio_error(20429, 429)] * 50
        assert await field.run(utc("03-04T11:30")) == []
        assert len(live.twilio.faults["Messages"]) < 50
        live.clock.advance(hours=1)
        recover(field)
        assert await field.settle() == []


@pytest.mark.parametrize("stops_at", [("telegram",), ("whatsapp", "+525512345678"), ("whatsapp", "+5215512345678")])
async def test_a_stop_anywhere_holds_everywhere_until_she_starts(field, stops_at):
    write_study(*ROUNDS)
    field.enrol(AMINA | {"phone": "+525512345678"})
    phone = field.bot.phone(*stops_at)
    field.sql(pause, field.bot.clock())
    if phone.channel == "telegram":
        await field.say(phone, f"/start {field.code_of('A1')}")
    field.sql(resume)
    await held_invitation(field)
    await field.say(phone, "STOP")
    recover(field)
    assert [each for each in await field.run(utc("03-20")) if each.to != phone.id] == []
    assert field.statuses() == ["opted_out", "opted_out"]
    assert await field.say(field.bot.phone("sms", "+525512345678"), "hello") is None
    assert "in touch" in await field.say(phone, "START")
    assert (await field.next_message()).at > utc("04-01")
    assert field.statuses() == ["opted_out", "invited"]


async def test_her_stop_follows_her_to_a_new_number(field):
    write_study(*ROUNDS)
    field.enrol(AMINA)
    await field.next_message()
    await field.say(field.bot.phone("sms"), "STOP")
    field.enrol(AMINA | {"phone": "+254700000001"})
    assert await field.run(utc("04-09")) == []


async def test_an_opt_out_that_only_the_provider_knows(field):
    write_study(*ROUNDS)
    field.bot.twilio.unsubscribed.add(AMINA["phone"])
    field.enrol(AMINA)
    await field.run(utc("04-09"))
    assert field.statuses() == ["opted_out", "opted_out"]
    assert field.bot.twilio.calls.count("Messages") == 1


async def test_nobody_is_invited_whose_reply_the_daily_cap_would_refuse(live):
    write_study((TODAY, TODAY))
    field = Field(live)
    async with live.running(paid_messages_per_day=0):
        field.enrol(AMINA)
        assert await field.run(utc("03-05T12:00")) == []
        assert [(row.status, row.invited_at) for row in field.contacts()] == [("missed", None)]


async def test_an_invitation_keeps_its_claim_while_sql_is_slow(field, monkeypatch):
    write_study(*ROUNDS)
    field.enrol(AMINA)
    await held_invitation(field)
    worker, asked, answered = field.bot.worker, asyncio.Event(), asyncio.Event()
    find = worker.cases.find

    async def find_slowly(*args):
        asked.set()
        await answered.wait()
        return await find(*args)

    monkeypatch.setattr(renewal, "RENEW_SECONDS", 0.01)
    monkeypatch.setattr(worker.cases, "find", find_slowly)
    recover(field)
    try:
        async with asyncio.timeout(PATIENCE):
            await worker.sender.sweep()
            await asked.wait()
            field.bot.clock.advance(seconds=renewal.HOLD_SECONDS)
            # Another worker would claim it, and send it too.
            while await worker.store.waiting(field.bot.clock().timestamp() + 5):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
    finally:
        answered.set()


async def test_an_invitation_that_cannot_be_checked_does_not_block_her_outbox(field, monkeypatch):
    write_study(*ROUNDS)
    field.enrol(AMINA)
    await held_invitation(field)
    monkeypatch.setattr("bot.invitations.pre_send_check.number_in", lambda id: int("broken"))
    recover(field)
    assert {row.kind for row in await field.bot.rows(undelivered)} == {"withdrawn"}
    assert await field.bot.unread(field.bot.phone("sms")) == 0
