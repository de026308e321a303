"""The index of food names, and which food a name means to a speaker of one language in one country."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Final, NamedTuple, TypeVar

from catalog.food import Food
from catalog.matching.tokens import singular, words_of
from catalog.matching.vocabulary.languages import FALLBACK, TONAL, TRANSLATED, WORLDWIDE
from catalog.matching.vocabulary.spelling import SpellingIndex, consonants
from catalog.names import Name

_MOST_COMPLETIONS: Final = 40

T = TypeVar("T")


class Nearness(IntEnum):
    """How near a name is to the speaker's language and country. Lower is nearer."""

    OWNED_HERE = 0
    OWN_LANGUAGE = 1
    LOCAL = 2
    OWN_LANGUAGE_ELSEWHERE = 3
    FALLBACK = 4
    FOREIGN = 5


class Entry(NamedTuple):
    food: Food
    name: Name
    written: str
    plain: str

    @property
    def is_fallback(self) -> bool:
        return self.name.language == FALLBACK

    @property
    def is_translation(self) -> bool:
        return self.name.language in TRANSLATED


@dataclass(frozen=True, slots=True)
class Speaker:
    """A respondent's language and country. `links` are the small words that may be dropped or added inside a name."""

    language: str
    country: str | None
    local_languages: frozenset[str]
    links: frozenset[str]

    @property
    def writes_tones(self) -> bool:
        return self.language in TONAL or not TONAL.isdisjoint(self.local_languages)

    def is_abroad(self, countries: Sequence[str]) -> bool:
        return bool(self.country and countries) and self.country not in countries

    def nearness(self, entry: Entry) -> Nearness:
        food, name = entry.food, entry.name
        if self.country in name.countries:
            return Nearness.OWNED_HERE
        if name.language == self.language:
            elsewhere = self.is_abroad(food.countries) and food.common > 1
            return Nearness.OWN_LANGUAGE_ELSEWHERE if name.countries or elsewhere else Nearness.OWN_LANGUAGE
        if name.language in self.local_languages or (self.country in food.countries and not entry.is_translation):
            return Nearness.LOCAL
        return Nearness.FALLBACK if entry.is_fallback else Nearness.FOREIGN

    def is_familiar(self, entry: Entry) -> bool:
        return self.nearness(entry) < Nearness.FOREIGN

    def rarity(self, food: Food) -> int:
        """How unlikely the food is for this speaker. A food of the speaker's country counts as commoner."""
        if not food.countries:
            return food.common
        return food.common - 1 if self.country in food.countries else food.common + 1


class NameIndex:
    """Names by key: their stems without spaces or links, so "pop corn" finds popcorn and "icecream" ice cream.

    `by_word` holds the names that each stem is in, commonest foods first.
    """

    def __init__(self, names: Iterable[tuple[Food, Name]], links: frozenset[str], base: "NameIndex | None") -> None:
        """The index also holds all that `base` does, without indexing that again."""
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._beginnings: set[str] = set()
        self.by_word: dict[str, list[Entry]] = defaultdict(list)
        for food, name in sorted(names, key=lambda named: _rarity(named[0])):
            self._add(food, name, links)
        rarities = {word: _rarity(entries[0].food) for word, entries in self.by_word.items()}
        self._spellings: list[SpellingIndex] = [*(base._spellings if base else ()), SpellingIndex(rarities)]
        self._common_words: list[str] = [word for word, rarity in rarities.items() if rarity == 1]
        self._by_consonants: dict[str, list[str]] = defaultdict(list)
        for word, rarity in rarities.items():
            if rarity <= 2 and word in self._entries:
                self._by_consonants[consonants(word)].append(word)
        if base:
            self._entries, self.by_word = _joined(self._entries, base._entries), _joined(self.by_word, base.by_word)
            self._by_consonants = _joined(self._by_consonants, base._by_consonants)
            self._beginnings |= base._beginnings
            self._common_words += base._common_words
        self._common_words, self._keys = sorted(set(self._common_words)), sorted(self._entries)

    def _add(self, food: Food, name: Name, links: frozenset[str]) -> None:
        written, plain = words_of(name.text)
        entry, key = Entry(food, name, " ".join(written), " ".join(plain)), ""
        for place, word in enumerate(plain):
            if word not in links or place in (0, len(plain) - 1):
                self._beginnings.add(key)
                self.by_word[stem := singular(word)].append(entry)
                key += stem
        self._entries[key].append(entry)
        if len(plain) == 2 and name.language in WORLDWIDE and food.common == 1:
            self.by_word[key].append(entry)

    def entries(self, key: str) -> Sequence[Entry]:
        return self._entries.get(key, ())

    def near(self, typed: str) -> dict[str, float]:
        """Each near word of a name, with the cost of taking `typed` for it."""
        return {word: cost for index in self._spellings for word, cost in index.near(typed).items()}

    def completions(self, start: str, most: int) -> list[str]:
        """The words of the commonest foods that an abbreviation may stand for."""
        at = bisect_right(self._common_words, start)
        return [word for word in self._common_words[at : at + most] if word.startswith(start)]

    def starting_with(self, start: str) -> list[Entry]:
        """The names that a word cut short may stand for, or none if they are too many to tell anything."""
        at = bisect_right(self._keys, start)
        keys = [key for key in self._keys[at : at + _MOST_COMPLETIONS + 1] if key.startswith(start)]
        return [entry for key in keys for entry in self._entries[key]] if len(keys) <= _MOST_COMPLETIONS else []

    def with_consonants(self, typed: str) -> list[str]:
        """The one-word names of well-known foods that an SMS word with no vowels may stand for: "bns"."""
        return [
            word for key in dict.fromkeys((typed, typed.removesuffix("s"))) for word in self._by_consonants.get(key, ())
        ]

    def begins_a_name(self, key: str) -> bool:
        return key in self._beginnings


def _joined(first: Mapping[str, list[T]], second: Mapping[str, list[T]]) -> dict[str, list[T]]:
    return {**second, **{key: values + second.get(key, []) for key, values in first.items()}}


def _rarity(food: Food) -> int:
    return food.common + bool(food.countries)
