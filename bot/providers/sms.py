"""What the SMS gateways share: their senders, their secrets, and the numbers that they report."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Annotated

import phonenumbers
from pydantic import SecretStr

from bot.config.findings import Finding, warning
from bot.config.settings import ALL_COUNTRIES, matching
from bot.providers.messages import Address, Outgoing, storable
from dialogues.engine.messages import Attachment, Input, Text
from dialogues.wording.gsm import segments
from study.roster.numbers import normalise

SmsSender = Annotated[
    str,
    matching(
        r"\+?[0-9]{3,15}|(?=.*[A-Za-z])[\w .&-]{1,11}", "a plain number, a short code, or a name of up to 11 characters"
    ),
]

SHORTEST_SECRET = 16
LONGEST_SHORT_CODE = 8


def is_name(sender: str) -> bool:
    """Whether the sender is alphanumeric. A phone cannot reply to a name."""
    return not sender.removeprefix("+").isdecimal()


def is_short_code(sender: str) -> bool:
    return sender.isdecimal() and len(sender) <= LONGEST_SHORT_CODE


def is_abroad(sender: str, address: Address) -> bool:
    """Whether a reply would be an international SMS, which is dear and often does not arrive."""
    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse(f"+{sender.removeprefix('+')}")
        # Without its +, it may as well be a national number.
        is_international = sender.startswith("+") or phonenumbers.is_valid_number(number)
        return is_international and number.country_code != phonenumbers.parse(address.id).country_code
    return False


def is_in(countries: Collection[str], address: Address) -> bool:
    return ALL_COUNTRIES in countries or address.country in countries


def check_secret(setting: str, secret: SecretStr | None) -> Iterator[Finding]:
    if secret and len(secret) < SHORTEST_SECRET:
        message = f"{setting} is short, and whoever guesses it can write as any respondent."
        yield warning(message, "Make one with: openssl rand -hex 32")


def address_of(written: str, countries: Collection[str] = ()) -> Address | None:
    """Reads a number that may lack its + or its country code. None for a name or a short code, as in an advert."""
    written = written.strip()
    if international := re.fullmatch(r"(?:\+|00)([1-9][0-9]{6,14})", written):
        return Address("sms", f"+{international[1]}")
    known = sorted(set(countries) - {ALL_COUNTRIES})
    if is_short_code(written) and not known:
        return None
    with suppress(ValueError):
        return Address("sms", normalise(written, known))
    # A range of numbers can be in use before phonenumbers lists it.
    if len(known) == 1 and written.isdecimal() and not is_short_code(written):
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(written, known[0])
            if phonenumbers.is_possible_number(number):
                return Address("sms", phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164))
    return None


def input_of(text: str) -> Input:
    words = storable(text)
    return Text(words) if words.strip() else Attachment()


def in_parts(text: str, most_segments: int) -> list[str]:
    """For a gateway that would cut a longer text short. Breaks at a line's end, or else a word's."""
    if segments(text) <= most_segments:
        return [text] if text else []
    room = bisect_right(range(len(text)), most_segments, key=lambda last: segments(text[: last + 1]))
    end = next((at for mark in "\n " if (at := text.rfind(mark, 0, room + 1)) > 0), room)
    return [text[:end], *in_parts(text[end:].lstrip(), most_segments)]


def key_of(outgoing: Outgoing) -> str:
    """The message's id in 32 safe characters, the same at each attempt.

    The time is part of it, as a study that is begun again gives its invitations the same ids.
    """
    return hashlib.sha256(f"{outgoing.id} {outgoing.queued_at.timestamp()}".encode()).hexdigest()[:32]
