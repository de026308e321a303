"""Finding the known words that a mistyped, sound-alike or SMS spelling may stand for."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise, permutations
from typing import Final

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.matching.tokens import is_spelt

# What a difference costs, in letters mistyped.
SAME_SOUND: Final = 0.5
ONE_SLIP: Final = 1.0
_RESPELT_LETTER: Final = 0.25

# Applied in order. Capitals stand for sounds that later steps must leave alone.
_SOUNDS = re.findall(
    r"(\w+)>(\w+)",
    "x>ks ph>f ch>X sh>X ck>k qu>k q>k y>i ce>se ci>si c>k z>s w>v eau>o au>o ee>i ea>i oo>u ou>u dge>j age>ej ge>je",
)
_UNHEARD = re.compile(r"h(?=\w\w)|(?<=\w)h|(\w)(?=\1)|(?<=\w\w\w)e\b|(?<=\w\wo)t\b")
_VOWELS = str.maketrans("", "", "aeiou")
_LONGEST_WORD = 24
_MOST_NEAR = 10
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "azer", "qsd", "wxc")
_EASY_SWAPS = frozenset(
    (*(pair for row in _KEY_ROWS for keys in (row, row[::-1]) for pair in pairwise(keys)), *permutations("aeiouy", 2))
)


def sound(words: str) -> str:
    """A rough pronunciation of each word in the text."""
    for letters, heard in _SOUNDS:
        words = words.replace(letters, heard)
    return _UNHEARD.sub("", words)


def consonants(word: str) -> str:
    return word.translate(_VOWELS)


def _skeleton(heard: str) -> str:
    return heard[:1] + heard[1:].translate(_VOWELS)


def _halves(word: str, length: int) -> tuple[str, str]:
    """Index keys for a word's start and end. One typo spares one of them, so near words share a key."""
    size = min((length - 1) // 2, 4)
    return f"{word[:size]}-{length}", f"{length}-{word[-size:]}"


def _unusual_typo_cost(typed: str, word: str) -> float:
    """The extra cost of an unusual typo: a wrong first letter or a distant key. Swapped letters cost less."""
    changed = [(a, b) for a, b in zip(typed, word, strict=False) if a != b]
    far_key = len(typed) == len(word) and len(changed) == 1 and changed[0] not in _EASY_SWAPS
    swapped = len(typed) == len(word) and len(changed) == 2 and changed[0] == changed[1][::-1]
    return 0.3 * (typed[0] != word[0]) + 0.3 * far_key - 0.2 * swapped


class SpellingIndex:
    """Finds near words quickly, by comparing only those that share a start, an end or their consonants."""

    def __init__(self, rarities: Mapping[str, int]) -> None:
        """`rarities` ranks the words: of those equally near, the least rare are returned."""
        self._rarities = rarities
        self._by_half: dict[str, list[str]] = defaultdict(list)
        self._by_skeleton: dict[str, dict[str, str]] = defaultdict(dict)
        spelt = [word for word in rarities if len(word) > 2 and is_spelt(word)]
        for word, heard in zip(spelt, sound(" ".join(spelt)).split(" "), strict=False):
            self._by_skeleton[_skeleton(heard)][word] = heard
            start, end = _halves(word, len(word))
            self._by_half[start].append(word)
            self._by_half[end].append(word)

    def near(self, typed: str) -> dict[str, float]:
        """Each near word, with the cost of taking `typed` for it."""
        if not 2 < len(typed) <= _LONGEST_WORD:
            return {}
        most = 1 if len(typed) < 7 else 2
        costs = {word: slips + _unusual_typo_cost(typed, word) for word, slips in self._spelt_like(typed, most)}
        for word, cost in self._sounding_like(typed, most):
            costs[word] = min(cost, costs.get(word, cost))
        costs.pop(typed, None)
        return costs

    def _spelt_like(self, typed: str, most: int) -> list[tuple[str, float]]:
        words: list[str] = []
        for length in range(max(len(typed) - most, 3), len(typed) + most + 1):
            for half in _halves(typed, length):
                words += self._by_half.get(half, ())
        found = process.extract(typed, words, scorer=OSA.distance, score_cutoff=most, limit=None)
        return self._likeliest({word: slips for word, slips, _ in found})

    def _sounding_like(self, typed: str, most: int) -> list[tuple[str, float]]:
        heard = sound(typed)
        sounds = self._by_skeleton.get(_skeleton(heard), {})
        if typed == _skeleton(typed):  # an SMS spelling: chkn, brd
            return self._likeliest({word: SAME_SOUND for word in sounds if OSA.distance(typed, _skeleton(word)) < 2})
        found = process.extract(heard, sounds, scorer=OSA.distance, score_cutoff=most, limit=None)
        return [
            (word, SAME_SOUND + slips + _RESPELT_LETTER * max(OSA.distance(typed, word) - slips - 2, 0))
            for word, slips in self._likeliest({word: slips for _, slips, word in found})
        ]

    def _likeliest(self, slips: Mapping[str, float]) -> list[tuple[str, float]]:
        return sorted(slips.items(), key=lambda pair: (pair[1], self._rarities[pair[0]]))[:_MOST_NEAR]
