"""Who is writing, and what she gets."""

import pytest
from sqlalchemy import event

from bot.inbound.admission import MOST_WRONG_CODES
from study.roster.codes import grouped, new_code
from testkit.rounds import Field, utc, write_study

AMINA = {"id": "A1", "phone": "+254712345678", "language": "en", "name": "Amina"}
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
