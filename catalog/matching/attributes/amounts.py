"""Reading an amount, and turning it into grams or millilitres where that is dependable."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import Final

from catalog.food import Food
from catalog.matching.terms import Term, roles_of
from catalog.mention import StatedAmount

# These foods' unit weight is that of a slice, so "a bread" or "2 cheese" has no known weight.
_SLICED_IDS: Final = ("bread", "toast", "ham", "bacon", "salami", "cheese")
_UNSURE_COUNT: Final = frozenset(("size", "some", "plenty", "helping", "trace", "vessel"))
_IN_QUANTITY_GRAMS: Final = 20
_MOST_GRAMS: Final = 10_000


def read_amount(text: str, terms: Sequence[Term], food: Food | None) -> StatedAmount | None:
    if not terms:
        return None
    words = _words(text, terms)
    roles = roles_of(terms)
    count = None if "some" in roles else _count(terms)
    measure = next((term.measure for term in terms if term.measure), None)
    grams = ml = None
    if measure and (count or (len(terms) == 1 and not words.lower().endswith("s") and not measure.grams)):
        each_ml = measure.drink_ml if food and "drink" in food.tags and measure.drink_ml else measure.ml
        if each_ml and "size" not in roles:
            ml = (count or 1) * each_ml
        elif measure.grams and count:
            grams = count * measure.grams
    elif count and not measure and food and food.unit_g and _counts_units(roles, food):
        grams = count * food.unit_g
    return StatedAmount(words, _plausible(grams), _plausible(ml))


def is_in_quantity(terms: Sequence[Term], amount: StatedAmount | None) -> bool:
    size = (amount.grams or amount.ml or 0) if amount else 0
    return size >= _IN_QUANTITY_GRAMS or any(term.roles & {"plenty", "helping"} for term in terms)


def is_whole_count(terms: Sequence[Term]) -> bool:
    return all(term.number for term in terms) and (_count(terms) or 0) >= 1


def is_trace(terms: Sequence[Term], amount: StatedAmount | None) -> bool:
    spoonful = amount is not None and amount.ml is not None and amount.ml < _IN_QUANTITY_GRAMS
    return spoonful or any("trace" in term.roles for term in terms)


def _words(text: str, terms: Sequence[Term]) -> str:
    """The amount as typed, without any food that stands inside it: "2 slices" from "2 bread slices"."""
    pieces = [text[terms[0].start : terms[0].end]]
    for before, term in pairwise(terms):
        gap = text[before.end : term.start]
        pieces += [gap if len(gap) <= len(" of ") else " ", text[term.start : term.end]]
    return "".join(pieces)


def _count(terms: Sequence[Term]) -> float | None:
    """The count. Numbers add up in "1 1/2", multiply in "half a" and "2 8 oz", and give no figure in "2-3"."""
    numbers = [term for term in terms if term.number is not None]
    if not numbers or len(numbers) > 3:
        return None
    values = [term.number or 0 for term in numbers]
    if len(numbers) == 2 and numbers[0].tokens[0].kind == "number":
        if values[0] >= 1 > values[1]:
            return sum(values)
        if numbers[1].start == numbers[0].end + 1 and 0 < values[1] - values[0] <= 2:
            return None
    return prod(values)


def _counts_units(roles: set[str], food: Food) -> bool:
    sliced = food.id in _SLICED_IDS or food.group == "hard_cheese"
    if "slice" in roles:
        return not roles & _UNSURE_COUNT and (sliced or (food.mesa == "bread" and (food.unit_g or 0) <= 45))
    return not roles & _UNSURE_COUNT and (not sliced or food.id == "toast")


def _plausible(figure: float | None) -> float | None:
    return round(figure, 1) if figure and figure <= _MOST_GRAMS else None
