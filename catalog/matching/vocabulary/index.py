"""Everything that the matcher knows of words, for the speakers of some languages."""

import tomllib
from collections import defaultdict
from functools import cache

from babel.core import get_global

from catalog.catalogue import Catalogue
from catalog.matching.vocabulary.dictionary import Dictionary, load_dictionary
from catalog.matching.vocabulary.languages import FALLBACK, LINKS, SHARED_NAMES, SPOKEN_IN, WORDS, WORLDWIDE
from catalog.matching.vocabulary.lexicon import Lexicon, Meaning, cue_lexicon, load_lexicon
from catalog.matching.vocabulary.names import NameIndex, Speaker
from catalog.workbook.precedence import standing_names

# A language counts as local where this share of people speak it, in percent.
_LOCAL_SHARE = 0.5


def languages_of(language: str, country: str | None) -> tuple[str, ...]:
    """Those whose own files serve a respondent: hers and her country's, besides the worldwide ones."""
    return tuple(each for each, countries in SPOKEN_IN.items() if each == language or country in countries)


class Vocabulary:
    def __init__(self, catalogue: Catalogue, languages: tuple[str, ...] = (), base: "Vocabulary | None" = None) -> None:
        """With a `base`, it adds these languages to that one. Without, it holds what serves everyone."""
        self._languages = languages
        self.lexicons = {language: load_lexicon(language) for language in (*WORLDWIDE, *languages)}
        self._links = LINKS.union(*(lexicon.links for lexicon in self.lexicons.values()))
        names = (
            (named for language in languages for named in standing_names(catalogue.foods, language))
            if base
            else ((food, name) for food in catalogue.foods.values() for name in food.names)
        )
        self.names: NameIndex = NameIndex(names, self._links, base.names if base else None)
        cues = (cue for probe in catalogue.probes.values() for answer in probe.answers for cue in answer.cues)
        self.cues: Lexicon = base.cues if base else cue_lexicon(cues)
        self.emoji, self.given_names = _emoji(), _given_names()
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
        """That of the speaker's language, and those of the country's other languages."""
        return list(dict.fromkeys(map(self.lexicon, (speaker.language, *self._languages))))

    def dictionary(self, language: str) -> Dictionary:
        """Where her language has none, English is the likeliest to be mixed in."""
        return self._dictionaries.get(language, self._dictionaries[FALLBACK])

    def begins_listed_phrase(self, stems: str) -> bool:
        return any(stems in lexicon.beginnings for lexicon in (self.cues, *self.lexicons.values()))

    def meaning(self, plain: str, stems: str, language: str) -> tuple[Meaning, bool] | None:
        """What a listed phrase does, and whether it is of her language. People mix languages, so all are tried."""
        for lexicon in (own := self.lexicon(language), self.cues, *self.lexicons.values()):
            if found := lexicon.meanings.get(plain) or lexicon.inflected.get(stems):
                # A wrong denial loses a food, and "ni" is "nor" in French but "is" in Swahili.
                foreign_denial = found.kind == "no" and len(plain) < 3 and lexicon not in (own, self.lexicons[FALLBACK])
                if not foreign_denial:
                    return found, lexicon is own
        return None


@cache
def _emoji() -> dict[str, str]:
    return tomllib.loads((WORDS / "emoji.toml").read_text(encoding="utf-8"))


@cache
def _given_names() -> frozenset[str]:
    return frozenset(tomllib.loads((WORDS / "people.toml").read_text(encoding="utf-8"))["given_names"].split())


@cache
def _local_languages() -> dict[str, set[str]]:
    local: dict[str, set[str]] = defaultdict(set)
    for country, languages in get_global("territory_languages").items():
        for tag, use in languages.items():
            if use["population_percent"] >= _LOCAL_SHARE:
                language = tag.partition("_")[0]
                local[country] |= {language, SHARED_NAMES.get(language, language)}
    # Her language is known, and English and French names are not local to anywhere.
    return {country: languages - set(WORLDWIDE) for country, languages in local.items()}
