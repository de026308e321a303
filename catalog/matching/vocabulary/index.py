"""Everything that the matcher knows of words, for the speakers of some languages."""

import gzip
import json
from collections import defaultdict
from functools import cache, cached_property
from importlib.resources import files
from typing import Final

from babel.core import get_global

from catalog.catalogue import Catalogue
from catalog.matching.tokens import fold
from catalog.matching.vocabulary.languages import FALLBACK, LINKS, SHARED_NAMES, SPOKEN_IN, WORLDWIDE
from catalog.matching.vocabulary.lexicon import Lexicon, Meaning, cue_lexicon, load_lexicon
from catalog.matching.vocabulary.names import NameIndex, Speaker
from catalog.workbook.precedence import uncontested_names

# The most frequent words are chatter even where one stands alone in a list.
_COMMONEST_WORDS: Final = 1200
# The count given to words that were never seen in use.
_UNSEEN: Final = 50
# A language counts as local where this share of people speak it, in percent.
_LOCAL_SHARE = 0.5


class Dictionary:
    """pyspellchecker's word counts, read at once but unpacked on first use, since many studies have one language.

    They are read from its files, because its public SpellChecker also loads the words that were never seen in use. That
    takes 0.23 s and 37 MB for English against 0.14 s and 21 MB here, and 0.75 s and 118 MB for Portuguese against
    0.19 s and 40 MB. A test holds the two to the same words.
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
        """All the words, with their accents."""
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


def languages_of(language: str, country: str | None) -> tuple[str, ...]:
    """The languages whose files are loaded for a message, besides the worldwide ones: its own and its country's."""
    return tuple(each for each, countries in SPOKEN_IN.items() if each == language or country in countries)


class Vocabulary:
    def __init__(self, catalogue: Catalogue, languages: tuple[str, ...] = (), base: "Vocabulary | None" = None) -> None:
        """With a `base`, adds these languages to it. Without one, holds what serves every language."""
        self._languages = languages
        self.lexicons = {language: load_lexicon(language) for language in (*WORLDWIDE, *languages)}
        self._links = LINKS.union(*(lexicon.links for lexicon in self.lexicons.values()))
        names = (
            (named for language in languages for named in uncontested_names(catalogue.foods, language))
            if base
            else ((food, name) for food in catalogue.foods.values() for name in food.names)
        )
        self.names: NameIndex = NameIndex(names, self._links, base.names if base else None)
        cues = (cue for probe in catalogue.probes.values() for answer in probe.answers for cue in answer.cues)
        self.cues: Lexicon = base.cues if base else cue_lexicon(cues)
        self._dictionaries = {
            language: load_dictionary(language, lexicon.everyday_words)
            for language, lexicon in self.lexicons.items()
            if lexicon.everyday_words
        }
        self._local_languages = _local_languages()

    def speaker(self, language: str, country: str | None) -> Speaker:
        local = frozenset(self._local_languages.get(country or "", ())).union(self._languages)
        return Speaker(language, country, local, self._links)

    def lexicon(self, language: str) -> Lexicon:
        return self.lexicons.get(language, self.lexicons[FALLBACK])

    def spoken_lexicons(self, speaker: Speaker) -> list[Lexicon]:
        """The lexicon of the speaker's language, and those of the country's other languages."""
        return list(dict.fromkeys(map(self.lexicon, (speaker.language, *self._languages))))

    def dictionary(self, language: str) -> Dictionary:
        """The language's dictionary, or else the English one, since English is the likeliest to be mixed in."""
        return self._dictionaries.get(language, self._dictionaries[FALLBACK])

    def begins_listed_phrase(self, stems: str) -> bool:
        return any(stems in lexicon.beginnings for lexicon in (self.cues, *self.lexicons.values()))

    def meaning(self, plain: str, stems: str, language: str) -> tuple[Meaning, bool] | None:
        """A listed phrase's meaning, and whether it is from `language`. People mix languages, so all are tried."""
        for lexicon in (own := self.lexicon(language), self.cues, *self.lexicons.values()):
            if found := lexicon.meanings.get(plain) or lexicon.inflected.get(stems):
                # A wrong denial loses a food, and "ni" is "nor" in French but "is" in Swahili.
                foreign_denial = found.kind == "no" and len(plain) < 3 and lexicon not in (own, self.lexicons[FALLBACK])
                if not foreign_denial:
                    return found, lexicon is own
        return None


@cache
def _local_languages() -> dict[str, set[str]]:
    local: dict[str, set[str]] = defaultdict(set)
    for country, languages in get_global("territory_languages").items():
        for tag, use in languages.items():
            if use["population_percent"] >= _LOCAL_SHARE:
                language = tag.partition("_")[0]
                local[country] |= {language, SHARED_NAMES.get(language, language)}
    # English and French names are used everywhere, so they are local to no country.
    return {country: languages - set(WORLDWIDE) for country, languages in local.items()}
