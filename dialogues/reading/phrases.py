"""Finding our own words (commands, meal names, yes and no) in what she typed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from catalog.scripts import MARK, NON_LATIN, NON_LATIN_WORD, folded

_LATIN_WORD = rf"(?:(?!{NON_LATIN})[^\W_]{MARK}*)+"
WORD = re.compile(rf"{NON_LATIN_WORD}|{_LATIN_WORD}(?:['’]{_LATIN_WORD})*|[+&%]")
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_PLURAL_ENDING = re.compile(r"(?<=\w\w)(e?s|x|e)$")
_LONGEST_PHRASE = 14

Span = tuple[int, int]


def tidied(text: str) -> str:
    """The text with accents joined to their letters, and a space for what cannot be stored or shown."""
    return _UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).strip()


def _fold(word: str) -> str:
    return folded(word).replace("'", "")


# A turn reads the same few texts many times over.
@lru_cache(maxsize=1024)
def words_of(text: str) -> tuple[str, ...]:
    """The words of a text, without case, accents, apostrophes or punctuation."""
    return tuple(_fold(word) for word in WORD.findall(text))


@lru_cache(maxsize=64)
def in_order(text: str) -> Mapping[tuple[str, ...], int]:
    """The place of each phrase in a list such as "zero, one/won, two", where a slash separates spellings."""
    ways = ((way, place) for place, entry in enumerate(text.split(",")) for way in entry.split("/"))
    return {words: place for way, place in ways if (words := words_of(way))}


def meanings_in(tokens: Sequence[str], lexicon: Mapping[tuple[str, ...], str]) -> Iterator[tuple[str, str | None]]:
    """Each phrase and its meaning, the longest first. A word that is in no phrase means None."""
    at = 0
    while at < len(tokens):
        phrases = (tuple(tokens[at : at + length]) for length in range(_LONGEST_PHRASE, 0, -1))
        phrase = next((phrase for phrase in phrases if phrase in lexicon), (tokens[at],))
        yield " ".join(phrase), lexicon.get(phrase)
        at += len(phrase)


@dataclass(frozen=True)
class Phrases:
    """A set of phrases that mean one thing."""

    phrases: frozenset[tuple[str, ...]] = frozenset()

    @classmethod
    def of(cls, phrases: Iterable[str]) -> "Phrases":
        return cls(frozenset(words for phrase in phrases if (words := words_of(phrase))))

    @cached_property
    def _first_words(self) -> frozenset[str]:
        return frozenset(phrase[0] for phrase in self.phrases)

    def is_all_of(self, text: str) -> bool:
        return words_of(text) in self.phrases

    def find(self, text: str) -> list[Span]:
        """Each place where one of the phrases stands, taking the longest where several start together."""
        words = words_of(text)
        if self._first_words.isdisjoint(words):
            return []
        found = list(WORD.finditer(text))
        lengths = sorted({len(phrase) for phrase in self.phrases}, reverse=True)
        spans, at = [], 0
        while at < len(words):
            length = next((n for n in lengths if at + n <= len(words) and words[at : at + n] in self.phrases), 0)
            if length:
                spans.append((found[at].start(), found[at + length - 1].end()))
            at += length or 1
        return spans

    def starts(self, text: str) -> bool:
        words = words_of(text)
        return bool(words) and words[0] in self._first_words and any(words[: len(p)] == p for p in self.phrases)

    def ends(self, text: str) -> bool:
        words = words_of(text)
        return any(words[-len(phrase) :] == phrase for phrase in self.phrases)

    def without(self, text: str) -> str:
        return blanked(text, self.find(text))


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with a comma and spaces over each span, so that the rest keeps its position and stays apart."""
    for start, end in spans:
        text = text[:start] + ",".ljust(end - start) + text[end:]
    return text


@lru_cache(maxsize=512)
def any_of(*alternatives: Phrases) -> Phrases:
    return Phrases(frozenset().union(*(each.phrases for each in alternatives)))


def holds_words(text: str, part: str) -> bool:
    """Whether the words of `part` stand together in `text`, plurals aside."""
    return bool(words := singular(part)) and f" {words} " in f" {singular(text)} "


@lru_cache(maxsize=4096)
def singular(phrase: str) -> str:
    return " ".join(_PLURAL_ENDING.sub("", word) for word in words_of(phrase))
