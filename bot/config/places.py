"""Where a respondent is, which decides the names of foods and which day was yesterday."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import phonenumbers
from phonenumbers import timezone

from bot.errors import UserError
from study.names import country_code
from study.protocol import Study
from study.roster.people import Respondent

# Where a number could be in several zones of its country, the one in which most people live.
MAIN_ZONES = {
    "AR": "America/Argentina/Buenos_Aires",
    "AU": "Australia/Sydney",
    "BR": "America/Sao_Paulo",
    "CA": "America/Toronto",
    "CD": "Africa/Kinshasa",
    "CL": "America/Santiago",
    "CN": "Asia/Shanghai",
    "EC": "America/Guayaquil",
    "ES": "Europe/Madrid",
    "FM": "Pacific/Pohnpei",
    "GB": "Europe/London",
    "ID": "Asia/Jakarta",
    "KI": "Pacific/Tarawa",
    "KZ": "Asia/Almaty",
    "MN": "Asia/Ulaanbaatar",
    "MX": "America/Mexico_City",
    "NZ": "Pacific/Auckland",
    "PG": "Pacific/Port_Moresby",
    "PT": "Europe/Lisbon",
    "RU": "Europe/Moscow",
    "UA": "Europe/Kyiv",
    "US": "America/New_York",
}


@dataclass(frozen=True)
class Place:
    country: str | None
    timezone: str


def locate(phone: str, default: Place) -> Place:
    """Where a phone number is. `default` is the programme's own place, which also settles a choice between zones."""
    number = _parsed(phone)
    if number is None or (country := _country_of(number)) is None:
        return default
    # For many countries phonenumbers gives a neighbour's zone, whose clocks can differ by an hour.
    own = zones_of(country)
    zones = [zone for zone in timezone.time_zones_for_number(number) if zone in own]
    if default.timezone in zones or (not zones and (country == default.country or default.timezone in own)):
        return Place(country, default.timezone)
    main = main_zone(country)
    return Place(country, zones[0] if zones and main not in zones else main or default.timezone)


def country_of_phone(phone: str) -> str | None:
    number = _parsed(phone)
    return _country_of(number) if number else None


def main_zone(country: str | None) -> str | None:
    if country is None:
        return None
    example = phonenumbers.example_number(country)
    zones, own = timezone.time_zones_for_number(example) if example else (), zones_of(country)
    # The time zone database does not list Kosovo and a few islands.
    likeliest = [*(zone for zone in zones if zone in own), *own, *zones]
    return MAIN_ZONES.get(country) or next((zone for zone in likeliest if zone != timezone.UNKNOWN_TIMEZONE), None)


def zones_of(country: str) -> list[str]:
    return _zones_by_country().get(country, [])


@cache
def _zones_by_country() -> dict[str, list[str]]:
    zones = defaultdict(list)
    for line in (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            country, _, zone, *_ = line.split("\t")
            zones[country].append(zone)
    return zones


def _parsed(phone: str) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return None


def _country_of(number: phonenumbers.PhoneNumber) -> str | None:
    country = phonenumbers.region_code_for_number(number)
    country = country or phonenumbers.region_code_for_country_code(number.country_code or 0)
    return country if country in phonenumbers.SUPPORTED_REGIONS else None


def study_place(study: Study | None, default: Place) -> Place:
    """The study's own place. `default` comes from the settings; if it is unset, any study zone is likelier than UTC."""
    zones = study.countries if study else {}
    if len(zones) == 1:
        return Place(*next(iter(zones.items())))
    unset = next(iter(zones.values()), "UTC") if default == Place(None, "UTC") else default.timezone
    return Place(default.country, zones.get(default.country or "", unset))


def place_of(person: Respondent, study: Study | None, default: Place) -> Place:
    """The roster outranks the study file, which outranks the phone number."""
    zones, default = study.countries if study else {}, study_place(study, default)
    if person.country and (zone := person.timezone or zones.get(person.country)):
        return Place(person.country, zone)
    found = locate(person.phone or "", default)
    country = person.country or found.country
    guess = found.timezone if country == found.country else main_zone(country) or found.timezone
    return Place(country, person.timezone or zones.get(country or "") or guess)


def named_country(typed: str) -> str:
    try:
        return country_code(typed)
    except ValueError as error:
        raise UserError(f"--country: {error}") from None
