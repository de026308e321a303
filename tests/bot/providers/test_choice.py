"""Which provider carries an SMS, and whether a reply can come back."""

import pytest

from bot.config.settings import Settings
from bot.providers.messages import Address
from bot.providers.registry import Providers
from testkit.africastalking import FakeAfricasTalking
from testkit.android import FakeAndroid
from testkit.live import ask, number_in
from testkit.rounds import TODAY, TOMORROW, Field, add_to_study, write_study
from testkit.twilio import FakeTwilio


def settings_for(name, **own):
    return {f"{name}_{key}": value for key, value in own.items()}


TWILIO = settings_for(
    "twilio", account_sid="AC1", auth_token="t", sms_from="+15550100100", whatsapp_from="+15550100101"
)
AT = settings_for("africastalking", username="u", api_key="k", secret="s", **{"from": "40404"})
ANDROID = settings_for("android", username="u", password="p", signing_key="k" * 16, **{"from": number_in("SN")})
GENERIC = settings_for("generic", url="http://127.0.0.1/?to={{to}}&text={{text}}", secret="s", **{"from": "20202"})


@pytest.mark.parametrize(
    ("settings", "country", "expected"),
    [
        *((TWILIO, country, ("twilio", False)) for country in ("KE", "NG", "ET", "TZ", "IN", "BD", "CI")),
        (TWILIO, "SN", ("twilio", True)),
        (TWILIO | {"twilio_sms_from": "40404"}, "KE", ("twilio", True)),
        (TWILIO | {"twilio_sms_from": "15550100100"}, "KE", ("twilio", False)),
        (TWILIO | {"twilio_sms_from": "+254700000009"}, "KE", ("twilio", True)),
        (TWILIO | {"twilio_sms_from": "+254700000009"}, "TZ", ("twilio", False)),
        (TWILIO | {"twilio_two_way_countries": "ke, ng"}, "NG", ("twilio", True)),
        (TWILIO | AT, "KE", ("africastalking", True)),
        (TWILIO | AT, "IN", ("twilio", False)),
        (AT | {"africastalking_from": "MLO Study"}, "KE", ("africastalking", False)),
        (AT, "SN", None),
        (AT | {"africastalking_countries": "GH"}, "GH", ("africastalking", True)),
        (AT | {"africastalking_countries": "GH"}, "KE", None),
        (ANDROID, "SN", ("android", True)),
        (ANDROID, "KE", None),
        (GENERIC, "BD", ("generic", True)),
        (GENERIC | {"generic_countries": "ET"}, "BD", None),
        (GENERIC | {"generic_carries_replies": "false"}, "BD", ("generic", False)),
        (GENERIC | {"generic_from": "MLO"}, "BD", ("generic", False)),
    ],
)
def test_who_invites_and_whether_replies_come_back(settings, country, expected):
    address = Address("sms", number_in(country))
    provider = Providers(Settings(**settings)).for_invitation(address, None)
    assert (provider and (provider.name, provider.carries_replies(address))) == expected


def test_whatsapp_through_twilio_carries_replies_everywhere():
    assert Providers(Settings(**TWILIO)).all[0].carries_replies(Address("whatsapp", number_in("NG")))


async def test_people_are_never_told_to_write_to_a_name():
    named = AT | {"africastalking_from": "MLO"}
    assert await Providers(Settings(**named)).public_name("sms") is None
    assert await Providers(Settings(**named | GENERIC)).public_name("sms") == "20202"


async def test_a_reply_goes_back_through_the_provider_that_brought_the_message(bot_with):
    bot = await bot_with(FakeTwilio(), FakeAfricasTalking(), FakeAndroid())
    phones = [fake.phone("sms") for fake in reversed(bot.fakes)]
    for phone, words in zip(phones, ("hi", "1", "yes"), strict=True):
        await ask(phone, words)
        assert [await bot.unread(each) for each in phones] == [0, 0, 0]


async def test_with_no_country_named_each_senders_own_is_answered(bot_with):
    bot = await bot_with(FakeTwilio(), android := FakeAndroid(), allowed_countries="")
    assert await ask(android.phone("sms"), "hi") and await ask(bot.twilio.phone("sms", number_in("US")), "hi")
    assert await android.post(android.phone("sms", number_in("SN")).text("hi")) == 429


@pytest.mark.parametrize("chosen", ["africastalking", "android"])
async def test_the_study_file_steers_each_countrys_invitations(live, chosen):
    write_study((TODAY, TOMORROW), channel="sms")
    add_to_study(f'[providers.KE]\nsms = "{chosen}"')
    kenyan, senegalese, field = number_in("KE"), number_in("SN"), Field(live)
    async with FakeAfricasTalking() as africastalking, FakeAndroid() as android:
        live.add(africastalking)
        live.add(android)
        async with live.running():
            field.enrol({"id": "a", "phone": kenyan}, {"id": "b", "phone": senegalese})
            await field.run(live.clock().replace(day=6))
    sent_to = {fake.name: set(fake.inboxes) for fake in live.fakes if fake.inboxes}
    assert sent_to == {chosen: {kenyan}, "twilio": {senegalese}}
