"""The GSM-7 alphabet. One character outside it more than doubles what an SMS costs."""

import math
import unicodedata

from anyascii import anyascii

from catalog.scripts import is_latin

_SINGLE = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?¡"
    "ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
_DOUBLE = frozenset("\f^{}\\[~]|€")
_ALPHABET = _SINGLE | _DOUBLE
_QUOTES = str.maketrans({"«": '"', "»": '"'})


def is_gsm(text: str) -> bool:
    return _ALPHABET.issuperset(text)


def to_gsm(text: str) -> str:
    """The text with GSM-7 look-alikes. Text in another script stays as written, since its reader may know no other."""
    if is_gsm(text):
        return text
    text = unicodedata.normalize("NFC", text)
    if not is_latin(text):
        return text
    text = "".join(c if c in _ALPHABET else anyascii(c) for c in text.translate(_QUOTES))
    return "".join(c if c in _ALPHABET else "'" if c == "`" else " " for c in text)


def segments(text: str) -> int:
    """How many segments the text is billed as."""
    if is_gsm(text):
        units, alone, split = len(text) + sum(c in _DOUBLE for c in text), 160, 153
    else:
        units, alone, split = len(text.encode("utf-16-le", "replace")) // 2, 70, 67
    return 1 if units <= alone else math.ceil(units / split)
