"""Who gets a desk, and who loses it."""

import logging

from sqlalchemy import event

from bot.conversation.model import Conversation
from bot.conversation.parts import EnumeratorSession
from bot.providers.messages import Address
from dialogues.record import Record
from study.enumerators.staff import revoke
from testkit.enumerator import joined, phoned
from testkit.rounds import TODAY, Field, write_study


async def test_revoking_takes_effect_in_mid_interview(live, storage, caplog):
    caplog.set_level(logging.INFO, "bot")
    write_study((TODAY, TODAY))
    async with live.running(**storage):
        field = Field(live)
        field.enrol(*phoned("A1", "A2"))
        her = await joined(field)
        for words in ("A1", "begin", "1", "mango", "park A2", "begin", "1", "rice"):
            await her.hurry(words)
        field.sql(revoke, "E1")
        assert "no longer an enumerator" in await her.say("beans")
        records = [Record.model_validate_json(row.record) for row in field.interviews()]
        assert [(r.status, [food.words for food in r.foods]) for r in records] == [
            ("expired", ["mango"]),
            ("expired", ["rice"]),
        ]
        assert "invitation only" in await her.say("people")
        assert "parked" not in await her.join()
    assert her.phone.id[1:] not in caplog.text


async def test_blocking_the_bot_loses_nothing(field):
    field.enrol(*phoned("A1"))
    her = await joined(field, "telegram")
    await her.begin("A1")
    field.bot.telegram.blocked_by.add(her.phone.id)
    assert await her.say("1") is None
    field.bot.telegram.blocked_by.clear()
    assert "parked" in await her.say("/start")
    assert "waking up" in await her.say("A1")


async def test_she_may_write_far_more_than_a_respondent(live):
    async with live.running(sender_messages_per_day=3):
        field = Field(live)
        field.enrol(*phoned("A1", "A2"))
        her = await joined(field)
        for _ in range(29):
            assert "A1" in await her.hurry("people")
        assert await her.phone.provider.post(her.phone.text("people")) == 429


def test_a_whole_day_of_her_messages_is_known_when_twilio_lists_it_again():
    conversation = Conversation(
        address=Address("sms", "+254799000001"), desk=EnumeratorSession(enumerator_id="E1", language="en")
    )
    ids = [f"SM{number}" for number in range(2000)]
    assert all(map(conversation.first_sight, ids)) and not any(map(conversation.first_sight, ids))


async def test_she_is_told_when_no_more_interviews_can_begin_today(live):
    async with live.running(new_conversations_per_day=1):
        field = Field(live)
        field.enrol(*phoned("A1", "A2"))
        her = await joined(field)
        await her.begin("A1")
        await her.hurry("park")
        assert "limit for today" in await her.begin("A2")


async def test_a_respondents_turns_need_no_sql(live):
    async with live.running():
        field, phone, queries = Field(live), live.phone("sms"), []
        field.enrol({"id": "A1", "phone": phone.id, "language": "en"})
        await field.say(phone, "hi")
        event.listen(live.worker.database, "before_cursor_execute", lambda *call: queries.append(call[2]))
        for words in ("1", "stir-fry and ice-cream"):
            assert await field.say(phone, words)
        assert queries and not [query for query in queries if "enumerators" in query]
