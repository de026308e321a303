import socket
from asyncio import to_thread

import pytest

from bot.config.settings import Settings
from bot.errors import UserError
from bot.providers.africastalking.client import AfricasTalkingSettings, post_form
from bot.providers.africastalking.provider import AfricasTalking
from bot.providers.http import Http, NotConnected
from bot.providers.messages import Address, TryLater
from bot.providers.registry import Providers
from bot.store.base import StoreUnavailable
from study.tables import deliveries, undelivered
from testkit.africastalking import SHORT_CODE, FakeAfricasTalking, sent
from testkit.live import ask, reply_to
from testkit.provider import Rejected

ACCOUNT = {"africastalking_username": "mlo", "africastalking_api_key": "key"}


def provider_with(**changes):
    settings = Settings(**changes)
    return AfricasTalking(settings.section(AfricasTalkingSettings), settings)


def test_an_account_without_a_sender_is_valid_and_carries_no_sms():
    assert provider_with(**ACCOUNT).own.has_account and Providers(Settings(**ACCOUNT)).channels == []


@pytest.mark.parametrize(
    ("given", "missing"),
    [
        ({"africastalking_username": "mlo"}, "API_KEY"),
        ({"africastalking_from": "40404"}, "USERNAME"),
        (ACCOUNT | {"africastalking_from": "40404"}, "SECRET"),
    ],
)
def test_what_is_missing_is_named(given, missing):
    with pytest.raises(UserError, match=f"DIETCHAT_AFRICASTALKING_{missing}"):
        provider_with(**given)


def test_the_sandbox_has_its_own_host():
    assert "sandbox" in provider_with(**ACCOUNT | {"africastalking_username": "sandbox"}).own.origin
    assert "sandbox" not in provider_with(**ACCOUNT).own.origin


async def test_a_call_that_was_never_sent_is_told_from_one_that_may_have_been():
    async with FakeAfricasTalking() as fake, Http("Test") as http:
        fake.is_away = True
        with pytest.raises(TryLater) as dropped:
            await post_form(http, provider_with(**fake.settings).own, "/version1/messaging", {})
        assert not isinstance(dropped.value, NotConnected) and fake.dropped == 1
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            own = provider_with(**ACCOUNT, africastalking_api_url=f"http://127.0.0.1:{deaf.getsockname()[1]}").own
            with pytest.raises(NotConnected):
                await post_form(http, own, "/version1/messaging", {})


async def test_its_opt_out_callback_holds_even_for_someone_who_never_wrote(bot_with):
    bot = await bot_with(fake := FakeAfricasTalking())
    phone = bot.phone("sms")
    for _ in range(2):
        assert await fake.post({"senderId": SHORT_CODE, "phoneNumber": phone.id}) == 200
    assert await fake.post(phone.text("hi")) == 200
    assert (await bot.worker.conversation_at(Address("sms", phone.id))).stopped and await bot.unread(phone) == 0


async def test_other_callbacks_change_nothing(bot_with):
    bot = await bot_with(fake := FakeAfricasTalking())
    await ask(phone := bot.phone("sms"), "hi")
    await bot.quiet()
    for form in (
        {"id": fake.last_ids[phone.id], "phoneNumber": phone.id, "status": "Buffered"},
        {"id": "ATXid_of_another_program", "phoneNumber": phone.id, "status": "Failed"},
        {"requestId": "ATQid_1", "phoneNumber": phone.id, "status": "Failed"},
        fake.message("Safaricom", "Win big"),
        {},
    ):
        assert await fake.post(form) == 200
    assert await bot.said() == [("text", "hi")] and await bot.rows(deliveries) == await bot.rows(undelivered) == []


async def test_an_answer_without_recipients_or_sense_is_no_success(bot_with, caplog):
    bot = await bot_with(fake := FakeAfricasTalking())
    fake.faults["messaging"] += [Rejected(201, sent("InvalidSenderId")), Rejected(200, "<html>")]
    assert await fake.post(bot.phone("sms").text("hi")) == 200
    await bot.quiet()
    await bot.wait(minutes=1)
    assert "InvalidSenderId" in caplog.text and fake.calls == ["messaging"] * 2
    assert [row.kind for row in await bot.rows(undelivered)] == ["failed"]


async def test_an_outage_just_after_a_send_does_not_repeat_it(bot_with, monkeypatch):
    async def away(*arguments):
        raise StoreUnavailable("no connection")

    bot = await bot_with(FakeAfricasTalking())
    monkeypatch.setattr(bot.worker.store, "put_note", away)
    await ask(phone := bot.phone("sms"), "hi")
    await bot.quiet()
    await bot.wait(minutes=1)
    assert await bot.unread(phone) == 0


async def test_it_answers_someone_from_a_country_that_it_is_not_known_to_reach(bot_with):
    bot = await bot_with(fake := FakeAfricasTalking())
    phone = bot.phone("sms", "+233231234567")
    assert bot.worker.providers.for_invitation(Address("sms", phone.id), None) is None
    assert await fake.post(phone.text("hi")) == 200 and await reply_to(phone)


@pytest.mark.parametrize(
    ("changes", "balance", "words"),
    [
        ({}, "KES 10.50", None),
        ({}, "KES 0.0000", "balance"),
        ({}, "KES -4.20", "balance"),
        ({"africastalking_from": "MLO"}, "KES 10", "Nobody can reply"),
        ({"africastalking_countries": "KE,UG"}, "KES 10", "in only one"),
        ({"africastalking_secret": "short"}, "KES 10", "is short"),
    ],
)
async def test_what_the_doctor_warns_of(changes, balance, words):
    async with FakeAfricasTalking() as fake:
        fake.balance = balance
        provider = provider_with(**fake.settings | {"africastalking_countries": "KE"} | changes)
        amiss = [found for found in await to_thread(provider.check) if found.status != "ok"]
    assert [(found.status, words in found.message) for found in amiss] == ([("warning", True)] if words else [])
