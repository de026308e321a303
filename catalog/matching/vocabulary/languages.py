"""The facts of languages.toml, which explains each."""

from collections.abc import Mapping
from typing import Final

from catalog.loading import DATA, read_toml

WORDS: Final = DATA / "words"
_FACTS: Final = read_toml(WORDS / "languages.toml")

# Each language that has word lists or names of its own, with the countries where its words enter any message.
SPOKEN_IN: Final[Mapping[str, list[str]]] = {language: text.split() for language, text in _FACTS["spoken_in"].items()}
FALLBACK: Final[str] = _FACTS["fallback"]
TRANSLATED: Final[frozenset[str]] = frozenset(_FACTS["translated"])
# Every food has a name in each of these.
WORLDWIDE: Final = (FALLBACK, *sorted(TRANSLATED))
TONAL: Final[frozenset[str]] = frozenset(_FACTS["tonal"])
LINKS: Final[frozenset[str]] = frozenset(_FACTS["links"])
SHARED_NAMES: Final[Mapping[str, str]] = _FACTS["shared_names"]
SPECIAL: Final[Mapping[str, str]] = _FACTS["special"]
