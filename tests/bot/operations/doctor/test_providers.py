import socket
from asyncio import to_thread

import pytest

from bot.operations.doctor import examination
from testkit.africastalking import FakeAfricasTalking
from testkit.rounds import write_study
from testkit.servers import free_port
from testkit.twilio import twilio_error

PUBLIC = "https://bot.example.org"
OURS = f"{PUBLIC}/webhooks/telegram"


@pytest.mark.parametrize(
    ("public_url", "info", "status", "words"),
    [
        ("", {}, "ok", "can poll"),
        ("", {"url": OURS}, "fault", "deleteWebhook"),
        (PUBLIC, {}, "warning", "not set yet"),
        (PUBLIC, {"url": OURS, "last_error_message": "Long ago"}, "ok", OURS),
        (PUBLIC, {"url": "https://old.example.org/s3cret"}, "fault", "old.example.org"),
        (PUBLIC, {"url": OURS, "last_error_message": "Bad Gateway", "pending_update_count": 7}, "fault", "Bad Gateway"),
    ],
)
async def test_telegrams_webhook(doctor, telegram, public_url, info, status, words):
    telegram.info |= info
    said = await to_thread(doctor, "telegram", public_url=public_url, **telegram.settings)
    assert said.keys() == {"ok", status} and words in said[status] and "@our_study_bot" in said["ok"]


@pytest.mark.parametrize(("check", "setting"), [("telegram", "telegram_token"), ("twilio", "twilio_auth_token")])
async def test_a_wrong_token_is_named_but_not_shown(doctor, telegram, twilio, check, setting):
    said = await to_thread(doctor, check, **telegram.settings | twilio.settings | {setting: "1:s3cret"})
    assert said.keys() == {"fault"} and setting.upper() in said["fault"]


@pytest.mark.parametrize("check", ["telegram", "twilio"])
async def test_a_provider_that_is_away(doctor, telegram, twilio, check):
    away = {f"{check}_api_url": f"http://127.0.0.1:{free_port()}"}
    assert "network" in (await to_thread(doctor, check, **telegram.settings | twilio.settings | away))["fault"]


async def test_a_provider_that_never_answers_is_left_behind(doctor, telegram, twilio, monkeypatch):
    monkeypatch.setattr(examination, "SERVER_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = twilio.settings | {"twilio_api_url": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        assert "did not end within" in (await to_thread(doctor, "twilio", **settings))["fault"]


@pytest.mark.parametrize("sender", [{}, {"twilio_sms_from": "40404"}])
async def test_a_sound_twilio_account(doctor, twilio, sender):
    said = await to_thread(doctor, "twilio", public_url=PUBLIC, **twilio.settings | sender)
    assert said.keys() == {"ok"} and "SMS sender" in said["ok"] and "WhatsApp sender" in said["ok"]


@pytest.mark.parametrize(
    ("part", "change", "status", "words"),
    [
        ("account", {"status": "suspended"}, "fault", "suspended"),
        ("account", {"type": "Trial"}, "warning", "verified numbers"),
        ("number", {"phone_number": "+15550100199"}, "fault", "SMS_FROM is not"),
        ("number", {"capabilities": {"sms": False}}, "fault", "cannot carry SMS"),
        ("number", {"sms_url": ""}, "fault", f"{PUBLIC}/webhooks/twilio#rc=3"),
        ("number", {"sms_url": "https://old.example.org/s3cret"}, "fault", "old.example.org"),
        ("number", {"sms_url": f"{PUBLIC}/webhooks/twilio"}, "warning", "not retry"),
        ("number", {"sms_method": "GET"}, "fault", "by GET"),
        ("number", {"sms_application_sid": "AP1"}, "warning", "TwiML app"),
        ("sender", {"status": "OFFLINE"}, "fault", "OFFLINE"),
        ("sender", {"sender_id": "whatsapp:+15550100199"}, "fault", "WHATSAPP_FROM is not"),
        ("sender", {"webhook": None}, "fault", "WhatsApp sender has no webhook"),
    ],
)
async def test_what_can_be_wrong_at_twilio(doctor, twilio, part, change, status, words):
    getattr(twilio, part).update(change)
    said = await to_thread(doctor, "twilio", public_url=PUBLIC, **twilio.settings)
    assert said.keys() == {"ok", status} and words in said[status]


async def test_senders_that_cannot_be_listed_are_left_to_the_operator(doctor, twilio):
    twilio.faults["/v2/Channels/Senders"].append(twilio_error(20404, 404))
    said = await to_thread(doctor, "twilio", public_url=PUBLIC, **twilio.settings)
    assert said.keys() == {"ok", "warning"} and "does not list its whatsapp" in said["warning"]


@pytest.mark.parametrize(
    ("digit", "status", "words"), [("0", "ok", "is approved"), ("1", "fault", "rejected"), ("2", "fault", "20404")]
)
async def test_the_whatsapp_template(doctor, twilio, digit, status, words):
    template = {"twilio_whatsapp_template": "HX" + digit * 32}
    assert words in (await to_thread(doctor, "twilio", public_url=PUBLIC, **twilio.settings, **template))[status]


async def test_routes_that_study_check_refuses_are_a_fault(doctor, twilio):
    write_study(("2026-03-05", "2026-03-18"))
    settings = twilio.settings | {"twilio_two_way_countries": ""}
    assert "nobody could answer" in (await to_thread(doctor, "study", **settings))["fault"]
    assert "fault" not in await to_thread(doctor, "study", public_url=PUBLIC, **settings)


async def test_an_account_that_only_sends_airtime_is_checked(doctor):
    async with FakeAfricasTalking() as fake:
        settings = fake.settings | {"africastalking_from": ""}
        assert "The login works" in (await to_thread(doctor, "airtime", **settings))["ok"]
        wrong = settings | {"africastalking_api_key": "s3cret", "africastalking_secret": ""}
        said = await to_thread(doctor, "airtime", **wrong)
    assert "refuses the login" in said["fault"] and "DIETCHAT_AFRICASTALKING_SECRET" in said["warning"]
