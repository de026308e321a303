"""One language's wording."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Final

from dialogues.reading.phrases import Phrases, any_of

PLACEHOLDER: Final = re.compile(r"\{(\w+)\}")
SMS_SUFFIX: Final = "_sms"
WORDS_PREFIX: Final = "words."
_NOTE = "about"
# Notes on the sections to which any part of the wording may add a table, such as [words.mesa].
_SHARED_NOTES = {
    "words": "Never shown: what she may type for each meaning, with commas between. Case and accents do not matter.",
    "together": "Each stands in for the text of the same name when a parent and a child answer together.",
    "enrolled": "Each stands in for the text of the same name for someone on a study's roster.",
    "enumerator": "Each stands in for the text of the same name for an enumerator, who reads out all but [brackets].",
}


def is_shown(key: str) -> bool:
    return not key.startswith(WORDS_PREFIX)


@dataclass(frozen=True)
class Source:
    """The English texts by key, a note on each section for translators and reviewers, and the part of each key."""

    texts: Mapping[str, str]
    notes: Mapping[str, str]
    parts: Mapping[str, str]

    @classmethod
    def parse(cls, parts: Mapping[str, str]) -> "Source":
        """`parts` maps the name of each part of the wording to its TOML text."""
        sections: dict[str, dict[str, str]] = {}
        notes: dict[str, str] = {}
        part_of = {}
        for part_name, part in parts.items():
            for name, section in tomllib.loads(part).items():
                notes[name] = notes.get(name) or _SHARED_NOTES.get(name) or section[_NOTE]
                for key, text in _flatten(section, f"{name}."):
                    part_of[key] = part_name
                    if sections.setdefault(name, {}).setdefault(key, text) != text:
                        raise ValueError(f"Two parts of the wording have the text {key}.")
        return cls({key: text for section in sections.values() for key, text in section.items()}, notes, part_of)

    def has_words(self, key: str) -> bool:
        return not is_shown(key) or any(map(str.isalpha, PLACEHOLDER.sub("", self.texts[key])))

    def completed(self, texts: Mapping[str, str]) -> dict[str, str]:
        """A translation, filled in wherever a missing text is the same in English as one that it has."""
        english = {key: text for key, text in self.texts.items() if is_shown(key) and not key.endswith(SMS_SUFFIX)}
        translated = {text: texts[key] for key, text in reversed(english.items()) if key in texts}
        return {key: translated[text] for key, text in english.items() if text in translated} | dict(texts)

    def digest(self, part: str) -> str:
        """A hash of a part's English. Built-in translations record it, so that a change cannot go unnoticed."""
        shown = sorted((key, text) for key, text in self.texts.items() if self.parts[key] == part and is_shown(key))
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:8]


def parse_builtin(toml: str) -> tuple[dict[str, str], str]:
    """The texts of a built-in translation, and the digest of the English that they were made from."""
    texts = dict(_flatten(tomllib.loads(toml)))
    return texts, texts.pop("english")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif key != _NOTE:
            yield prefix + key, value


@dataclass(frozen=True, eq=False)
class Wording:
    """One language's texts by key. `own` holds the keys whose text the programme wrote."""

    language: str
    texts: Mapping[str, str]
    own: frozenset[str] = frozenset()
    _words: dict[tuple[str, ...], Phrases] = field(default_factory=dict, init=False)

    def reworded(self, texts: Mapping[str, str], *, own: bool) -> "Wording":
        """A copy with these texts. A new text also drops the old one's SMS form, which would otherwise hide it."""
        changed = {key: text for key, text in texts.items() if not own or text != self.texts.get(key)}
        hidden = {key + SMS_SUFFIX for key in changed}
        kept = {key: text for key, text in self.texts.items() if key not in hidden}
        return Wording(self.language, kept | changed, self.own | frozenset(changed if own else ()))

    @cached_property
    def meanings(self) -> list[str]:
        """The names of the word lists."""
        return [key.removeprefix(WORDS_PREFIX) for key in self.texts if not is_shown(key)]

    def words(self, *meanings: str) -> Phrases:
        """The phrases that have any of these meanings. A list is parsed when it is first asked for."""
        if meanings not in self._words:
            self._words[meanings] = any_of(*(_phrases_in(self.texts[WORDS_PREFIX + each]) for each in meanings))
        return self._words[meanings]

    @property
    def is_right_to_left(self) -> bool:
        return self.texts[f"{WORDS_PREFIX}grammar.direction"] == "rtl"

    @property
    def is_verb_final(self) -> bool:
        return self.texts[f"{WORDS_PREFIX}grammar.verb"] == "last"

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(repr(sorted(self.texts.items())).encode()).hexdigest()[:12]


@cache
def _phrases_in(text: str) -> Phrases:
    return Phrases.of(text.split(","))
