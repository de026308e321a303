"""Where a phone number is from, which decides her foods' names and which day was yesterday."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import phonenumbers
from phonenumbers import timezone

if TYPE_CHECKING:
    from bot.providers.messages import Address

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
    """`default` is the programme's own place, which also settles a choice between zones."""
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


def country_at(address: "Address") -> str | None:
    if address.is_user_id:
        country = address.id.partition(".")[0]
        return country if country in phonenumbers.SUPPORTED_REGIONS else None
    number = _parsed(address.id)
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
