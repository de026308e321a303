"""Finding the items' names and other known phrases in what she typed, and saying the names back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from rapidfuzz import fuzz, process

from dialogues.engine.question import Turn
from dialogues.reading.phrases import Phrases, any_of, meanings_in, singular, words_of
from scoring.calcium.items import ITEMS

_CLOSE_SPELLING = 82
_SHORTEST_MISSPELT = 4
_FILLER, _ARTICLE, _UNLISTED = "filler", "article", ""
_CEREAL_WITH_MILK = "cold_cereal milk_on_cereal"
BREAK = ","
_BREAKS = re.compile(r"[,;.!\n]")


@dataclass
class Named:
    """`others` holds each stretch of her message that is no item's name."""

    items: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def name_of(turn: Turn, item: str) -> str:
    return turn.say(f"week.name.{item}")


def names_of(turn: Turn, items: Iterable[str]) -> str:
    return "; ".join(name_of(turn, item) for item in items)


def label_of(turn: Turn, item: str) -> str:
    """The name, with what to count or leave out where that needs saying."""
    key = f"week.label.{item}"
    return turn.say(key) if key in turn.voice.wording.texts else name_of(turn, item)


def phrases_for(turn: Turn, item: str) -> Phrases:
    return any_of(turn.words(f"calcium_food.{item}"), Phrases.of([name_of(turn, item), label_of(turn, item)]))


def is_negated(turn: Turn, text: str) -> bool:
    """Whether the text has a denial. The "n" of "milk n soda" is not one."""
    return bool(turn.words("except", "no", "did_not_have").find(turn.words("joining").without(text)))


def named_in(turn: Turn, text: str) -> Named:
    """The items that a message names. A name counts only among other names: "almond milk" is not milk."""
    lexicon = _lexicon(
        tuple(phrases_for(turn, item) for item in ITEMS),
        tuple(label_of(turn, item) for item in ITEMS),
        (
            (_FILLER, turn.words("filler", "i_had", "also", "only", "calcium.some")),
            (_ARTICLE, turn.words("calcium.one")),
            (BREAK, turn.words("joining")),
            (_UNLISTED, turn.words("calcium.unlisted")),
            (_CEREAL_WITH_MILK, turn.words("calcium.cereal_with_milk")),
        ),
    )
    typed = tokens_of(text)
    tokens = [_respelt(token, lexicon) for token in _stems(typed)]
    read = [
        (" ".join(typed.pop(0) for _ in phrase.split()), meaning) for phrase, meaning in meanings_in(tokens, lexicon)
    ]
    named = Named()
    for _, group in groupby(read, key=lambda each: each[1] == BREAK):
        stretch = list(group)
        # With no name after it, "un" is the number.
        if all(meaning for _, meaning in stretch) and stretch[-1][1] != _ARTICLE:
            items = [item for _, meaning in stretch for item in str(meaning).split() if item in ITEMS]
            named.items = list(dict.fromkeys((*named.items, *items)))
        else:
            named.others.append(" ".join(words for words, _ in stretch))
    return named


def _stems(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(singular(token).replace(" ", "") or BREAK for token in tokens)


@lru_cache(maxsize=16)
def _lexicon(
    names: tuple[Phrases, ...], labels: tuple[str, ...], others: tuple[tuple[str, Phrases], ...]
) -> dict[tuple[str, ...], str]:
    meanings = (*others, *zip(ITEMS, names, strict=True))
    return (
        {_stems([BREAK]): BREAK}
        | {_stems(phrase): meaning for meaning, phrases in meanings for phrase in phrases.phrases}
        # A label keeps its commas: "pain, muffins ou tortillas de maïs" does not name bread.
        | {_stems(tokens_of(label)): item for item, label in zip(ITEMS, labels, strict=True)}
    )


def _respelt(word: str, lexicon: Mapping[tuple[str, ...], str]) -> str:
    if len(word) < _SHORTEST_MISSPELT:
        return word
    # A slip of the thumb seldom changes the first letter, and "price" is not "rice".
    known = sorted({each for phrase in lexicon for each in phrase if each[0] == word[0]})
    nearest = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
    return nearest[0] if nearest else word


def tokens_of(text: str) -> list[str]:
    """Her words, with BREAK wherever punctuation separates them."""
    return [token for piece in _BREAKS.split(text) for token in (BREAK, *words_of(piece))][1:]
