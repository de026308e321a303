"""The words that tell what a message does with its foods: who ate, when, and whether at all.

They are data, in each language's wording under `words`, where each list is explained.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from rapidfuzz import process
from rapidfuzz.distance import OSA

from dialogues.reading.phrases import words_of
from dialogues.wording.texts import WORDS_PREFIX, Wording

WEEKDAYS: Final = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MEAL_NAMES: Final = (
    *("breakfast", "morning_snack", "lunch", "afternoon_snack", "dinner", "evening_snack"),
    *("morning", "evening", "snack"),
)
# Lists that other questions use too. Every list under `words.cue` is read as well.
_SHARED_LISTS = (
    *("yes", "no", "nothing", "done", "unsure", "and", "also", "only", "same", "leftovers", "within"),
    *("forgot", "remove", "swap", "swap_for", "instead", "did_not_have", "was_not", "meant", "sorry"),
    *("meal_lead", "not_meal_lead", *MEAL_NAMES),
)
_OWN_LISTS = f"{WORDS_PREFIX}cue."
# People give short answers in English whatever their language. Words of grammar, such as "a", would clash.
ALSO_IN_ENGLISH: Final = ("yes", "no", "nothing", "done", "unsure", "skip", "thanks", "remove", "breakfast", "lunch")
# The cues that each cue implies, since many languages say in one word what English says in two or three.
_IMPLIED: Final[Mapping[str, tuple[str, ...]]] = {
    "i_ate": ("me", "eat"),
    "myself": ("me",),
    "they_ate": ("other", "eat"),
    "gave_me": ("provide", "to_me"),
    "did_not_have": ("me", "not", "eat"),
    "was_not": ("not", "was"),
    "it_was": ("was",),
    "was_of": ("was",),
    "disputes": ("ask", "about_who"),
    "instead": ("not",),
    "not": ("no",),
    "gone": ("not_eaten",),
}
_OFTEN_MISSPELT = frozenset(("remove", "wrong", "yes", "nothing", "swap", "forgot"))
_SHORTEST_MISSPELT = 5
_DRAWN_OUT = re.compile(r"(.)\1+$")
_APOSTROPHE = re.compile("['’]")


@dataclass(frozen=True)
class Cues:
    """Each phrase of one language, with all that it can mean."""

    language: str
    meanings: Mapping[tuple[str, ...], frozenset[str]]
    longest: Mapping[str, int]
    often_misspelt: tuple[str, ...]
    verb_endings: tuple[str, ...]
    # The phrases that only the English lists hold.
    borrowed: frozenset[tuple[str, ...]]
    # These five fields are explained under `words.grammar`.
    is_verb_final: bool
    postpositions: frozenset[tuple[str, ...]]
    closing: frozenset[tuple[str, ...]]
    prefixes: tuple[str, ...]
    suffixes: tuple[str, ...]

    @classmethod
    def of(cls, wording: Wording, english: Wording, country: str | None) -> "Cues":
        def grammar(name: str) -> str:
            return wording.texts[f"{WORDS_PREFIX}grammar.{name}"]

        own, every = _meanings(_lists(wording)), _lists(english)
        is_mixed = grammar("mixed_with") == english.language
        borrowed = _meanings([(name, text) for name, text in every if is_mixed or name in ALSO_IN_ENGLISH])
        # The language's own meanings win: Portuguese "no" is "in the", and no denial.
        meanings = borrowed | own
        # A phrase hides the shorter one that it starts with, but "how long" still opens a question.
        for phrase, meant in meanings.items():
            if any(name.startswith("about_") for name in meant) and "ask" in meanings.get(phrase[:1], ()):
                meanings[phrase] = meant | {"ask"}
        if wording.words("regional.countries").is_all_of(country or ""):
            for meal in ("breakfast", "lunch", "dinner"):
                meanings |= dict.fromkeys(_phrases(wording.texts[f"{WORDS_PREFIX}regional.{meal}"]), frozenset({meal}))
        longest = {phrase[0]: len(phrase) for phrase in sorted(meanings, key=len)}
        single = (phrase[0] for phrase, meant in meanings.items() if len(phrase) == 1 and meant & _OFTEN_MISSPELT)
        misspelt = tuple(word for word in single if len(word) > _SHORTEST_MISSPELT)
        return cls(
            wording.language,
            meanings,
            longest,
            misspelt,
            verb_endings=words_of(wording.texts[f"{WORDS_PREFIX}verb.endings"]),
            borrowed=frozenset(borrowed.keys() - own.keys()),
            is_verb_final=wording.is_verb_final,
            postpositions=frozenset(_phrases(grammar("postpositions"))),
            closing=frozenset(_phrases(grammar("closing"))),
            prefixes=words_of(grammar("prefixes")),
            suffixes=words_of(grammar("suffixes")),
        )

    def cut(self, word: str) -> tuple[str, ...]:
        """Splits a word such as "and-I-ate" into its cue and any prefix or suffix that is a cue too."""
        cuts = (
            *((prefix, word.removeprefix(prefix)) for prefix in self.prefixes if word.startswith(prefix)),
            *((word.removesuffix(suffix), suffix) for suffix in self.suffixes if word.endswith(suffix)),
        )
        for pieces in () if word in self.longest else cuts:
            stem = pieces[1] if pieces[0] in self.prefixes else pieces[0]
            if len(stem) > 1 and stem in self.longest:
                return tuple(piece for piece in pieces if piece in self.longest)
        return (word,)

    def at(self, words: Sequence[str], start: int) -> tuple[int, frozenset[str]]:
        """The length and the meanings of the longest phrase that starts there."""
        for length in range(min(self.longest.get(words[start], 0), len(words) - start), 0, -1):
            if meant := self.meanings.get(tuple(words[start : start + length])):
                return length, meant
        return 1, frozenset()

    def misspelt(self, word: str) -> frozenset[str]:
        """The meanings of a drawn-out or mistyped cue, such as "yesss" or "delet"."""
        if (meant := self.meanings.get((_DRAWN_OUT.sub(r"\1", word),))) and meant & {"yes", "no", "nothing"}:
            return meant
        if len(word) < _SHORTEST_MISSPELT:
            return frozenset()
        close = process.extractOne(word, self.often_misspelt, scorer=OSA.distance, score_cutoff=1)
        return self.meanings[close[0],] if close and close[0][0] == word[0] else frozenset()


def _lists(wording: Wording) -> list[tuple[str, str]]:
    lists = [(name, wording.texts[WORDS_PREFIX + name]) for name in _SHARED_LISTS]
    lists += [(k.removeprefix(_OWN_LISTS), text) for k, text in wording.texts.items() if k.startswith(_OWN_LISTS)]
    lists += [("count_word", wording.texts[WORDS_PREFIX + key].replace("/", ",")) for key in ("numbers", "amount.one")]
    return lists + [(weekday, wording.texts[f"day.{weekday}"]) for weekday in WEEKDAYS]


def _meanings(lists: Sequence[tuple[str, str]]) -> dict[tuple[str, ...], frozenset[str]]:
    meanings: dict[tuple[str, ...], frozenset[str]] = {}
    for name, text in lists:
        for phrase in _phrases(text):
            # A single letter is a yes or a no only as a whole message.
            if len(phrase) > 1 or len(phrase[0]) > 1 or name not in ("yes", "no"):
                meanings[phrase] = meanings.get(phrase, frozenset()) | _with_implied(name)
    return meanings


def _phrases(text: str) -> list[tuple[str, ...]]:
    """A list's phrases, each also with a space for its apostrophe, as people often type it."""
    spellings = (spelling for phrase in text.split(",") for spelling in (phrase, _APOSTROPHE.sub(" ", phrase)))
    return [words for spelling in spellings if (words := words_of(spelling))]


def _with_implied(name: str) -> frozenset[str]:
    return frozenset({name}).union(*map(_with_implied, _IMPLIED.get(name, ())))
