"""A simulated respondent takes the whole interview through each provider's real SDK."""

import asyncio
from dataclasses import replace
from random import Random

import pytest

from bot.simulation.child import Child, random_day
from bot.simulation.play import MOST_REPLIES, play
from bot.simulation.respondent import Respondent
from bot.simulation.week import WeekRespondent, random_week, voice_at
from study.tables import transcripts, undelivered
from testkit.calcium import true_mg
from testkit.live import ask, number_in, reply_to
from testkit.records import read_records
from testkit.turns import sample_day


def as_read(message):
    """A list row's number is no part of its label."""
    buttons = (replace(b, description="") if b.description.isdigit() else b for b in message.buttons)
    return replace(message, buttons=tuple(buttons))


async def interview(bot, channel, day, *address):
    phone = bot.phone(channel, *(address or (() if channel == "telegram" else (number_in(day.country),))))
    return phone, await answer_all(bot, phone, Respondent(day, bot.context, channel))


async def answer_all(bot, phone, respondent):
    received, reply = [], respondent.greeting()
    while reply and len(received) < MOST_REPLIES:
        payload = reply.text
        if reply.payload:
            payload = phone.tap(received[-1], next(b for b in received[-1].buttons if b.payload == reply.payload))
        bot.clock.advance(seconds=10)
        received.append(await ask(phone, payload))
        reply = respondent.reply([as_read(received[-1])])
        if not reply and await bot.unread(phone):
            # A long read-back comes in two messages.
            received.append(await reply_to(phone))
            reply = respondent.reply([as_read(part) for part in received[-2:]])
    await bot.quiet()
    return received


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("channel", ["telegram", "whatsapp", "sms"])
async def test_the_stored_score_is_the_rehearsed_one(live, storage, channel, language):
    day = sample_day(language)
    async with live.running(country=day.country, **storage) as bot:
        _, received = await interview(bot, channel, day)
        (record,) = read_records(bot.worker.database, unfinished=False)
        rehearsed = play(day, bot.context, channel).record
        assert (record.channel, record.language, record.country) == (channel, language, day.country)
        assert (record.score, record.foods, record.amounts) == (rehearsed.score, rehearsed.foods, rehearsed.amounts)
        assert len(await bot.rows(transcripts)) == len(received)
        assert await bot.rows(undelivered) == []
    assert any(message.buttons for message in received) == (channel != "sms")
    assert any(message.picture for message in received) == (channel != "sms")


@pytest.mark.parametrize(("channel", "language"), [("telegram", "en"), ("whatsapp", "fr"), ("sms", "fr")])
async def test_a_week_of_all_45_calcium_items_gets_through(live, channel, language):
    live.context = replace(live.context, options=replace(live.context.options, instrument="calcium"))
    week = random_week(Random(1), items=45)
    async with live.running() as bot:
        respondent = WeekRespondent(week, 6, voice_at(6, bot.context, language, channel), Random(1), slips=0.1)
        received = await answer_all(bot, bot.phone(channel), respondent)
        (record,) = read_records(bot.worker.database, unfinished=False)
        assert await bot.rows(undelivered) == []
    assert record.calcium.mg_per_day == pytest.approx(true_mg(week), abs=0.1)
    assert {message.picture for message in received} == ({None} if channel == "sms" else {None, "glasses", "bowls"})


@pytest.mark.parametrize(("channel", "language"), [("telegram", "fr"), ("whatsapp", "fr"), ("sms", "en")])
async def test_a_mesa_day_gets_through(live, channel, language):
    live.context = replace(live.context, options=replace(live.context.options, instrument="mesa"))
    day = random_day(1, language)
    async with live.running() as bot:
        await answer_all(bot, bot.phone(channel), Child(day, bot.context, channel))
        (record,) = read_records(bot.worker.database, unfinished=False)
        assert await bot.rows(undelivered) == []
    assert record.mesa.items == day.items


async def test_on_redis_cluster_the_url_of_one_node_is_all_it_takes(live, cluster, postgres_url):
    day = sample_day("en")
    people = [("telegram", 1), ("telegram", 2), *((c, f"+25471234567{n}") for c in ("sms", "whatsapp") for n in (1, 2))]
    async with live.running(country=day.country, redis_url=cluster[1].url, database_url=postgres_url) as bot:
        phone = bot.phone("sms", "+254700000001")
        await ask(phone, "hi")
        await asyncio.gather(*(interview(bot, channel, day, address) for channel, address in people))
        records = list(read_records(bot.worker.database, unfinished=False))
        assert len(records) == len(people)
        for record in records:
            assert record.score.categories == play(day, bot.context, record.channel).record.score.categories
        assert all(node.call("KEYS", "*:conversation:*") for node in cluster)

        cluster[2].kill()
        assert await bot.status_of("/readyz") == 503
        await asyncio.to_thread(cluster[2].start)
        async with asyncio.timeout(30):
            while await bot.status_of("/readyz") != 200:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        await ask(phone, "1")


async def test_whatsapp_has_pictures_with_no_public_url(live):
    async with live.running(public_url=None) as bot:
        _, received = await interview(bot, "whatsapp", sample_day("en"))
    assert any(message.picture == "cubes" for message in received)


async def test_a_correction_that_she_begins_and_drops_leaves_the_finished_record(bot):
    phone, _ = await interview(bot, "sms", sample_day("en"))
    finished = list(read_records(bot.worker.database, unfinished=False))
    await ask(phone, "back")
    await bot.quiet()
    assert list(read_records(bot.worker.database, unfinished=True)) == finished != []
