"""What a word is in any script, and the one form under which its spellings are compared.

Nothing is transliterated, so a word can only ever match one of its own script. Each script's facts are in data/scripts.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Final

from anyascii import anyascii

from catalog.loading import DATA, read_toml

_SCRIPTS: Final = {path.stem.upper(): read_toml(path) for path in (DATA / "scripts").glob("*.toml")}
_SIGNS: Final = str.maketrans({old: new for script in _SCRIPTS.values() for old, new in script["signs"].items()})
_SPELLINGS: Final = {
    name: [(re.compile(pattern), replacement) for pattern, replacement in script["spellings"].items()]
    for name, script in _SCRIPTS.items()
}
_JOINERS: Final = "\u200c\u200d"
_NO_JOINERS: Final = str.maketrans("", "", _JOINERS)
_LOCAL_DIGIT: Final = re.compile(r"[^\D0-9]")
# Latin letters also come with accents, in full width, and in the ornamental styles of phone keyboards.
_LATIN: Final = r"\x00-\u036f\u1d00-\u1eff\u2000-\u2bff\ufb00-\ufb06\uff00-\uff5e\U0001d400-\U0001d7ff"

# Pieces of patterns. `re` does not count accents and vowel signs as letters, though they are part of a word.
MARK: Final = f"[{''.join(c for c in map(chr, range(0x300, 0x1B00)) if unicodedata.category(c)[0] == 'M')}{_JOINERS}]"
LETTER: Final = rf"(?:[^\W\d_]|{MARK})"
NON_LATIN: Final = rf"[^\W\d_{_LATIN}]"
NON_LATIN_WORD: Final = f"{NON_LATIN}(?:{NON_LATIN}|{MARK})*"
_NON_LATIN: Final = re.compile(NON_LATIN)


def is_latin(text: str) -> bool:
    return text.isascii() or not _NON_LATIN.search(text)


def with_plain_signs(text: str) -> str:
    """The same text with Western digits and punctuation. Every character keeps its place."""
    return text if text.isascii() else _LOCAL_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_SIGNS))


def comma_of(text: str) -> str:
    """The comma of the script that the text is written in: the first of its signs that stands for one."""
    letter = _NON_LATIN.search(text)
    script = _SCRIPTS.get(unicodedata.name(letter[0], "").partition(" ")[0]) if letter else None
    return next((own for own, plain in script["signs"].items() if plain == ","), ",") if script else ","


@lru_cache(maxsize=4096)
def folded(word: str) -> str:
    """The word without case or accents, and with one letter for those that people write for each other."""
    if is_latin(word):
        return anyascii(word).lower()
    word = unicodedata.normalize("NFKC", word.translate(_NO_JOINERS)).casefold()
    for pattern, replacement in _SPELLINGS.get(unicodedata.name(word[0], "").partition(" ")[0], ()):
        word = pattern.sub(replacement, word) or word
    return word


def spans_of(pieces: Sequence[str], word: tuple[int, int]) -> list[tuple[int, int]]:
    """The place of each piece of a folded word that was cut up. The longest takes whatever folding left out."""
    sizes = [len(piece) for piece in pieces]
    longest = sizes.index(max(sizes))
    sizes[longest] = max(word[1] - word[0] - sum(sizes) + sizes[longest], 0)
    return list(pairwise(accumulate(sizes, initial=word[0])))
