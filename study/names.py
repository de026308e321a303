"""Countries, languages and time zones, however a programme writes them. A ValueError's text is fit for the user."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from zoneinfo import available_timezones

import phonenumbers
from anyascii import anyascii
from babel import Locale
from babel.core import get_global

from spreadsheets.errors import quoted

_NAMED_IN = ("es", "sw", "fr", "en")
_OTHER_COUNTRY_NAMES = {"ivory_coast": "CI", "drc": "CD", "rdc": "CD", "dr_congo": "CD", "myanmar": "MM"}
_REMEMBERED = 1000


def folded(text: str) -> str:
    """One form for "Côte d'Ivoire" and "COTE D IVOIRE"."""
    return re.sub(r"[\W_]+", "_", anyascii(text).lower()).strip("_")


def did_you_mean(text: str, choices: Iterable[str]) -> str:
    """A suggestion to end an error message with, or ""."""
    by_form = {folded(choice): choice for choice in choices}
    close = get_close_matches(folded(text)[:100], by_form, 1, cutoff=0.7)
    return f". Did you mean {by_form[close[0]]}?" if close else ""


@lru_cache(_REMEMBERED)
def country_code(text: str) -> str:
    """From KE, KEN or Kenya."""
    if code := _countries().get(folded(text)):
        return code
    raise ValueError(f"{quoted(text)} is not a country. Write a two-letter code such as KE or SN")


@lru_cache(_REMEMBERED)
def language_code(text: str) -> str:
    """From fr, fr-SN, fra, French or français."""
    known, form = _languages(), folded(text)
    if code := known.get(form) or known.get(re.sub(r"^([a-z]{2,3})_[a-z]{2}$", r"\1", form)):
        return code
    raise ValueError(f"{quoted(text)} is not a language. Write one code such as en, fr or sw")


@lru_cache(_REMEMBERED)
def zone_name(text: str) -> str:
    """From Africa/Nairobi or Nairobi."""
    if zone := _zones().get(_zone_form(text)):
        return zone
    raise ValueError(f"{quoted(text)} is not a time zone. Write it like Africa/Nairobi or Africa/Dakar")


def country_name(code: str) -> str:
    return str(Locale("en").territories.get(code, code))


def language_name(code: str) -> str:
    return str(Locale("en").languages.get(code, code))


@cache
def _countries() -> Mapping[str, str]:
    codes = phonenumbers.SUPPORTED_REGIONS
    aliases = get_global("territory_aliases")
    pairs = [(alias, meant[0]) for alias, meant in aliases.items() if len(meant) == 1 and alias.isalpha()]
    # Retired two-letter codes are left out, as a typo would match them.
    pairs = [(alias, code) for alias, code in pairs if len(alias) > 2 or alias == "UK"]
    pairs += [(name, code) for language in _NAMED_IN for code, name in Locale(language).territories.items()]
    pairs += [(code, code) for code in codes]
    return {folded(name): code for name, code in pairs if code in codes} | _OTHER_COUNTRY_NAMES


@cache
def _languages() -> Mapping[str, str]:
    codes = {code for code in map(str, Locale("en").languages) if "_" not in code}
    pairs = list(get_global("language_aliases").items())
    pairs += [(name, code) for language in _NAMED_IN for code, name in Locale(language).languages.items()]
    pairs += [(code, code) for code in codes]
    return {folded(name): code for name, code in pairs if code in codes}


@cache
def _zones() -> Mapping[str, str]:
    zones = sorted(available_timezones())
    cities = {_zone_form(zone.rpartition("/")[2]): zone for zone in zones if zone.startswith(("Africa/", "Asia/"))}
    return cities | {_zone_form(zone): zone for zone in zones}


def _zone_form(text: str) -> str:
    return re.sub(r"\s*[/\\]\s*", "/", text.strip().lower()).replace(" ", "_")


def city_of(zone: str) -> str:
    """A time zone's short name, such as Nairobi."""
    return zone.rpartition("/")[2].replace("_", " ")
