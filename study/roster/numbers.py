"""Phone numbers as people type them, and as providers give them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import phonenumbers

from spreadsheets.errors import quoted

# A number's former or second form, and what stands in its place. WhatsApp keeps an account's first form for good.
_OTHER_FORM = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\+521(\d{10})", r"+52\1"),  # Mexico
        (r"\+52(\d{10})", r"+521\1"),
        (r"\+549(\d{10})", r"+54\1"),  # Argentina
        (r"\+54(\d{10})", r"+549\1"),
        (r"\+55(\d\d)9([6-9]\d{7})", r"+55\1\2"),  # Brazil
        (r"\+55(\d\d)([6-9]\d{7})", r"+55\g<1>9\2"),
        (r"\+225(?:01(?=\d[0-3])|05(?=\d[4-6])|07(?=\d[7-9]))([04-9]\d{7})", r"+225\1"),  # Côte d'Ivoire, by network
        (r"\+225([04-9][0-3]\d{6})", r"+22501\1"),
        (r"\+225([04-9][4-6]\d{6})", r"+22505\1"),
        (r"\+225([04-9][7-9]\d{6})", r"+22507\1"),
        (r"\+22901([2-9]\d{7})", r"+229\1"),  # Benin
        (r"\+229([2-9]\d{7})", r"+22901\1"),
        (r"\+2376([579]\d{7})", r"+237\1"),  # Cameroon
        (r"\+237([579]\d{7})", r"+2376\1"),
        (r"\+241(?:7(?=[47])|6(?=[256]))(\d{7})", r"+2410\1"),  # Gabon
        (r"\+2410?([47]\d{6})", r"+2417\1"),
        (r"\+2410?([256]\d{6})", r"+2416\1"),
    )
)
_COUNTRIES = {f"+{code}": countries for code, countries in phonenumbers.COUNTRY_CODE_TO_REGION_CODE.items()}
_LABEL = re.compile(r"^(?:tel|whatsapp|sms):", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[\s\-‐-―−.,/()'’\"=]")
_SCIENTIFIC = re.compile(r"([1-9])(?:[.,]([0-9]+))?[eE]\+?([0-9]{1,2})")
_ZERO_DECIMALS = re.compile(r"(\+?[0-9]{7,})[.,]00?")
# phonenumbers still accepts this form, which is an old number without its 0.
_GABON_SHORT = re.compile(r"\+241\d{7}")
_MOST_DIGITS = 18
# With fewer digits, too many national numbers pass for another country's.
_FOREIGN_DIGITS = 11


def forms_of(phone: str) -> tuple[str, ...]:
    """The number itself, then any other form under which providers give it."""
    return phone, *(found.expand(other) for pattern, other in _OTHER_FORM if (found := pattern.fullmatch(phone)))


def country_of(phone: str | None) -> str | None:
    if phone is None:
        return None
    # Most calling codes have one country, and parsing is a large part of an import's time.
    sharing = _COUNTRIES.get(phone[:4]) or _COUNTRIES.get(phone[:3], ())
    country = sharing[0] if len(sharing) == 1 else phonenumbers.region_code_for_number(phonenumbers.parse(phone))
    return country if country in phonenumbers.SUPPORTED_REGIONS else None


def normalise(text: str, country: str | Sequence[str] | None = None) -> str:
    """The number as +254712345678. `country` is one code or several. A ValueError's text is fit for the user."""
    countries = [country] if isinstance(country, str) else list(country or ())
    digits = _digits(text)
    readings = _readings(digits, countries)
    if len(readings) > 1:
        raise ValueError(
            f"{quoted(text)} could be {' or '.join(sorted(readings))}."
            " Write it with + and the country code, or give her country in a column headed 'country'"
        )
    if readings:
        return readings.pop()
    if digits.startswith(("+", "00")):
        raise ValueError(f"{quoted(text)} is not a valid phone number. Check its digits")
    if countries:
        raise ValueError(f"{quoted(text)} is not a valid phone number in {' or '.join(countries)}. Check its digits")
    raise ValueError(
        f"{quoted(text)} is not a valid international number. For national numbers, give the country with"
        " --country or in a column headed 'country'"
    )


def _digits(text: str) -> str:
    seen = "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")
    plain = _LABEL.sub("", seen.strip())
    if scientific := _SCIENTIFIC.fullmatch(plain):
        first, decimals, exponent = scientific.groups("")
        if len(decimals) < int(exponent):
            raise ValueError(
                f"{quoted(text)} has lost its last digits: a spreadsheet rounded it."
                " Import the original .xlsx file, or format the column as text and type the number again"
            )
        plain = f"{first}{decimals[: int(exponent)]}"
    elif whole := _ZERO_DECIMALS.fullmatch(plain):
        plain = whole[1]
    digits = _PUNCTUATION.sub("", plain)
    if len(re.findall(r"\d", digits)) >= _MOST_DIGITS:
        raise ValueError(f"{quoted(text)} is too long for one phone number. Put a second number in another column")
    if not re.fullmatch(r"\+?\d+", digits):
        raise ValueError(f"{quoted(text)} is not a phone number. Leave the cell empty if she has none")
    return digits if digits.isascii() else "".join(str(unicodedata.digit(each, each)) for each in digits)


def _readings(digits: str, countries: Sequence[str]) -> set[str]:
    """A reading in one of the countries outranks a foreign number that lost its +."""
    if digits.startswith("+"):
        return _valid([(digits, None)])
    if digits.startswith("00") and (dialled := _valid([(f"+{digits[2:]}", None)])):
        return dialled
    if readings := {phone for country in countries if (phone := _in_country(digits, country))}:
        return readings
    # In Côte d'Ivoire, Benin and a few more, the 0 that a spreadsheet drops is part of the number.
    if readings := _valid((f"0{digits}", country) for country in countries):
        return readings
    return _valid([(f"+{digits}", None)]) if len(digits) >= _FOREIGN_DIGITS else set()


def _in_country(digits: str, country: str) -> str | None:
    has_code = digits.startswith(str(phonenumbers.country_code_for_region(country)))
    return (has_code and len(digits) >= _FOREIGN_DIGITS and _in_use(f"+{digits}", None)) or _in_use(digits, country)


def _valid(attempts: Iterable[tuple[str, str | None]]) -> set[str]:
    return {phone for digits, country in attempts if (phone := _in_use(digits, country))}


def _in_use(digits: str, country: str | None) -> str | None:
    """The number in E.164, or None if it is invalid. An outdated form gives today's."""
    try:
        number = phonenumbers.parse(digits, country)
    except phonenumbers.NumberParseException:
        return None
    phone = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    if phonenumbers.is_valid_number(number) and not _GABON_SHORT.fullmatch(phone):
        return phone
    return next((form for form in forms_of(phone)[1:] if phonenumbers.is_valid_number(phonenumbers.parse(form))), None)
