import pytest

from bot.conversation.model import MOST_HELD
from bot.conversation.stepper import MOST_IDLE_TURNS
from study.tables import interviews
from testkit.live import ask, reply_to


async def post_all(phone, *texts):
    return [await phone.provider.post(phone.text(text)) for text in texts]


async def test_answers_that_come_too_fast_wait_and_are_taken_in_order(live, storage):
    texts = ["hi", "1", "1", "rice", "tea"]
    async with live.running(sender_messages_per_minute=2, **storage) as bot:
        phone = bot.phone("sms")
        assert await post_all(phone, *texts) == [200] * 5
        assert await bot.unread(phone) == 2
    async with live.running(sender_messages_per_minute=2, **storage) as bot:
        await bot.wait(minutes=1)
        assert await bot.said() == [("text", text) for text in texts]
        assert await bot.unread(phone) == 5


async def test_a_flood_is_refused_but_a_stop_gets_through(live):
    async with live.running(sender_messages_per_minute=2) as bot:
        phone = bot.phone("telegram")
        assert await post_all(phone, *"?" * (MOST_HELD + 3), "STOP") == [200] * (MOST_HELD + 2) + [429, 200]
        await bot.wait(minutes=1)
        assert await bot.said() == [("text", "?"), ("text", "?"), ("optout", "")]


async def test_her_daily_limit_cuts_no_interview_short_but_bars_the_next(live):
    async with live.running(sender_messages_per_day=2) as bot:
        phone = bot.phone("sms")
        assert await post_all(phone, "hi", "1", "2", "START") == [200, 200, 200, 429]
        assert [row.status for row in await bot.rows(interviews)] == ["declined"]
        bot.clock.advance(days=1)
        assert await post_all(phone, "START") == [200]


async def test_an_interview_that_runs_too_long_keeps_her_last_answer_and_tells_her(live):
    async with live.running(turns_per_interview=4) as bot:
        phone = bot.phone("sms")
        replies = [await ask(phone, text) for text in ("hi", "1", "1", "rice")]
        assert "send START" in replies[-1].text
        (row,) = await bot.rows(interviews)
        assert row.status == "expired"
        assert "rice" in row.record


async def test_past_the_days_new_conversations_only_those_under_way_go_on(live, storage):
    async with live.running(new_conversations_per_day=1, **storage) as bot:
        first, second = bot.phone("sms"), bot.phone("telegram")
        assert [*await post_all(first, "hi"), *await post_all(second, "hi")] == [200, 429]
        assert await post_all(first, "1") == [200]
        bot.clock.advance(hours=16)
        assert await post_all(second, "hi") == [200]


@pytest.mark.parametrize(
    ("channel", "address", "replies"),
    [
        ("sms", "+221771234567", 1),
        ("whatsapp", "KE.1349", 1),
        ("telegram", 4242, 1),
        ("sms", "+255621234567", 0),
        ("sms", "+88213000000", 0),
        ("whatsapp", "US.1349", 0),
    ],
)
async def test_nothing_is_sent_to_a_country_that_is_not_allowed(live, channel, address, replies):
    async with live.running(allowed_countries="ke; SN", country="KE") as bot:
        phone = bot.phone(channel, address)
        assert await post_all(phone, "hi") == [200 if replies else 429]
        assert await bot.unread(phone) == replies
        if not replies:
            assert await post_all(phone, "please stop") == [200]
            assert await bot.unread(phone) == 0


async def test_the_daily_cap_turns_newcomers_away_first_and_then_holds_messages(live, storage):
    async with live.running(paid_messages_per_day=5, **storage) as bot:
        phone, newcomer = bot.phone("sms"), bot.phone("whatsapp", "+221771234567")
        for _ in range(4):
            await ask(phone, "?")
        assert await post_all(newcomer, "hi") == [429]
        await ask(phone, "?")
        assert await post_all(phone, "1") == [200]
        assert await bot.unread(phone) == 0
        # With no reply she tries again, which must not give her consent.
        bot.clock.advance(minutes=1)
        assert await post_all(phone, "1") == [200]
        assert [row.question for row in await bot.rows(interviews)] == ["consent"]
        assert await ask(bot.phone("telegram"), "hi")
        bot.clock.advance(hours=16)
        assert await reply_to(phone)
        assert await ask(newcomer, "hi")


async def test_another_bot_is_met_with_silence_but_a_real_answer_still_counts(bot):
    phone, text = bot.phone("telegram"), "hi"
    for _ in range(MOST_IDLE_TURNS + 1):
        await ask(phone, text)
        text = "Thank you for writing. Our office is closed."
    assert await post_all(phone, text) == [200]
    assert await bot.unread(phone) == 0
    await ask(phone, "1")
    assert [row.question for row in await bot.rows(interviews)] == ["consent"]
