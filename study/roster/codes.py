"""The personal codes with which people join."""

import hashlib
import re
import secrets

# Crockford's base 32 has no two characters that look alike.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_CHARACTER_OF_OCTET = _ALPHABET.encode() * 8
_LOOK_ALIKES = str.maketrans("OILU", "011V")
# 60 random bits. The check characters keep "rice and beans" from passing for a code.
_RANDOM, _CHECK = 12, 3
_LENGTH = _RANDOM + _CHECK
_GROUP = 5
_MOST_LETTERS_SEARCHED = 500
# Short, as a link travels by SMS.
LINK_PATH = "/i/"


def new_code() -> str:
    return _checked(_characters(secrets.token_bytes(_RANDOM)))


def grouped(code: str) -> str:
    """As it is shown to people: 7KQ2M-X9D4T-B6HRW."""
    return "-".join(code[at : at + _GROUP] for at in range(0, len(code), _GROUP))


def web_link(base_url: str, code: str) -> str:
    return f"{base_url}{LINK_PATH}{code}"


def ways_to_join(
    code: str, base_url: str, telegram_bot: str | None, whatsapp_number: str | None
) -> dict[str, str | None]:
    """A channel that is off has no link."""
    shown, number = grouped(code), (whatsapp_number or "").removeprefix("+")
    return {
        "join_code": shown,
        "telegram_link": f"https://t.me/{telegram_bot}?start={code}" if telegram_bot else None,
        "whatsapp_link": f"https://wa.me/{number}?text={shown}" if number else None,
        "web_link": web_link(base_url, code),
    }


def code_in(text: str) -> str | None:
    """The code in "/start CODE" or in a typed message, whatever its case, spacing and look-alike characters."""
    words: list[str] = re.findall(r"[0-9A-Z]+", text[:_MOST_LETTERS_SEARCHED].upper().translate(_LOOK_ALIKES))
    for start in range(len(words)):
        code = ""
        for word in words[start : start + _LENGTH]:
            code += word
            if len(code) == _LENGTH and code == _checked(code[:_RANDOM]):
                return code
    return None


def _checked(random: str) -> str:
    return random + _characters(hashlib.sha256(random.encode()).digest()[:_CHECK])


def _characters(octets: bytes) -> str:
    return octets.translate(_CHARACTER_OF_OCTET).decode()
