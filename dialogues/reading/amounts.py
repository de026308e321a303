"""An amount in her own words: "2", "half a plate", "a big handful", "150 g"."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf, isinf, prod
from typing import Final, Literal

from catalog.scripts import LETTER
from dialogues.engine.question import Turn
from dialogues.reading.numbers import spelt_numbers
from dialogues.reading.phrases import Phrases, Span, blanked, words_of

# Each measure's millilitres, or its grams. docs/method.md lists them.
ML: Final[Mapping[str, float]] = {
    **{"trace": 1, "teaspoon": 5, "bite": 12, "spoon": 15, "matchbox": 28, "handful": 45, "ladle": 100, "helping": 170},
    **{"egg": 55, "cup": 240, "plate": 330, "bottle": 500, "litre": 1000, "cl": 10, "ml": 1},
}
GRAMS: Final[Mapping[str, float]] = {"gram": 1, "ounce": 28.35, "pound": 453.6, "kilo": 1000}
_COUNTS: Final[Mapping[str, float]] = {"two": 2, "few": 3, "four": 4, "five": 5, "dozen": 12}
_SHARES: Final[Mapping[str, float]] = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4}
_SIZES: Final[Mapping[str, float]] = {"small": 0.7, "level": 0.7, "large": 1.3}
_OTHERS = ("one", "whole", "and_a_half", "plenty", "slice", "piece", "cube", "as_big_as")
# One word may say both "two" and "spoons", or "one" and "piece".
_SHARE_A_WORD = ("two", "and_a_half", "slice", "piece")
_FIGURE = re.compile(r"(?:(\d{1,3}) )?(\d)\s?/\s?([1-9])(?!\d)|\d{1,5}(?:[.,]\d\d?(?!\d))?|[½¼¾]")
_SIZED = re.compile(rf"(?<![\d/])(\d{{1,5}}(?:[.,]\d\d?)?) ?({LETTER}+)")
_LATIN_LETTER = re.compile("[A-Za-z]")
_EXACT = ("litre", "cl", "ml", *GRAMS)
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}


@dataclass(frozen=True)
class Quantity:
    """An amount of a unit, or with no `unit` of the food's own pieces. A `bound` is from "less than" or "over"."""

    count: float
    unit: str | None
    size: float = 1
    bound: Literal["less", "more"] | None = None
    # The words that were no part of the amount.
    rest: str = ""


def quantity_in(turn: Turn, text: str) -> Quantity | None:
    """The one amount in the text, or None. "2 or 3 spoons" takes the middle, but "a cup and 2 spoons" is two."""
    if stated := _with_its_size(turn, text):
        return stated
    figures = [figure for figure in _FIGURE.finditer(text) if not _is_a_letter(turn, figure)]
    rest = blanked(text, (figure.span() for figure in figures))
    found = _longest_first(turn, rest)
    names = [name for name, _ in found]
    numbers = [*map(_value, figures), *(_COUNTS.get(name) or float(name) for name in names if _is_count(name))]
    units = [name for name in dict.fromkeys(names) if name in ML or name in GRAMS or name in ("slice", "cube")]
    rest = blanked(rest, (span for _, span in found))
    if "as_big_as" in names:
        if not units or any(told.mention.status != "sure" for told in turn.read(rest).foods):
            # She compares it with something whose size we do not know.
            return None
        # In "2 small pieces, the size of one matchbox", only the 2 and the matchbox tell the amount.
        numbers = [number for number in numbers if number != 1]
        names = [name for name in names if name not in _SIZES or "piece" not in names]
    if units == ["spoon"] and "small" in names:
        units, names = ["teaspoon"], [name for name in names if name != "small"]
    # "One big one" is one.
    numbers = [1] if {*numbers} == {1} and not figures else numbers
    if len(numbers) == 2 and 0 < numbers[1] - numbers[0] <= max(2, numbers[0]):
        numbers = [sum(numbers) / 2]
    if (len(numbers) > 1 and not any(name in _SHARES for name in names)) or len(units) > 1:
        return None
    if "plenty" in names and not (numbers or units):
        return None if turn.read(text).has("no") else Quantity(inf, None, rest=rest)
    shares = [_SHARES[name] for name in names if name in _SHARES]
    if not (numbers or units or shares or {"one", "whole"} & {*names}) or ("one" in names and _is_a_little(names)):
        return None
    if {"cube", "gram", "ml", "cl"} & {*units} and not numbers:
        # These units need a number, so it must be in words that we do not know.
        return None
    # A denied bound is none: "two, not more" is two.
    bounds = ((name, span) for name in ("less", "more") for span in turn.words(name).find(rest))
    bound = next((name for name, span in bounds if not turn.is_denied(rest, span, "nothing")), None)
    return Quantity(
        count=prod((*numbers[:1], *shares)) + ("and_a_half" in names) / 2,
        unit=units[0] if units else "piece" if "piece" in names or "whole" in names else None,
        size=prod(_SIZES[name] for name in dict.fromkeys(names) if name in _SIZES),
        bound="less" if bound == "less" else "more" if bound else None,
        rest=turn.words("less", "more").without(rest),
    )


def _is_a_letter(turn: Turn, figure: re.Match[str]) -> bool:
    """Whether the digit spells a word, as in "wa7da", and is no count run together with its measure."""
    if figure[0] not in turn.context.matcher.digit_letters(turn.state.language, turn.state.country):
        return False
    before, after = figure.string[: figure.start()][-1:], figure.string[figure.end() :]
    measures = turn.words(*(f"amount.{name}" for name in (*ML, *GRAMS, "slice", "piece")))
    return _LATIN_LETTER.match(before) is not None or bool(_LATIN_LETTER.match(after) and not measures.starts(after))


def _with_its_size(turn: Turn, text: str) -> Quantity | None:
    """Reads an amount that states its own size: "two 50 cl bottles", "a fillet, 130 g"."""
    sizes = [(match, name) for match in _SIZED.finditer(text) for name in _EXACT if _is_unit(turn, name, match[2])]
    if len(sizes) != 1:
        return None
    ((match, name),) = sizes
    each = quantity_in(turn, blanked(text, [match.span()]))
    if each is None or each.bound or each.unit in _EXACT or isinf(each.count):
        return None
    # In "2 eggs, 100 g" the weight may be that of both.
    count = each.count if each.unit in ("bottle", "cup") or each.count < 1 else 1
    return Quantity(count * float(match[1].replace(",", ".")), name, rest=each.rest)


def _is_unit(turn: Turn, name: str, word: str) -> bool:
    return turn.words(f"amount.{name}").is_all_of(word)


def _is_count(name: str) -> bool:
    return name in _COUNTS or name.isdecimal()


def _is_a_little(names: list[str]) -> bool:
    """Whether the words are just "a little", which does not mean one small piece."""
    return set(names) == {"one", "small"}


def _value(figure: re.Match[str]) -> float:
    if figure[3]:
        return int(figure[1] or 0) + int(figure[2]) / int(figure[3])
    return _FRACTIONS.get(figure[0]) or float(figure[0].replace(",", "."))


def _longest_first(turn: Turn, text: str) -> list[tuple[str, Span]]:
    kept: list[tuple[str, Span]] = []
    for name, span in sorted(_terms(turn, text), key=lambda term: (term[1][0], -term[1][1])):
        if not kept or span[0] >= kept[-1][1][1] or (span == kept[-1][1] and name in _SHARE_A_WORD):
            kept.append((name, span))
    return kept


def _terms(turn: Turn, text: str) -> Iterator[tuple[str, Span]]:
    for name in (*ML, *GRAMS, *_COUNTS, *_SHARES, *_SIZES, *_OTHERS):
        if name != "egg" or turn.words("amount.as_big_as").find(text):
            yield from ((name, span) for span in turn.words(f"amount.{name}").find(text))
    words = set(words_of(text))
    for phrase, number in spelt_numbers(turn).items():
        if words.issuperset(phrase):
            yield from ((str(number), span) for span in Phrases(frozenset({phrase})).find(text))
