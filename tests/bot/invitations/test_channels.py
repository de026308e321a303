"""WhatsApp's templates, and falling back to SMS."""

import asyncio

import pytest

from bot.invitations.templates import follow_approvals
from bot.operations.rounds import settle_templates
from testkit.rounds import utc, write_study
from testkit.twilio import twilio_error

AWA = {"id": "S1", "phone": "+221771234567", "language": "fr", "channel": "whatsapp"}
WEEK = ("2026-03-05", "2026-03-18")


async def approve(field):
    worker = field.bot.worker
    await asyncio.to_thread(settle_templates, worker.settings, "UTILITY")
    field.bot.twilio.review()
    await field.settle()
    await follow_approvals(worker)


async def test_an_approved_template_invites_her_and_its_button_begins(field):
    write_study(WEEK)
    await approve(field)
    field.enrol(AWA)
    phone, invitation = field.bot.phone("whatsapp", AWA["phone"]), await field.next_message()
    assert invitation.to == phone.id and "Répondez" in invitation.message.text
    assert "18" in await field.say(phone, phone.tap(invitation.message, invitation.message.buttons[0]))
    nudge = await field.next_message()
    assert nudge.to == phone.id and nudge.message.buttons == field.sent[-2].message.buttons
    await field.say(phone, phone.tap(nudge.message, nudge.message.buttons[0]))
    assert field.interviews()[0].question != "consent"


async def test_a_template_names_one_of_two_on_a_phone(field):
    write_study(WEEK)
    await approve(field)
    field.enrol(AWA | {"name": "Awa"}, AWA | {"id": "S2", "channel": "enumerator"})
    assert (await field.next_message()).message.text.startswith("Ce message est pour Awa.")


async def test_without_a_template_or_a_link_she_gets_an_sms(field):
    write_study(WEEK, reminders=0)
    field.enrol(AWA, {"id": "T1", "phone": "+254712345678", "channel": "telegram"})
    sent = {each.to: each.message.text for each in await field.run(utc("03-18"))}
    assert sent.keys() == {AWA["phone"], "+254712345678"}
    assert "invites" in sent["+254712345678"] and "Répondez" in sent["+254712345678"]


async def test_a_failure_on_whatsapp_is_made_good_by_sms_outside_the_cap(field):
    write_study(WEEK, reminders=1)
    await approve(field)
    field.enrol(AWA)
    await field.bot.twilio.receipt((await field.next_message()).to, "undelivered", 63024)
    assert [each.to for each in await field.settle()] == [AWA["phone"]]
    assert [each.to for each in await field.run(utc("03-18"))] == [AWA["phone"]]
    assert [(row.status, row.channel, row.reminders) for row in field.contacts()] == [("invited", "sms", 1)]


async def test_with_no_way_to_her_the_contact_fails_until_she_joins(field):
    write_study(("2026-03-17", "2026-03-17"), ("2026-04-01", "2026-04-07"), fall_back_to_sms=False)
    field.enrol(AWA | {"channel": "telegram"})
    assert await field.run(utc("03-17T19:00")) == []
    assert field.statuses() == ["failed", "planned"]
    phone = field.bot.phone("telegram")
    assert "18" in await field.say(phone, f"/start {field.code_of('S1')}")
    await field.run(utc("03-31"))
    assert (await field.next_message()).to == phone.id
    assert field.contacts()[1].delivered_at


async def test_a_bad_number_is_tried_within_the_cap_and_again_once_mended(field):
    write_study(("2026-03-05", "2026-03-31"), reminders=1)
    field.bot.twilio.faults["Messages"] += [twilio_error(21614)] * 3
    field.enrol(AWA | {"channel": "sms"})
    assert await field.run(utc("03-31T06:00")) == []
    assert (field.statuses(), len(field.bot.twilio.faults.pop("Messages"))) == (["failed"], 1)
    field.enrol(AWA | {"channel": "sms", "phone": "+221771234568"})
    assert (await field.next_message()).to == "+221771234568"


async def fail_her_invitation(field, code, late):
    if late:
        await field.bot.twilio.receipt((await field.next_message()).to, "undelivered", code)
    else:
        field.bot.twilio.faults["Messages"] = [twilio_error(code)]


@pytest.mark.parametrize("code", [63014, 63033, 63050])
@pytest.mark.parametrize("late", [True, False])
async def test_a_block_or_an_opt_out_on_whatsapp_brings_no_sms(field, code, late):
    write_study(WEEK)
    await approve(field)
    field.enrol(AWA)
    await fail_her_invitation(field, code, late)
    assert await field.run(utc("03-18")) == []
    assert field.statuses() == ["opted_out"]


@pytest.mark.parametrize("late", [True, False])
async def test_a_template_that_fails_as_paused_is_not_used_for_the_next_person(field, late):
    write_study(("2026-03-05", "2026-03-05"), ("2026-03-10", "2026-03-10"), reminders=0)
    await approve(field)
    field.enrol(AWA)
    await fail_her_invitation(field, 63041, late)
    assert (await field.next_message()).to == AWA["phone"]
    field.enrol(AWA | {"id": "S2", "phone": "+221771234568"})
    assert (await field.next_message()).to == "+221771234568"
    assert {each.to for each in await field.run(utc("03-11"))} == {f"whatsapp:+22177123456{n}" for n in (7, 8)}


async def test_an_approved_template_is_given_up_when_twilio_lists_it_as_paused(field):
    write_study(WEEK)
    await approve(field)
    for review in field.bot.twilio.reviews.values():
        review["status"] = "paused"
    await follow_approvals(field.bot.worker)
    field.enrol(AWA)
    assert (await field.next_message()).to == AWA["phone"]
