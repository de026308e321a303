from asyncio import to_thread

import pytest

from bot.config.settings import Settings
from bot.errors import UserError
from bot.providers.android import provider as android
from bot.providers.registry import Providers
from study.tables import deliveries, undelivered
from testkit.android import EVENTS, FakeAndroid, android_error
from testkit.live import LiveBot, ask, eventually
from testkit.turns import default_context

PUBLIC = "https://bot.example.org"
OURS = f"{PUBLIC}/webhooks/android"
DAY = 24 * 3600


async def test_a_send_whose_answer_was_lost_is_not_sent_twice(bot_with):
    bot = await bot_with(fake := FakeAndroid())
    fake.answers_to_lose = 1
    await ask(phone := bot.phone("sms"), "hi")
    await bot.quiet()
    await bot.wait(minutes=1)
    assert fake.calls.count("messages") == 2 and await bot.unread(phone) == 0
    assert await bot.rows(undelivered) == [] and not await bot.worker.store.has_unsent(phone.address)


async def test_a_message_lives_only_for_what_is_left_of_its_day(bot_with):
    bot = await bot_with(fake := FakeAndroid())
    fake.fail_next_send("retry")
    assert await fake.post((phone := bot.phone("sms")).text("hi")) == 200
    await bot.quiet()
    await bot.wait(hours=6)
    assert round(fake.last[phone.id]["ttl"] / 3600) == 18


async def test_the_timestamp_is_signed_and_may_be_as_old_as_the_last_retry(bot_with):
    bot = await bot_with(fake := FakeAndroid())
    event, now = bot.phone("sms").text("hi"), int(bot.clock().timestamp())
    for headers in ({"X-Timestamp": str(now - 60)}, {"X-Timestamp": "soon"}, {"X-Signature": ""}, {"X-Signature": "é"}):
        assert await fake.post(event, **headers) == 403
    assert await fake.post(event, signed_ago=4 * DAY) == 403 and await bot.said() == []
    assert await fake.post(event, signed_ago=2 * DAY) == 200 and await bot.said() == [("text", "hi")]


async def test_every_form_of_a_number_is_one_person_and_the_networks_notices_are_nobody(bot_with):
    bot = await bot_with(fake := FakeAndroid())
    forms = [{"sender": number} for number in ("0712345678", "254712345678", "712345678", "+254712345678")]
    others = [{"sender": name} for name in ("MPESA", "456", "22123", None)]
    for number, sender in enumerate([*forms, {"phoneNumber": "0712345678"}, *others]):
        assert await fake.post(fake.event("sms:received", message=f"hi {number} \ud83c", **sender)) == 200
        await bot.quiet()
    assert await fake.post({"event": "system:ping"}) == 200
    assert {to: inbox.qsize() for to, inbox in fake.inboxes.items()} == {"+254712345678": 5}


async def test_a_receipt_for_each_part_is_one_delivery(bot_with):
    bot = await bot_with(fake := FakeAndroid())
    await ask(phone := bot.phone("sms"), "hi")
    assert len((await ask(phone, "1")).text) > 160
    assert await fake.report(phone, "delivered") == 200
    assert [row.status for row in await bot.rows(deliveries)] == ["delivered"]


async def test_it_registers_each_webhook_once_even_after_a_failure_or_a_move(monkeypatch):
    monkeypatch.setattr(android, "REGISTER_AGAIN_SECONDS", 0.01)
    async with FakeAndroid() as fake:
        live = LiveBot(default_context(), fake)
        fake.webhooks["by-hand"] = {"url": OURS, "event": "sms:received"}
        fake.faults["webhooks"].append(android_error(503, "Away"))
        async with live.running(public_url="http://bot.example.org"):
            await ask(live.phone("sms"), "hi")
        assert "webhooks" not in fake.calls
        async with live.running():
            await eventually(lambda: len(fake.webhooks) == len(EVENTS))
        assert {(each["url"], each["event"]) for each in fake.webhooks.values()} == {(OURS, e) for e in EVENTS}
        async with live.running(public_url="https://new.example.org"):
            await eventually(lambda: sum("new." in each["url"] for each in fake.webhooks.values()) == len(EVENTS))
        assert [id for id, each in fake.webhooks.items() if each["url"] == OURS] == ["by-hand"]


@pytest.mark.parametrize(
    ("public_url", "events", "status", "words"),
    [
        (PUBLIC, EVENTS, "ok", OURS),
        (PUBLIC, EVENTS[1:], "warning", "not set yet"),
        (PUBLIC, (*EVENTS, "sms:received"), "fault", "count twice"),
        (None, (), "warning", "cannot tell the phone"),
    ],
)
async def test_the_doctor_reads_the_webhooks(public_url, events, status, words):
    async with FakeAndroid() as fake:
        fake.webhooks = {number: {"url": OURS, "event": event} for number, event in enumerate(events)}
        (provider,) = Providers(Settings(**fake.settings, public_url=public_url)).all
        *_, last = await to_thread(provider.check)
    assert last.status == status and words in last.message and fake.calls == []


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"android_signing_key": "Ab3dE6g8"}, "SIGNING_KEY: should be 16 or more"),
        ({"android_signing_key": None}, "also needs DIETCHAT_ANDROID_SIGNING_KEY"),
        ({"android_from": "0712345678"}, "country code"),
    ],
)
async def test_unsafe_settings_are_refused(changes, words):
    async with FakeAndroid() as fake:
        with pytest.raises(UserError, match=words):
            Providers(Settings(**fake.settings | changes))
