"""The words that stand around foods, in each language: grammar, details and amounts."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Final

from catalog.loading import read_toml
from catalog.matching.tokens import fold, key_of, singular, words_of
from catalog.matching.vocabulary.languages import FALLBACK, SPECIAL, WORDS, WORLDWIDE
from catalog.matching.vocabulary.spelling import SpellingIndex

_GRAMMAR_KINDS: Final = {
    "own": "article",
    "made_with": "of",
    "exclaimed": "chatter",
    "money": "chatter",
    "talk": "chatter",
    "introducing": "chatter",
}
BRANDS: Final = frozenset(("grower", "maker"))
# These lists are long, so a food that the catalogue lacks would often look like a slip for one of their words.
ONLY_AS_SPELT: Final = BRANDS | {"exclaimed", "money", "talk", "local", "introducing"}
EMOJI: Final[Mapping[str, str]] = read_toml(WORDS / "emoji.toml")
GIVEN_NAMES: Final[frozenset[str]] = frozenset(read_toml(WORDS / "people.toml")["given_names"].split())
_NOUNS: Final = BRANDS | {"cut", "of_flesh", "form", "bought"}


@dataclass(frozen=True, slots=True)
class Measure:
    grams: float | None = None
    ml: float | None = None
    drink_ml: float | None = None


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a listed word or phrase does. `roles` name the lists that hold it, and `kind` the first of their tables."""

    kind: str
    roles: frozenset[str]
    spellings: frozenset[str]
    language: str | None
    number: float | None = None
    measure: Measure | None = None


@dataclass(frozen=True, slots=True)
class Rewrites:
    """Patterns, each with what may replace it to give a plainer form of a word."""

    patterns: tuple[tuple[re.Pattern[str], list[str]], ...] = ()

    @classmethod
    def from_table(cls, table: Mapping[str, list[str]]) -> "Rewrites":
        return cls(tuple((re.compile(pattern), replacements) for pattern, replacements in table.items()))

    def of(self, word: str) -> Iterator[str]:
        for pattern, replacements in self.patterns:
            if pattern.search(word):
                yield from (pattern.sub(replacement, word, count=1) for replacement in replacements)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`meanings` is keyed by words without accents.

    The other fields are the tables and settings of the language's file, which explains them.
    """

    meanings: Mapping[str, Meaning]
    language: str = FALLBACK
    head_first: bool = False
    everyday_words: int = 0
    elided: tuple[str, ...] = ()
    doubles_words: bool = False
    digit_letters: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    continuing: frozenset[str] = frozenset()
    forms: Rewrites = Rewrites()
    affixes: Rewrites = Rewrites()
    inflections: Rewrites = Rewrites()
    conjugations: Rewrites = Rewrites()
    ordinary: frozenset[str] = frozenset()
    verbs: re.Pattern[str] | None = None
    endings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    short_forms: Mapping[str, str] = field(default_factory=dict)
    stand_ins: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def inflected(self) -> dict[str, Meaning]:
        """The details and amounts, which may also be typed in the plural, by their stems."""
        return {
            " ".join(map(singular, plain.split())): meaning
            for plain, meaning in self.meanings.items()
            if meaning.kind in ("detail", "amount") and meaning.number is None
        }

    @cached_property
    def spellings(self) -> SpellingIndex:
        return SpellingIndex({word: 0 for word, meaning in self.meanings.items() if not meaning.roles & ONLY_AS_SPELT})

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """The stems with which a listed phrase of several words starts."""
        phrases = map(str.split, self.meanings)
        return frozenset(" ".join(map(singular, words[:end])) for words in phrases for end in range(1, len(words)))

    def is_ordinary(self, word: str) -> bool:
        """Whether `word` is a word of this language that names no food, though no dictionary may hold it."""
        return word in self.ordinary or bool(self.verbs and self.verbs.fullmatch(word))

    def is_detail(self, stems: str) -> bool:
        """Whether the words are listed as describing a food, even if they also name one."""
        return stems in self.inflected and self.inflected[stems].kind == "detail"

    def agreeing_forms(self, word: str) -> tuple[str, ...]:
        """A word, and its other genders and numbers if it ends like a participle: grillé, grillées."""
        endings = self.endings.get("agreeing", ())
        if not word.endswith(endings):
            return (word,)
        root = next(word.removesuffix(ending) for ending in endings if word.endswith(ending))
        return (word, *(root + ending for ending in endings))

    def roles_by_ending(self, word: str) -> frozenset[str]:
        """What the ending of an ordinary word tells: that it is `no_noun`, `abstract`, or tells the `manner`."""
        return frozenset(
            role for role in ("no_noun", "abstract", "manner") if word.endswith(self.endings.get(role, ()))
        )


@cache
def load_lexicon(language: str) -> Lexicon:
    tables = read_toml(WORDS / f"{language}.toml")
    return Lexicon(
        meanings=_meanings(_listed(tables), language),
        language=language,
        head_first=tables["head_first"],
        everyday_words=tables.get("everyday_words", 0),
        elided=tuple(tables.get("elided", ())),
        doubles_words=tables.get("doubles_words", False),
        digit_letters=frozenset(tables.get("digit_letters", "")),
        links=frozenset(map(fold, tables["grammar"].get("link", "").split())),
        continuing=frozenset(map(key_of, tables.get("continuing", "").split())),
        affixes=Rewrites.from_table(tables.get("affixes", {})),
        forms=Rewrites.from_table(tables.get("forms", {})),
        inflections=Rewrites.from_table(tables.get("inflections", {})),
        conjugations=Rewrites.from_table(tables.get("conjugations", {})),
        ordinary=frozenset(map(fold, tables.get("ordinary", "").split())),
        verbs=re.compile(tables["verbs"], re.VERBOSE) if "verbs" in tables else None,
        endings={name: tuple(endings.split()) for name, endings in tables.get("endings", {}).items()},
        short_forms={form: word for word, forms in tables.get("short_forms", {}).items() for form in forms.split()},
        stand_ins=tables.get("stand_ins", {}),
    )


@cache
def special_words(name: str) -> frozenset[str]:
    """The keys of the words in the `special` list of that name."""
    return frozenset(key_of(word) for word in SPECIAL[name].split())


def cue_lexicon(cues: Iterable[str]) -> Lexicon:
    """Words that answer a probe are details in every language."""
    return Lexicon(_meanings(((form, "detail", "cue", {}) for cue in cues for form in cue_forms(cue)), None))


def cue_forms(cue: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(form for language in WORLDWIDE for form in load_lexicon(language).agreeing_forms(cue)))


_Listed = tuple[str, str, str, dict[str, Any]]


def _listed(tables: Mapping[str, Any]) -> Iterator[_Listed]:
    """Each phrase with its kind, its role, and any figure that it stands for."""
    for role, phrases in tables["grammar"].items():
        yield from ((phrase, _GRAMMAR_KINDS.get(role, role), role, {}) for phrase in phrases.split())
    for phrase, number in tables["numbers"].items():
        yield phrase, "amount", "number", {"number": number}
    for phrases, measure in tables["measures"].items():
        yield from ((phrase, "amount", "measure", {"measure": Measure(**measure)}) for phrase in phrases.split())
    for role, phrases in tables["amounts"].items():
        yield from ((phrase, "amount", role, {}) for phrase in phrases.split())
    feminine = tables.get("feminine")
    for role, phrases in tables["details"].items():
        for phrase in phrases.split():
            yield phrase, "detail", role, {}
            if feminine and role not in _NOUNS and not phrase.endswith(tuple(feminine["not_after"])):
                yield phrase + feminine["ending"], "detail", role, {}


def _meanings(listed: Iterable[_Listed], language: str | None) -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}
    for phrase, kind, role, figures in listed:
        written, plain = (" ".join(words) for words in words_of(phrase.replace("-", " ")))
        if known := meanings.get(plain):
            meanings[plain] = replace(
                known, roles=known.roles | {role}, spellings=known.spellings | {written}, **figures
            )
        else:
            meanings[plain] = Meaning(kind, frozenset((role,)), frozenset((written,)), language, **figures)
    return meanings
