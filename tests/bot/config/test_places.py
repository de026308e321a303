from datetime import date
from zoneinfo import ZoneInfo

import phonenumbers
import pytest

from bot.config.places import Place, locate, zones_of
from study.tables import interviews
from testkit.live import ask
from testkit.rounds import write_countries

PROGRAMME = Place("SN", "Africa/Dakar")


@pytest.mark.parametrize(
    ("phone", "country", "zone"),
    [
        ("+254712345678", "KE", "Africa/Nairobi"),
        ("+33612345678", "FR", "Europe/Paris"),
        ("+14155552671", "US", "America/Los_Angeles"),
        ("+15550000001", "US", "America/New_York"),
        ("+61412345678", "AU", "Australia/Sydney"),
        ("+6281234567890", "ID", "Asia/Jakarta"),
        ("+243991234567", "CD", "Africa/Kinshasa"),
        ("+34612345678", "ES", "Europe/Madrid"),
        ("+447400123456", "GB", "Europe/London"),
        ("+5215512345678", "MX", "America/Mexico_City"),
        ("+211977123456", "SS", "Africa/Juba"),
        ("+213551234567", "DZ", "Africa/Algiers"),
        ("+218912345678", "LY", "Africa/Tripoli"),
        ("+212650123456", "MA", "Africa/Casablanca"),
        ("+50581234567", "NI", "America/Managua"),
        ("+25400000", "KE", "Africa/Nairobi"),
    ],
)
def test_a_number_tells_the_place(phone, country, zone):
    assert locate(phone, PROGRAMME) == Place(country, zone)


@pytest.mark.parametrize("address", ["254712345678", "US.13491208655302741918", "+80012345678", "+999123", ""])
def test_other_addresses_take_the_programmes_place(address):
    assert locate(address, PROGRAMME) == PROGRAMME


def test_the_programmes_zone_settles_a_choice():
    assert locate("+61412345678", Place(None, "Australia/Perth")) == Place("AU", "Australia/Perth")


def test_every_countrys_mobile_gets_a_real_zone():
    for region in phonenumbers.SUPPORTED_REGIONS:
        if number := phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE):
            place = locate(f"+{number.country_code}{phonenumbers.national_significant_number(number)}", PROGRAMME)
            assert ZoneInfo(place.timezone).key == place.timezone
            assert place.timezone in zones_of(place.country) or not zones_of(place.country)


@pytest.mark.parametrize(
    ("countries", "settings", "country"),
    [
        ({"KE": "Africa/Nairobi"}, {}, "KE"),
        ({"SN": "Africa/Dakar", "KE": "Africa/Nairobi"}, {"country": "KE"}, "KE"),
        ({"KE": "Africa/Nairobi", "TZ": "Africa/Dar_es_Salaam"}, {}, None),
    ],
)
async def test_on_telegram_the_study_file_tells_which_day_was_yesterday(live, countries, settings, country):
    write_countries(**countries)
    # To 05:00 on 5 March in Nairobi. By UTC it would still be the night of the 4th.
    live.clock.advance(hours=17)
    async with live.running(**settings) as bot:
        await ask(bot.phone("telegram"), "hi")
        assert [(row.country, row.recalled_day) for row in await bot.rows(interviews)] == [(country, date(2026, 3, 4))]
