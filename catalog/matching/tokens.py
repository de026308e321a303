"""Cutting text into words, numbers and signs, and the forms under which words are compared."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Literal, NamedTuple, cast

from catalog.scripts import MARK, NON_LATIN, NON_LATIN_WORD, folded, is_latin, with_plain_signs

TokenKind = Literal["time", "word", "number", "and", "with", "without", "stop", "colon", "open", "close", "comma"]

_LETTERS = rf"{NON_LATIN_WORD}|(?:(?!{NON_LATIN})[^\W\d_¼-¾⅓⅔]{MARK}*)+"
_POSSESSIVE = r"(?:\ ?['’]s\b)?"
_ABBREVIATION = r"(?<![^\W\d])(?:(?:dr|st|mr|mrs|oz|lbs?|tbsp|tsp|fl)\ ?|c)\.(?!\.)"
_TOKEN = re.compile(
    rf"""(?P<time>\b\d\d?(?::\d\d(?:\ ?[ap]m)?|(?:\.\d\d)?\ ?[ap]m|\ ?h(?:\d\d)?)\b)
    |(?P<without>\bw/o(?:ut)?\b)|(?P<with>\bw/)
    |(?P<word>{_ABBREVIATION}|{_LETTERS}|\d+(?:[.,]\d+)?\ ?%){_POSSESSIVE}
    |(?P<number>\d+/\d+|\d+\.\d+|\d+,\d+(?=\ ?(?:k?g|[mcd]?l|litres?)\b)|\d+|[¼-¾⅓⅔])
    |(?P<and>[&+])|(?P<stop>[.!?\n\r;…])|(?P<colon>[:=])|(?P<open>[(\[])|(?P<close>[)\]])
    |(?P<comma>\ -+\ |[^\w\s'’‘`´"“”«»*\-\u00ad\u200b-\u200f\ufe0f\ufeff]|\t)""",
    re.VERBOSE | re.IGNORECASE,
)
_ONLY_WORDS = re.compile(r"(?:[a-zß-öø-ɏḀ-ỿ -]++|'(?!s\b))+")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9%/.]")


class Token(NamedTuple):
    """A word, number or sign. `text` is in lower case, `plain` also has no accents, and `stem` no plural ending."""

    kind: TokenKind
    text: str
    plain: str
    stem: str
    start: int
    end: int
    capitalised: bool
    possessive: bool


def tokenize(text: str, short_forms: Mapping[str, str] | None = None) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(with_plain_signs(text)):
        kind = cast(TokenKind, match.lastgroup)
        word = unicodedata.normalize("NFC", match[kind].lower().rstrip(" ." if kind == "word" else ""))
        possessive = match.end() > match.end(kind)
        if short_forms:
            word = (possessive and short_forms.get(f"{word}'s")) or short_forms.get(word, word)
        plain = "and" if kind == "and" else fold(word) if kind in ("word", "number") else word
        tokens.append(Token(kind, word, plain, singular(plain), *match.span(), match[0][0].isupper(), possessive))
    return tokens


def words_of(phrase: str) -> tuple[list[str], list[str]]:
    """The words of a name or listed phrase, as written and without accents."""
    # Most names are only words, and splitting them halves the time to index the catalogue.
    if phrase.isascii() and phrase.replace(" ", "").isalpha():
        words = phrase.lower().split()
        return words, words
    phrase = unicodedata.normalize("NFC", phrase.lower())
    if _ONLY_WORDS.fullmatch(phrase):
        words = phrase.replace("-", " ").replace("'", " ").split()
        return words, [fold(word) for word in words]
    tokens = [token for token in tokenize(phrase) if token.kind in ("word", "number", "and")]
    return [token.text for token in tokens], [token.plain for token in tokens]


def key_of(phrase: str) -> str:
    return " ".join(map(singular, words_of(phrase)[1]))


def fold(word: str) -> str:
    if word.isascii() and word.isalpha():
        return word
    return _NOT_ALPHANUMERIC.sub("", folded(word).replace(",", ".")) if is_latin(word) else folded(word)


def is_spelt(plain: str) -> bool:
    """Whether a folded word is all letters. `isalpha` alone would refuse the vowel signs of other scripts."""
    return plain.isalpha() or not plain.isascii()


def singular(word: str) -> str:
    """One form for a singular and its plural. A full stemmer would also merge foods: poire and poirée, pâte and pat."""
    if len(word) < 4 or word[-1] not in "sxeyv":
        return word
    if (word[-1] == "s" and word[-2] != "s") or word.endswith(("aux", "oux")):
        word = word[:-1]
    if len(word) > 4 and word.endswith(("oe", "ie", "che", "she", "sse", "xe", "ve")):
        word = word[:-1]
    if len(word) > 3 and word[-1] in "yv":
        return word[:-1] + ("i" if word[-1] == "y" else "f")
    return word
