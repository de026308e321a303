import asyncio
import json

import pytest

from study.tables import interviews, transcripts
from testkit.live import ask, eventually, reply_to
from testkit.telegram import SECRET
from testkit.twilio import signature

CHANNELS = ["telegram", "whatsapp", "sms"]


async def test_a_wrong_telegram_secret_is_refused(bot):
    for secret in [None, "", "wrong", "é"]:
        assert await bot.telegram.post(bot.phone("telegram").text("hi"), secret) == 403
    assert await bot.rows(interviews) == []


async def test_with_no_secret_set_the_webhook_takes_only_the_one_given_to_telegram(live):
    async with live.running(telegram_secret=None) as bot:
        await eventually(lambda: bot.telegram.webhook)
        assert bot.telegram.webhook["url"] == "https://bot.example.org/webhooks/telegram"
        assert "callback_query" in json.loads(bot.telegram.webhook["allowed_updates"])
        update = bot.phone("telegram").text("hi")
        assert await bot.telegram.post(update, None) == 403
        assert await bot.telegram.post(update, bot.telegram.webhook["secret_token"]) == 200


async def test_a_wrong_twilio_signature_is_refused(bot):
    form = bot.phone("sms").text("hi")
    forged = [
        signature("https://bot.example.org/webhooks/twilio", form | {"Body": "other"}),
        signature(f"{bot.url}/webhooks/twilio", form),
        "é",
        "",
    ]
    for headers in [{}, *({"X-Twilio-Signature": value} for value in forged)]:
        assert await bot.twilio.post(form, headers) == 403
    assert await bot.rows(interviews) == []
    assert await bot.twilio.post(form, query="?study=a%20b") == 200


@pytest.mark.parametrize("header", ["Host", "X-Forwarded-Host"])
async def test_behind_a_tls_proxy_a_signature_holds_with_no_public_url(live, header):
    async with live.running(public_url=None) as bot:
        form = bot.phone("sms").text("hi")
        signed = {"X-Twilio-Signature": signature("https://diet.example.org/webhooks/twilio", form)}
        assert await bot.twilio.post(form, signed | {header: "other.example.org:x"}) == 403
        assert await bot.twilio.post(form, signed | {header: "diet.example.org"}) == 200


async def test_a_channel_with_no_settings_is_off(live):
    async with live.running(telegram_token=None, twilio_whatsapp_from=None) as bot:
        assert await bot.telegram.post(bot.phone("telegram").text("hi")) == 404
        assert await bot.twilio.post(bot.phone("whatsapp").text("hi")) == 404
        assert await ask(bot.phone("sms"), "hi")


@pytest.mark.parametrize("channel", CHANNELS)
async def test_a_redelivery_changes_nothing(live, storage, channel):
    async with live.running(**storage) as bot:
        phone = bot.phone(channel)
        greeting, answer = phone.text("hi"), phone.text("1")
        for payload in (greeting, answer, greeting):
            assert await asyncio.gather(*(phone.provider.post(payload) for _ in range(3))) == [200] * 3
        assert await bot.unread(phone) == 2
        assert [(row.turns, row.question) for row in await bot.rows(interviews)] == [(2, "consent")]


@pytest.mark.parametrize("channel", ["telegram", "whatsapp"])
async def test_an_old_button_does_not_answer_a_new_question(bot, channel):
    phone = bot.phone(channel)
    languages = await ask(phone, "hi")
    consent = await ask(phone, phone.tap(languages, languages.buttons[0]))
    again = await ask(phone, phone.tap(languages, languages.buttons[0]))
    assert again.buttons == consent.buttons != languages.buttons
    assert [row.question for row in await bot.rows(interviews)] == ["consent"]
    await eventually(lambda: not bot.telegram.open_taps)


async def test_a_tap_too_late_to_acknowledge_still_counts(bot):
    phone = bot.phone("telegram")
    languages = await ask(phone, "hi")
    tap = phone.tap(languages, languages.buttons[0])
    bot.telegram.open_taps.clear()
    await ask(phone, tap)
    assert [row.question for row in await bot.rows(interviews)] == ["consent"]


@pytest.mark.parametrize("channel", CHANNELS)
async def test_a_voice_note_gets_the_question_again(bot, channel):
    phone = bot.phone(channel)
    question = await ask(phone, "hi")
    again = await ask(phone, phone.voice_note())
    assert again.text.endswith(question.text)
    assert again.text != question.text


async def test_telegrams_other_updates_are_answered_once_or_ignored(bot):
    telegram, phone = bot.telegram, bot.phone("telegram")
    await ask(phone, "hi")
    updates = [
        telegram.message(phone.id, sticker={"file_id": "s"}),
        telegram.message(phone.id, "edited_message", text="1"),
        *(telegram.message(phone.id, photo=[], media_group_id="9") for _ in range(3)),
        telegram.message(phone.id, photo=[], caption="my\0lunch"),
        telegram.message(phone.id, pinned_message={}),
        telegram.message(phone.id, "edited_message", location={}),
        telegram.message(-100, chat_type="supergroup", text="hi"),
        telegram.tap(phone.id, "not ours"),
        {"update_id": 9000, "poll": {}},
        ["not an update"],
    ]
    for update in updates:
        assert await telegram.post(update) == 200
    rows = await bot.rows(transcripts, transcripts.c.turn)
    assert [(row.kind, row.said) for row in rows[1:]] == [
        ("attachment", ""),
        ("edit", "1"),
        ("attachment", ""),
        ("text", "my lunch"),
    ]
    assert await bot.unread(phone) == 4


async def test_a_delivery_receipt_is_not_her_message(bot):
    assert await bot.twilio.post(bot.twilio.message("+15550100100", MessageStatus="delivered")) == 200
    assert await bot.rows(interviews) == []


async def test_a_whatsapp_user_with_no_number_is_placed_by_her_user_id(live):
    async with live.running(country="SN") as bot:
        await ask(bot.phone("whatsapp", "US.1349120865530274"), "hi")
        await ask(bot.phone("whatsapp", "+254712345678"), "hi")
        assert [row.country for row in await bot.rows(interviews, interviews.c.started_at)] == ["US", "KE"]


@pytest.mark.parametrize("route", ["telegram", "twilio"])
async def test_a_huge_request_is_refused(bot, route):
    headers = {"X-Telegram-Bot-Api-Secret-Token": SECRET}
    async with bot.telegram.http.post(f"{bot.url}/webhooks/{route}", data=b"x" * 300_000, headers=headers) as response:
        assert response.status == 413


async def test_messages_sent_without_waiting_are_answered_in_order(bot):
    phone = bot.phone("sms")
    for text in ("hi", "1", "1"):
        assert await bot.twilio.post(phone.text(text)) == 200
    received = [(await reply_to(phone)).text for _ in range(3)]
    rows = await bot.rows(transcripts, transcripts.c.turn)
    for text, row in zip(received, rows, strict=True):
        assert text.startswith(json.loads(row.replies)[0]["text"])


async def test_only_the_cube_pictures_are_served(bot):
    for name, status in [("cube-10", 200), ("cube-11", 404), ("..%2Fcubes", 404)]:
        async with bot.twilio.http.head(f"{bot.url}/pictures/{name}.jpg") as response:
            assert response.status == status
