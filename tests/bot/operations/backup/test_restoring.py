"""Backups of a running bot, restored under another."""

import asyncio
from datetime import timedelta

import pytest

from bot.errors import UserError
from bot.simulation.play import play
from bot.store.connect import open_store
from study.tables import interviews
from testkit.live import ask, eventually, number_in, reply_to
from testkit.records import read_records
from testkit.turns import sample_answers, sample_day
from testkit.twilio import twilio_error

OTHER = "+254700000002"


async def say(bot, phone, *texts):
    """Returns the last reply."""
    for text in texts:
        bot.clock.advance(seconds=10)
        reply = await ask(phone, text)
    await bot.quiet()
    return reply


async def stop(bot, phone):
    bot.clock.advance(seconds=10)
    assert await phone.provider.post(phone.text("STOP")) == 200
    await bot.quiet()
    # So that only we can keep messages from her.
    bot.twilio.unsubscribed.clear()


async def is_left_alone(bot, phone):
    assert await phone.provider.post(phone.text("hello")) == 200
    await bot.quiet()
    return await bot.unread(phone) == 0


@pytest.mark.parametrize("kinds", [("sqlite", "redis"), ("redis", "sqlite"), ("cluster", "cluster")], ids="-".join)
async def test_a_restored_interview_is_finished_with_the_undisturbed_score(live, stores, kinds):
    source, target = map(stores, kinds)
    day, answers = sample_day("en"), sample_answers()
    her, other = live.phone("sms", number_in(day.country)), live.phone("sms", OTHER)
    async with live.running(**source.values) as bot:
        await say(bot, her, *answers[:7])
        await say(bot, other, "hi")
        await stop(bot, other)
        await source.backup(bot.clock())
    await target.restore(live.clock())
    assert target.rows() == source.rows() != []
    assert await target.conversations() == await source.conversations()
    async with live.running(**target.values) as bot:
        await say(bot, her, *answers[7:])
        (record,) = read_records(bot.worker.database, unfinished=False)
        assert await is_left_alone(bot, other) and await is_left_alone(bot, live.phone("whatsapp", OTHER))
    rehearsed = play(day, live.context, "sms").record
    assert (record.score, record.foods, record.amounts) == (rehearsed.score, rehearsed.foods, rehearsed.amounts)


async def test_a_restored_timer_fires(live, stores):
    source, target = stores(), stores("redis")
    async with live.running(**source.values) as bot:
        await say(bot, live.phone("sms"), "hi")
    await source.backup(live.clock())
    live.clock.advance(days=2)
    await target.restore(live.clock())
    async with live.running(**target.values) as bot:
        await eventually(lambda: [r.status for r in read_records(bot.worker.database, unfinished=True)] == ["expired"])


@pytest.mark.parametrize(("minutes", "is_sent"), [(1, True), (60, False)])
async def test_an_unsent_question_goes_out_if_fresh_and_else_when_she_writes(live, stores, minutes, is_sent):
    source, target, her = stores("redis"), stores(), live.phone("sms")
    live.twilio.faults["Messages"] = [twilio_error(20429, 429)] * 50
    async with live.running(**source.values) as bot:
        assert await her.provider.post(her.text("hi")) == 200
        assert (await source.backup(bot.clock()))["unsent messages"] == 1
    live.twilio.faults.clear()
    live.clock.advance(minutes=minutes)
    await target.restore(live.clock())
    async with live.running(**target.values) as bot:
        await bot.quiet()
        assert await bot.unread(her) == is_sent
        assert "English" in (await reply_to(her) if is_sent else await say(bot, her, "2")).text


@pytest.mark.parametrize("lost", ["everything", "conversations"])
async def test_her_answer_to_a_later_question_does_not_answer_the_restored_one(live, stores, lost):
    source, target, her = stores(), stores(), live.phone("sms")
    async with live.running(**source.values) as bot:
        restored_question = await say(bot, her, "hi", "1")
        await source.backup(bot.clock())
        await say(bot, her, "1")
    if lost == "everything":
        live.clock.advance(hours=1)
    else:
        target = type(target)(target.values | {"database_url": source.settings.records_url})
    await target.restore(live.clock(), merge=True)
    async with live.running(**target.values) as bot:
        assert await say(bot, her, "2") == restored_question


@pytest.mark.parametrize("lost", ["nothing", "conversations", "records"])
async def test_a_later_opt_out_outlives_the_restore(live, stores, lost):
    source, spare = stores("redis"), stores()
    her, finisher, newcomer = (live.phone("sms", f"+25470000000{n}") for n in range(3))
    async with live.running(**source.values) as bot:
        await say(bot, her, "hi")
        await say(bot, finisher, *sample_answers())
        await source.backup(bot.clock())
        await say(bot, newcomer, "hi")
        for phone in (her, finisher, newcomer):
            await stop(bot, phone)
    gone = {"conversations": {"redis_url": None}, "records": {"database_url": None}}.get(lost, {})
    target = type(source)(source.values | spare.values | gone)
    before = target.rows(), await target.conversations()
    with pytest.raises(UserError, match="--merge"):
        await target.restore(live.clock())
    assert (target.rows(), await target.conversations()) == before
    await target.restore(live.clock(), merge=True)
    assert lost == "records" or target.rows() == before[0]
    async with live.running(**target.values) as bot:
        for phone in (her, finisher, newcomer, live.phone("whatsapp", her.id)):
            assert await is_left_alone(bot, phone)
        assert (await say(bot, her, "START")).text


async def test_a_newer_backup_finishes_the_targets_record_and_a_repeat_changes_nothing(live, stores):
    source, target, her, answers = stores(), stores("redis"), live.phone("sms"), sample_answers()
    for part in (answers[:4], answers[4:]):
        # The bot stops first, as its background work would change the source after the backup.
        async with live.running(**source.values) as bot:
            await say(bot, her, *part)
        await source.backup(live.clock())
        await target.restore(live.clock(), merge=True)
    once = target.rows(), await target.conversations()
    await target.restore(live.clock(), merge=True)
    assert (target.rows(), await target.conversations()) == once and once[0] == source.rows()


@pytest.mark.parametrize(("minutes", "note"), [(1, "value"), (60, None)])
async def test_notes_come_only_from_a_fresh_backup(live, stores, minutes, note):
    source, target = stores(), stores()
    async with open_store(source.settings) as store:
        await store.put_note("catch-up:sms", "value")
    await source.backup(live.clock())
    await target.restore(live.clock() + timedelta(minutes=minutes))
    async with open_store(target.settings) as store:
        assert await store.note("catch-up:sms") == note


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_a_backup_under_load_has_every_turn_that_its_conversations_have(live, stores, kind):
    source = stores(kind)

    async def talk(phone):
        for text in sample_answers()[:8]:
            await ask(phone, text)

    async with live.running(**source.values) as bot:
        phones = [live.phone("sms", f"+25470000000{n}") for n in range(8)]
        await asyncio.gather(*(ask(phone, "hi") for phone in phones))
        await asyncio.gather(source.backup(bot.clock()), *map(talk, phones))
    target = stores()
    await target.restore(live.clock())
    rows, conversations = target.rows(), await target.conversations()
    assert len(conversations) == len(phones) == sum(table == interviews.name for table, _ in rows)
    lines = {(row["interview_id"], row["turn"]) for table, row in rows if table == "transcripts"}
    for conversation, _ in conversations.values():
        assert lines >= {(conversation.current, turn + 1) for turn in range(conversation.state.turns)}
