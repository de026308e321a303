"""Who is writing, and what she gets."""

import pytest
from sqlalchemy import event

from bot.inbound.admission import MOST_NOTICES, MOST_WRONG_CODES
from study.roster.codes import grouped, new_code
from testkit.rounds import TOMORROW, Field, utc, write_study

AMINA = {"id": "A1", "phone": "+254712345678", "language": "en", "name": "Amina"}
GRACE = AMINA | {"id": "A2", "name": "Grace"}
WEEK = ("2026-03-05", "2026-03-18")


async def test_a_stranger_gets_one_reply_and_nothing_is_kept(live, storage):
    field, phone = Field(live), live.phone("sms", "+254700000001")
    async with live.running(**storage):
        field.enrol(AMINA)
        reply = await field.say(phone, "my secret")
        assert "invitation only" in reply and "sur invitation" in reply
    async with live.running(**storage):
        assert await field.say(phone, "hello?") is None
        assert (field.interviews(), await live.said()) == ([], [])
        await field.say(phone, "STOP")
        assert await field.say(phone, "START") is None
        assert await field.say(phone, "1") is None
        assert await live.said() == [("text", "STOP")]


async def test_with_no_rounds_a_member_is_interviewed_at_once(field):
    field.enrol(AMINA)
    assert "agree" in await field.say(field.bot.phone("whatsapp"), "hi")
    assert [(row.respondent_id, row.contact_id) for row in field.interviews()] == [("A1", None)]


async def test_a_member_is_told_when_nothing_is_due(field):
    write_study(WEEK)
    field.enrol(AMINA)
    phone = field.bot.phone("sms")
    replies = [await field.say(phone, "hi") for _ in range(MOST_NOTICES + 1)]
    assert "no questions for you today" in replies[0] and replies[-1] is None
    await field.next_message()
    await field.say(phone, "hi")
    await field.finish(phone)
    assert "START" not in await field.say(phone, "what now")
    assert "no more questions" in await field.say(field.bot.phone("whatsapp"), "hi")
    assert "no more questions" in await field.say(phone, "start")
    assert len(field.interviews()) == 1


async def test_a_code_links_any_address_and_guessing_is_limited(field):
    field.enrol(AMINA)
    guesser, code = field.bot.phone("telegram"), field.code_of("A1")
    replies = [await field.say(guesser, new_code()) for _ in range(MOST_WRONG_CODES)]
    assert "do not know that code" in replies[0]
    assert await field.say(guesser, code) is None
    phone = field.bot.phone("whatsapp", "KE.1234")
    await field.say(phone, "hello")
    assert "agree" in await field.say(phone, f"my code is {grouped(code).lower()}")
    assert await field.bot.said() == [("text", "/start")]


async def test_another_persons_code_does_not_enter_an_open_interview(field):
    field.enrol(AMINA, GRACE)
    phone = field.bot.phone("telegram")
    question = await field.say(phone, f"/start {field.code_of('A1')}")
    assert "Someone else's interview" in await field.say(phone, f"/start {field.code_of('A2')}")
    assert question in await field.say(phone, f"/start {field.code_of('A1')}")
    assert [row.respondent_id for row in field.interviews()] == ["A1"]


async def test_she_may_reply_from_another_form_or_channel_but_not_in_two_at_once(field):
    write_study(WEEK)
    field.enrol(AMINA | {"phone": "+525512345678"})
    sms, whatsapp = field.bot.phone("sms", "+525512345678"), field.bot.phone("whatsapp", "+5215512345678")
    await field.next_message()
    assert "agree" in await field.say(whatsapp, "hi")
    assert "other chat" in await field.say(sms, "hi")
    assert "agree" in await field.say(sms, "restart")
    assert [(row.channel, row.status) for row in field.interviews()] == [("whatsapp", "expired"), ("sms", "open")]


async def test_an_old_number_is_a_strangers(field):
    write_study(WEEK)
    field.enrol(AMINA)
    old, new = field.bot.phone("sms"), field.bot.phone("sms", "+254700000001")
    await field.next_message()
    await field.say(old, "hi")
    field.enrol(AMINA | {"phone": new.id})
    await field.settle()
    assert "invitation only" in await field.say(old, "1")
    assert "agree" in await field.say(new, "hi")


async def test_two_on_one_phone_are_invited_in_turn_and_asked_who_is_writing(field):
    write_study((TOMORROW, "2026-03-06"), reminders=0)
    field.enrol(AMINA, GRACE)
    phone, names = field.bot.phone("sms"), []
    for _ in range(2):
        names.append("Amina" if "for Amina" in (await field.next_message()).message.text else "Grace")
        assert "1 Amina\n2 Grace" in await field.say(phone, "I had rice")
        assert "Who is writing" in await field.say(phone, "me")
        assert "agree" in await field.say(phone, names[-1].lower()), "Each gives her own consent"
        await field.finish(phone)
    ids = [{"Amina": "A1", "Grace": "A2"}[name] for name in names]
    assert [(row.respondent_id, row.status) for row in field.interviews()] == [(id, "finished") for id in ids]
    assert sorted(ids) == ["A1", "A2"]
    assert await field.run(utc("03-08")) == []


async def test_after_a_break_a_shared_phone_is_asked_again_and_her_answer_kept(field):
    field.enrol(AMINA, GRACE)
    phone = field.bot.phone("sms")
    for words in ("hi", "1", "1"):
        await field.say(phone, words)
    field.bot.clock.advance(hours=1)
    assert "Who is writing" in await field.say(phone, "mango")
    assert "Someone else's interview" in await field.say(phone, "2")
    assert "Who is writing" in await field.say(phone, "banana")
    await field.say(phone, "1")
    (interview,) = field.interviews()
    assert interview.respondent_id == "A1" and "banana" in interview.record and "mango" not in interview.record


async def test_an_ordinary_turn_reads_no_sql(field):
    field.enrol(AMINA)
    phone, worker, queries = field.bot.phone("sms"), field.bot.worker, []
    await field.say(phone, "hi")
    await worker.jobs.stop()
    event.listen(worker.database, "before_cursor_execute", lambda *call: queries.append(call))
    assert await phone.provider.post(phone.text("1")) == 200
    assert queries == []


@pytest.mark.parametrize(("people", "status"), [([AMINA], 503), ([], 200)])
async def test_without_sql_only_a_bot_with_a_roster_waits(live, postgres_server, postgres_url, people, status):
    field, phone = Field(live), live.phone("sms")
    async with live.running(database_url=postgres_url):
        field.enrol(*people)
    async with live.running(database_url=postgres_url):
        await field.say(live.phone("telegram"), "hi")
        hello = phone.text("hi")
        postgres_server.stop()
        try:
            assert await phone.provider.post(hello) == status
            assert await phone.provider.post(live.phone("sms", "+254700000001").text("STOP")) == 200
        finally:
            postgres_server.start()
        assert await field.say(phone, hello)


@pytest.mark.parametrize("words", ["hi", "delete my data"])
async def test_a_number_that_very_many_rows_share_is_sent_none_of_them(field, words):
    field.enrol(*(AMINA | {"id": f"R{number}", "name": f"Amina {number}"} for number in range(1000)))
    phone = field.bot.phone("sms")
    for reply in (await field.say(phone, words), await field.say(phone, "hi"), await field.say(phone, "3")):
        assert "R1" not in reply and "Amina" not in reply
    assert "survey id" in reply
    assert "agree" in await field.say(phone, "r17")
    assert [row.respondent_id for row in field.interviews()] == ["R17"]


@pytest.mark.parametrize("rounds", [[], [WEEK]])
async def test_a_known_child_is_not_invited_to_an_adults_survey_and_is_no_refusal(field, rounds):
    write_study(*rounds)
    field.enrol(AMINA | {"age": 16})
    assert await field.run(utc("03-17")) == []
    assert "adults only" in await field.say(field.bot.phone("sms"), "hi")
    await field.run(utc("03-20"))
    assert (field.interviews(), field.statuses()) == ([], ["ineligible"] * len(rounds))


async def test_she_is_invited_once_her_age_is_mended_and_her_own_word_makes_her_ineligible_too(field):
    write_study(WEEK)
    field.enrol(AMINA | {"age": 16})
    await field.settle()
    field.enrol(AMINA | {"age": None})
    await field.next_message()
    for words in ("hi", "I am under 18"):
        await field.say(field.bot.phone("sms"), words)
    assert (await field.run(utc("03-20")), field.statuses()) == ([], ["ineligible"])
