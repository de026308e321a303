import pytest

from bot.outbound.receipts import PAUSES
from study.failures import read_failures
from study.tables import deliveries, interviews
from testkit.live import ask, reply_to
from testkit.provider import Rejected
from testkit.telegram import telegram_error
from testkit.twilio import twilio_error

TEMPLATE = "HX" + "1" * 32


async def failures(bot):
    await bot.quiet()
    return [(failure.kind, failure.reason) for failure in read_failures(bot.worker.database)]


async def test_receipts_only_move_forward(live, storage):
    async with live.running(**storage) as bot:
        phone = bot.phone("whatsapp")
        await ask(phone, "hi")
        steps = [("sent", "sent"), ("read", "read"), ("delivered", "read"), ("failed", "read"), ("queued", "read")]
        for status, furthest in steps:
            assert await bot.twilio.receipt(phone.id, status, 30003 if status == "failed" else None) == 200
            assert [row.status for row in await bot.rows(deliveries)] == [furthest]
        await bot.wait(hours=1)
        assert (await failures(bot), await bot.unread(phone)) == ([], 0)


async def test_an_unsigned_receipt_is_refused(bot):
    phone = bot.phone("sms")
    await ask(phone, "hi")
    form = {"MessageSid": "SM1", "To": phone.id, "MessageStatus": "failed", "ErrorCode": "21610"}
    assert await bot.twilio.post(form, headers={}) == 403
    assert [row.status for row in await bot.rows(interviews)] == ["open"]


@pytest.mark.parametrize("code", [30005, 30003])
async def test_a_failure_is_withdrawn_if_the_message_arrives_after_all(bot, code):
    phone = bot.phone("sms")
    await ask(phone, "hi")
    await bot.twilio.receipt(phone.id, "undelivered", code)
    assert await failures(bot) == ([("failed", "Twilio error 30005")] if code == 30005 else [])
    await bot.twilio.receipt(phone.id, "delivered")
    await bot.wait(hours=1)
    assert (await failures(bot), await bot.unread(phone)) == ([], 0)


async def test_a_phone_out_of_reach_is_tried_a_few_times_and_then_listed(bot):
    phone = bot.phone("sms")
    question = await ask(phone, "hi")
    for pause in PAUSES:
        callback = bot.twilio.callbacks[phone.id]
        await bot.twilio.receipt(phone.id, "undelivered", 30003)
        await bot.wait(seconds=pause)
        await bot.twilio.receipt(phone.id, "undelivered", 30003, callback)
        assert (await reply_to(phone), await failures(bot)) == (question, [])
    await bot.twilio.receipt(phone.id, "undelivered", 30003)
    await bot.wait(hours=2)
    assert (await failures(bot), await bot.unread(phone)) == ([("failed", "Twilio error 30003")], 0)


async def test_a_question_that_she_has_passed_is_not_tried_again(bot):
    phone = bot.phone("sms")
    await ask(phone, "hi")
    await bot.twilio.receipt(phone.id, "undelivered", 30003)
    await ask(phone, "1")
    await bot.wait(hours=1)
    assert await bot.unread(phone) == 0


@pytest.mark.parametrize("code", [63009, 63010, 63012, 63017, 63018, 63038])
@pytest.mark.parametrize("late", [True, False])
async def test_a_passing_fault_of_whatsapp_is_tried_again(bot, code, late):
    phone = bot.phone("whatsapp")
    if late:
        await ask(phone, "hi")
        await bot.twilio.receipt(phone.id, "failed", code)
    else:
        bot.twilio.faults["Messages"] = [twilio_error(code)]
        await bot.twilio.post(phone.text("hi"))
        await bot.quiet()
    await bot.wait(minutes=1)
    assert (await reply_to(phone)).buttons
    assert await failures(bot) == []


@pytest.mark.parametrize(
    ("answer", "status", "replies"),
    [
        (telegram_error(403, "Forbidden: bot was blocked by the user"), "stopped", 0),
        (telegram_error(403, "Forbidden: user is deactivated"), "stopped", 0),
        (telegram_error(403, "Forbidden: bot can't initiate conversation with a user"), "open", 0),
        (Rejected(403, "<html>This site was blocked by the user policy</html>"), "open", 1),
        (Rejected(403, {"message": "Forbidden"}), "open", 1),
        (Rejected(400, "<html>Bad request</html>"), "open", 1),
    ],
)
async def test_only_telegrams_own_word_of_a_block_opts_her_out(bot, answer, status, replies):
    phone = bot.phone("telegram")
    bot.telegram.faults["sendMessage"] = [answer]
    await bot.telegram.post(phone.text("hi"))
    await bot.quiet()
    await bot.wait(minutes=1)
    assert ([row.status for row in await bot.rows(interviews)], await bot.unread(phone)) == ([status], replies)


@pytest.mark.parametrize("code", [63005, 63006, 63021, 63027, 63030])
async def test_a_menu_that_fails_late_goes_as_numbered_text(bot, code):
    phone = bot.phone("whatsapp")
    menu = await ask(phone, "hi")
    await bot.twilio.receipt(phone.id, "failed", code)
    typed = await reply_to(phone)
    assert not typed.buttons
    assert f"1 {menu.buttons[0].label}" in typed.text


async def test_a_late_opt_out_stops_her_but_not_after_she_has_come_back(bot):
    phone = bot.phone("sms")
    await ask(phone, "hi")
    callback = bot.twilio.callbacks[phone.id]
    await bot.twilio.receipt(phone.id, "undelivered", 21610)
    assert [row.status for row in await bot.rows(interviews)] == ["stopped"]
    await ask(phone, "START")
    await bot.twilio.receipt(phone.id, "undelivered", 21610, callback)
    assert [row.status for row in await bot.rows(interviews)] == ["open"]


@pytest.mark.parametrize("late", [True, False])
@pytest.mark.parametrize("template", [TEMPLATE, None])
async def test_outside_whatsapps_window_the_question_waits_until_she_writes(live, template, late):
    live.twilio.approved[TEMPLATE] = "Reply to go on with the survey."
    async with live.running(twilio_whatsapp_template=template) as bot:
        phone = bot.phone("whatsapp")
        await ask(phone, "hi")
        if late:
            await ask(phone, "1")
            await bot.twilio.receipt(phone.id, "undelivered", 63016)
        else:
            bot.twilio.faults["Messages"] = [twilio_error(63016)]
            await bot.twilio.post(phone.text("1"))
        assert [kind for kind, _ in await failures(bot)] == ["needs_template"]
        if template:
            assert (await reply_to(phone)).text == bot.twilio.approved[TEMPLATE]
        # She has not seen the consent question, so this is no consent.
        assert "18" in (await ask(phone, "yes")).text
        assert [row.question for row in await bot.rows(interviews)] == ["consent"]
        await ask(phone, "yes")
        assert [row.question for row in await bot.rows(interviews)] != ["consent"]


async def test_the_programmes_template_rests_once_whatsapp_has_paused_it(live):
    live.twilio.approved[TEMPLATE] = "Reply to go on with the survey."
    async with live.running(twilio_whatsapp_template=TEMPLATE) as bot:
        first, second = bot.phone("whatsapp"), bot.phone("whatsapp", "+254700000001")
        for phone in (first, second):
            await ask(phone, "hi")
        await bot.twilio.receipt(first.id, "undelivered", 63016)
        await reply_to(first)
        await bot.twilio.receipt(first.id, "failed", 63041)
        await bot.twilio.receipt(second.id, "undelivered", 63016)
        await bot.wait(minutes=1)
        assert [await bot.unread(phone) for phone in (first, second)] == [0, 0]
