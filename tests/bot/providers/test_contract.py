"""What every provider guarantees. A provider joins by one line of `FAKES`."""

import json
import logging
from asyncio import to_thread

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.logs import JsonLines
from bot.providers.messages import Address
from bot.store.base import StoreUnavailable
from dialogues.engine.messages import Message
from study.tables import deliveries, undelivered
from testkit.africastalking import FakeAfricasTalking
from testkit.android import FakeAndroid
from testkit.generic import FakeAggregator, FakeKannel
from testkit.live import LiveBot, ask, eventually, reply_to
from testkit.meta import FakeMeta
from testkit.telegram import FakeTelegram
from testkit.turns import default_context
from testkit.twilio import FakeTwilio

FAKES = [
    FakeTelegram,
    FakeTwilio,
    FakeAfricasTalking,
    FakeAndroid,
    FakeKannel,
    FakeAggregator,
    FakeMeta,
]
OTHER_SCRIPTS = 'እንጀራ በላሁ، خبز وفول, दाल भात 🍲 & 1+1=2 100% <b> "é" \\ {{to}}'


@pytest.fixture(
    params=[(fake, channel) for fake in FAKES for channel in fake.channels],
    ids=lambda pair: f"{pair[0].__name__}-{pair[1]}",
)
async def phone(request):
    kind, channel = request.param
    async with kind() as fake:
        yield fake.phone(channel, 712345678 if channel == "telegram" else "+254712345678")
    assert fake.broken_rules == []


@pytest.fixture
def fake(phone):
    return phone.provider


@pytest.fixture
async def bot(fake, caplog):
    """The bot with this provider alone. Whatever a test does, no secret or phone number may reach the log."""
    caplog.set_level(logging.INFO, "bot")
    async with LiveBot(default_context(), fake).running() as bot:
        yield bot
    records = caplog.get_records("setup") + caplog.get_records("call")
    # The bot's own lines are also read as they were before the formatter hid anything.
    ours = [record.getMessage() for record in records if record.name.startswith("bot")]
    log = "\n".join([*map(JsonLines().format, records), *ours])
    assert [private for private in (*fake.secrets, "712345678", "72200000") if private in log] == []
    assert '"errors"' not in log


async def tell(bot, phone, text):
    async def decide(conversation, now):
        return conversation.notice(Message(text), now)

    await bot.worker.conversations.change(phone.address, decide)
    await bot.quiet()


async def is_opted_out(bot, phone):
    await bot.quiet()
    return (await bot.worker.conversation_at(Address.parse(phone.address))).stopped


async def failures_noted(bot):
    return [row.kind for row in await bot.rows(undelivered)]


async def test_a_forged_request_gets_403_and_changes_nothing(bot, fake, phone):
    webhook = phone.text("hi")
    assert await fake.forge(webhook) == 403
    assert await bot.said() == [] and await bot.unread(phone) == 0
    assert await ask(phone, webhook)


async def test_a_redelivery_changes_nothing_but_the_same_words_again_are_a_new_answer(bot, fake, phone):
    await ask(phone, "hi")
    await ask(phone, webhook := phone.text("1"))
    assert await fake.post(webhook) == 200
    assert await bot.unread(phone) == 0
    await bot.wait(seconds=10)
    await ask(phone, "1")
    assert await fake.post(webhook) == 200
    assert await bot.said() == [("text", "hi"), ("text", "1"), ("text", "1")] and await bot.unread(phone) == 0


async def test_nothing_is_acknowledged_while_the_store_is_away(bot, fake, phone, monkeypatch):
    async def away(*arguments):
        raise StoreUnavailable("no connection")

    webhook = phone.text("hi")
    with monkeypatch.context() as patch:
        patch.setattr(bot.worker.store, "commit", away)
        assert await fake.post(webhook) == 503
        assert await bot.unread(phone) == 0
    await ask(phone, webhook)
    assert await bot.said() == [("text", "hi")] and await bot.unread(phone) == 0


async def test_a_send_that_fails_for_now_is_tried_again(bot, fake, phone):
    await ask(phone, "hi")
    fake.faults[fake.sends[0]] += fake.failures()["retry"]
    await tell(bot, phone, "Asante")
    for _ in fake.failures()["retry"]:
        assert await bot.unread(phone) == 0
        await bot.wait(minutes=1)
    assert (await reply_to(phone)).text == "Asante"
    assert await failures_noted(bot) == [] and await bot.unread(phone) == 0


async def test_a_send_whose_connection_drops_is_tried_again(bot, fake, phone):
    await ask(phone, "hi")
    await bot.quiet()
    fake.is_away = True
    await tell(bot, phone, "Asante")
    await eventually(lambda: fake.dropped)
    fake.is_away = False
    await bot.wait(minutes=1)
    assert (await reply_to(phone)).text == "Asante"
    assert await failures_noted(bot) == [] and await bot.unread(phone) == 0


async def test_a_send_that_fails_for_good_is_noted_and_holds_up_no_other(bot, fake, phone):
    await ask(phone, "hi")
    for refusal in fake.failures()["failed"]:
        fake.faults[fake.sends[0]].append(refusal)
        await tell(bot, phone, "Refused")
    await tell(bot, phone, "Asante")
    await bot.wait(minutes=1)
    assert (await reply_to(phone)).text == "Asante" and await bot.unread(phone) == 0
    assert await failures_noted(bot) == ["failed"] * len(fake.failures()["failed"])
    assert not await is_opted_out(bot, phone)


async def test_only_a_send_that_is_refused_as_blocked_opts_out(bot, fake, phone):
    way = "opted_out" if "opted_out" in fake.failures() else "failed"
    for words in ("hi", "1", "1"):
        await ask(phone, words)
        await bot.wait(seconds=10)
    fake.fail_next_send(way)
    assert await fake.post(phone.text("ugali")) == 200
    assert await failures_noted(bot) == [way]
    assert await is_opted_out(bot, phone) == (way == "opted_out")


async def test_receipts_fold_in_the_same_way_and_bear_repeating(bot, fake, phone):
    assert bot.worker.providers.all[0].sends_receipts == bool(fake.reports)
    for number, outcome in enumerate(fake.reports):
        other, before = fake.phone(phone.channel, f"+25472200000{number}"), await failures_noted(bot)
        question = await ask(other, "hi")
        await bot.quiet()
        assert [await fake.report(other, outcome), await fake.report(other, outcome)] == [200, 200]
        await bot.wait(minutes=2)
        if outcome == "retry":
            assert (await reply_to(other)).text == question.text
        assert await bot.unread(other) == 0
        noted = [outcome] if outcome in ("failed", "opted_out") else []
        assert sorted(await failures_noted(bot)) == sorted(before + noted)
        assert await is_opted_out(bot, other) == (outcome == "opted_out")
    delivered = [row for row in await bot.rows(deliveries) if row.status == "delivered"]
    assert len(delivered) == ("delivered" in fake.reports)


async def test_stop_holds_until_start(bot, fake, phone):
    await ask(phone, "hi")
    assert await fake.post(phone.text("STOP")) == 200
    await bot.wait(seconds=10)
    confirmations = await bot.unread(phone)
    assert await fake.post(phone.text("ugali")) == 200
    await bot.wait(hours=2)
    assert await bot.unread(phone) == confirmations <= 1 and ("text", "ugali") not in await bot.said()
    assert await fake.post(phone.text("START")) == 200
    assert not await is_opted_out(bot, phone) and await bot.unread(phone) == confirmations + 1


async def test_text_in_any_script_survives_both_ways(bot, phone):
    for words in ("hi", "1", "1", OTHER_SCRIPTS):
        await ask(phone, words)
        await bot.wait(seconds=10)
    assert (await bot.said())[-1] == ("text", OTHER_SCRIPTS)
    await tell(bot, phone, OTHER_SCRIPTS)
    assert (await reply_to(phone)).text == OTHER_SCRIPTS


async def test_a_long_message_is_not_cut(bot, phone):
    await ask(phone, "hi")
    for word in ("ugali", "እንጀራ"):
        words = [f"{word}{number}" for number in range(250)]
        await tell(bot, phone, " ".join(words))
        parts = [(await reply_to(phone)).text for _ in range(await bot.unread(phone))]
        assert " ".join(parts).split() == words


async def test_the_doctor_passes_a_sound_provider_and_fails_a_broken_one(bot, fake):
    async def statuses(**changes):
        settings = fake.settings | {"public_url": fake.public_url} | changes
        env = {f"DIETCHAT_{name.upper()}": str(value) for name, value in settings.items()}
        result = await to_thread(CliRunner().invoke, app, ["doctor", "--json"], env=env, catch_exceptions=False)
        assert [secret for secret in (*fake.secrets, *changes.values()) if secret in result.output] == []
        findings = [found for found in json.loads(result.stdout)["findings"] if found["check"] == fake.name]
        assert "unexpected" not in str(findings)
        return {found["status"] for found in findings}

    sound = await statuses()
    assert "ok" in sound and "fault" not in sound
    assert not fake.wrong_login or "fault" in await statuses(**fake.wrong_login)
    fake.is_away = True
    assert "fault" in await statuses()
    assert not set(fake.sends).intersection(fake.calls)
