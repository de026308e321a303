"""Whom SMS and WhatsApp answer, with our own senders in the United States."""

import pytest

from bot.config.settings import Settings
from testkit.live import ask, number_in
from testkit.rounds import TODAY, Field, write_countries, write_study

KENYA, SENEGAL, CUBA, US = map(number_in, ("KE", "SN", "CU", "US"))
SATELLITE, NETWORK, JAMAICA = "+881612345678", "+88213000000", "+18762101234"
EVERY = [KENYA, SENEGAL, CUBA, US, JAMAICA, SATELLITE, NETWORK]


async def answered(bot, channel):
    phones = {number: bot.phone(channel, number) for number in EVERY}
    statuses = {number: await bot.twilio.post(phone.text("hi")) for number, phone in phones.items()}
    replied = [number for number, phone in phones.items() if await bot.unread(phone)]
    assert statuses == {number: 200 if number in replied else 429 for number in EVERY}
    return replied


@pytest.mark.parametrize(
    ("study", "settings", "by_sms", "on_whatsapp"),
    [
        (True, {}, [KENYA], [KENYA]),
        (False, {"country": "SN"}, [SENEGAL], [SENEGAL]),
        (True, {"country": "SN"}, [KENYA, SENEGAL], [KENYA, SENEGAL]),
        (True, {"allowed_countries": "cu us"}, [CUBA, US], [CUBA, US]),
        (True, {"allowed_countries": "*"}, EVERY, EVERY),
        (False, {}, [US], EVERY),
    ],
)
async def test_only_the_studys_countries_are_answered(live, study, settings, by_sms, on_whatsapp):
    if study:
        write_countries(KE="Africa/Nairobi")
    async with live.running(**{"allowed_countries": ""} | settings) as bot:
        assert (await answered(bot, "sms"), await answered(bot, "whatsapp")) == (by_sms, on_whatsapp)


@pytest.mark.parametrize("has_roster", [False, True])
@pytest.mark.parametrize("channel", ["sms", "whatsapp"])
async def test_stop_and_start_open_no_way_in(live, channel, has_roster):
    async with live.running(allowed_countries="", country="KE") as bot:
        if has_roster:
            Field(live).enrol({"id": "A", "phone": KENYA})
        phone = bot.phone(channel, SATELLITE)
        for words in ("STOP", "START", "1", "STOP"):
            await bot.twilio.post(phone.text(words))
        assert await bot.unread(phone) == 0


async def test_a_short_code_answers_any_real_country(live, monkeypatch):
    monkeypatch.setattr("testkit.twilio.SMS_FROM", "40404")
    async with live.running(allowed_countries="") as bot:
        assert await answered(bot, "sms") == [KENYA, SENEGAL, CUBA, US, JAMAICA]


async def test_the_log_says_what_to_set_and_holds_no_number(live, caplog):
    async with live.running(allowed_countries="", country="KE") as bot:
        await bot.twilio.post(bot.phone("sms", CUBA).text("hi"))
    assert "set DIETCHAT_ALLOWED_COUNTRIES=CU,KE" in caplog.text and CUBA[3:] not in caplog.text


async def test_a_roster_names_its_peoples_countries_and_those_of_their_numbers_at_once(live, storage):
    field = Field(live)
    async with live.running(allowed_countries="", **storage) as bot:
        field.enrol({"id": "A", "phone": JAMAICA, "country": "KE"})
        assert await answered(bot, "sms") == [KENYA, JAMAICA]


async def test_a_member_from_a_country_that_the_study_file_lacks_is_invited(live):
    write_study((TODAY, "2026-03-10"))
    field = Field(live)
    async with live.running(allowed_countries=""):
        field.enrol({"id": "A", "phone": CUBA})
        assert (await field.next_message()).to == CUBA


@pytest.mark.parametrize(
    ("written", "meant"),
    [("ke, Sn", {"KE", "SN"}), ("KE SN", {"KE", "SN"}), ("*", {"all"}), (" ALL ", {"all"}), ("ke,*", {"all"})],
)
def test_the_setting_is_read_as_people_write_it(monkeypatch, written, meant):
    monkeypatch.setenv("DIETCHAT_ALLOWED_COUNTRIES", written)
    assert Settings().allowed_countries == meant


@pytest.mark.parametrize("words", ["hi", "please stop", "delete my data"])
async def test_strangers_cannot_use_up_the_cap_and_shut_a_member_out(live, words):
    field = Field(live)
    async with live.running(paid_messages_per_day=10) as bot:
        field.enrol({"id": "A", "phone": KENYA, "language": "en"})
        strangers = [bot.phone("whatsapp", f"+2547000000{number}") for number in range(10, 25)]
        for stranger in strangers:
            assert await bot.twilio.post(stranger.text(words)) == 200
        assert sum([await bot.unread(stranger) for stranger in strangers]) == 1
        assert "agree" in (await ask(bot.phone("sms", KENYA), "hi")).text
