"""The ordinary words of a language, which tell chatter from a misspelt or local name."""

import gzip
import json
from functools import cache, cached_property
from importlib.resources import files
from typing import Final

from catalog.matching.tokens import fold

# The most frequent words are chatter even where one stands alone in a list.
_COMMONEST_WORDS: Final = 1200
# The count given to words that were never seen in use.
_UNSEEN: Final = 50


class Dictionary:
    """pyspellchecker's word counts, read at once but unpacked on first use, since many studies have one language.

    They are read from its files, because its public SpellChecker also loads the words that were never seen in use. That
    takes 0.41 s and 36 MB for English against 0.17 s and 21 MB here, and 1.15 s and 118 MB for Portuguese against
    0.22 s and 40 MB. A test holds the two to the same words.
    """

    def __init__(self, language: str, everyday_words: int) -> None:
        self.language, self._everyday_words = language, everyday_words
        self._packed = (files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()

    @cached_property
    def _ranked(self) -> list[str]:
        # Two words in three are unseen, and their lines are quicker to skip than to parse.
        unseen = b": %d," % _UNSEEN
        lines = gzip.decompress(self._packed).splitlines()
        counts = json.loads(b"".join([line for line in lines if not line.endswith(unseen)]))
        return sorted([word for word, count in counts.items() if count > _UNSEEN], key=counts.get, reverse=True)

    @cached_property
    def words(self) -> frozenset[str]:
        """As written, with their accents."""
        return frozenset(self._ranked)

    @cached_property
    def everyday(self) -> frozenset[str]:
        return frozenset(map(fold, self._ranked[: self._everyday_words]))

    @cached_property
    def commonest(self) -> frozenset[str]:
        return frozenset(map(fold, self._ranked[:_COMMONEST_WORDS]))


@cache
def load_dictionary(language: str, everyday_words: int) -> Dictionary:
    return Dictionary(language, everyday_words)
