"""An opt-out holds under every name of her phone, and after the conversation store has lost it."""

import asyncio

import pytest

from study.tables import interviews
from testkit.live import ask, catch_up_of, reply_to
from testkit.rounds import Field, utc, write_study
from testkit.traces import AMINA, PHONE, erase, places_with

USER = "whatsapp:KE.13491208655302741918"


async def is_answered(bot, phone, words="hi"):
    before = await bot.unread(phone)
    assert await phone.provider.post(phone.text(words)) == 200
    return await bot.unread(phone) > before


@pytest.mark.parametrize(
    ("by_sms", "on_whatsapp"),
    [("+525512345678", "+5215512345678"), ("+541123456789", "+5491123456789"), ("+5511987654321", "+551187654321")],
)
async def test_a_stop_holds_for_the_other_form_of_her_number(bot, by_sms, on_whatsapp):
    sms, whatsapp = bot.phone("sms", by_sms), bot.phone("whatsapp", on_whatsapp)
    await ask(whatsapp, "hi")
    await bot.twilio.post(sms.text("STOP"))
    assert not await is_answered(bot, whatsapp)
    await ask(sms, "START")
    assert await is_answered(bot, whatsapp)


@pytest.mark.parametrize("finished", [False, True])
async def test_a_stop_outlives_the_loss_of_redis(live, redis_server, redis_url, postgres_url, finished):
    field = Field(live)
    async with live.running(redis_url=redis_url, database_url=postgres_url) as bot:
        stopped, returned = bot.phone("whatsapp"), bot.phone("whatsapp", "+254700000001")
        await field.say(stopped, "hi")
        if finished:
            await field.finish(stopped)
        for phone, words in [(stopped, "STOP"), (returned, "hi"), (returned, "STOP"), (returned, "START")]:
            await field.say(phone, words)
        redis_server.call("FLUSHALL")
        assert not await is_answered(bot, stopped)
        assert not await is_answered(bot, bot.phone("sms"))
        assert await is_answered(bot, returned)
        assert await is_answered(bot, stopped, "START")


async def test_each_keeps_her_own_answer_when_many_write_at_once_after_the_loss(
    live, redis_server, redis_url, postgres_url
):
    field = Field(live)
    async with live.running(redis_url=redis_url, database_url=postgres_url) as bot:
        phones = [bot.phone("sms", f"+2547000000{number:02}") for number in range(12)]
        for phone in phones:
            await field.say(phone, "hi")
        for phone in phones[::2]:
            await field.say(phone, "STOP")
        await erase(bot, "+254700000001")
        await bot.worker.eraser.run()
        redis_server.call("FLUSHALL")
        answered = await asyncio.gather(*(is_answered(bot, phone) for phone in phones))
    assert answered == [False, False, *[False, True] * 5]


async def test_a_members_start_outlives_it_too_though_it_began_no_interview(live, redis_server, redis_url):
    write_study(("2026-03-10", "2026-03-10"))
    field, phone = Field(live), live.phone("whatsapp")
    async with live.running(redis_url=redis_url) as bot:
        field.enrol(AMINA)
        for words in ("STOP", "START"):
            await field.say(phone, words)
        redis_server.call("FLUSHALL")
        assert await is_answered(bot, phone)


async def test_an_erased_address_stays_unheard_after_the_loss_of_redis(live, redis_server, redis_url):
    async with live.running(redis_url=redis_url) as bot:
        await ask(bot.phone("sms"), "hi")
        await bot.quiet()
        await erase(bot, PHONE)
        await bot.worker.eraser.run()
        redis_server.call("FLUSHALL")
        assert not await is_answered(bot, bot.phone("sms"))


async def from_whatsapp(bot, sender, words):
    assert await bot.twilio.post(bot.twilio.message(sender, words, ExternalUserId=USER)) == 200


async def test_a_member_whose_number_turns_into_a_user_id_is_still_herself(live):
    write_study(("2026-03-04", "2026-03-04"), ("2026-04-10", "2026-04-10"), channel="whatsapp")
    field, phone = Field(live), live.phone("whatsapp")
    async with live.running() as bot:
        field.enrol(AMINA)
        await field.next_message()
        for sender, words in [(phone.id, "hi"), (USER, "yes")]:
            await from_whatsapp(bot, sender, words)
            assert "invitation only" not in (await reply_to(phone)).text
        await from_whatsapp(bot, USER, "STOP")
        await field.settle()
        assert [(row.respondent_id, row.status) for row in field.interviews()] == [(AMINA["id"], "stopped")]
        assert await field.run(utc("04-12")) == []
        await erase(bot, AMINA["id"])
        assert await places_with(bot, PHONE[1:], PHONE.encode().hex(), USER[-12:]) == set()


async def test_a_stop_from_her_user_id_outlives_the_loss_of_redis(live, redis_server, redis_url):
    async with live.running(redis_url=redis_url) as bot:
        await from_whatsapp(bot, bot.phone("whatsapp").id, "hi")
        await from_whatsapp(bot, USER, "STOP")
        await bot.quiet()
        redis_server.call("FLUSHALL")
        await from_whatsapp(bot, USER, "hi")
        assert [row.status for row in await bot.rows(interviews)] == ["stopped"]


async def test_a_missed_message_from_her_user_id_is_hers(bot):
    await from_whatsapp(bot, bot.phone("whatsapp").id, "hi")
    bot.twilio.message(USER, "STOP")
    await catch_up_of(bot.worker).run()
    assert [row.status for row in await bot.rows(interviews)] == ["stopped"]


@pytest.mark.parametrize("stops_first", [False, True])
async def test_an_interview_begun_under_a_user_id_goes_on_when_her_number_shows(bot, stops_first):
    number = bot.phone("whatsapp").id
    await from_whatsapp(bot, USER, "hi")
    for sender, words in [(USER, "STOP"), (number, "1")] if stops_first else [(number, "1"), (USER, "STOP")]:
        await from_whatsapp(bot, sender, words)
    await catch_up_of(bot.worker).run()
    assert [(row.country, row.status) for row in await bot.rows(interviews)] == [("KE", "stopped")]
    assert not await is_answered(bot, bot.phone("sms"))


async def test_someone_who_joined_under_a_user_id_is_known_by_the_number_that_shows_later(live):
    write_study(("2026-03-10", "2026-03-10"))
    field, phone = Field(live), live.phone("whatsapp")
    async with live.running() as bot:
        field.enrol({"id": "A", "country": "KE", "language": "en"})
        await from_whatsapp(bot, USER, field.code_of("A"))
        await from_whatsapp(bot, phone.id, "hi")
        assert "no questions for you today" in (await reply_to(phone)).text
