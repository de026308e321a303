"""MDD-W, GDR, NCD-Protect and NCD-Risk, from the Diet Quality Questionnaire's 29 groups (DQQ Indicator Guide 2022)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from scoring.tables import CATEGORIES, GROUPS, Category

MDDW_FROM: Final = 5
MDDW_SMALLEST_G: Final = 15

_MDDW: Final = ({1, 2, 3}, {4}, {21}, {14, 15, 25}, {16, 17, 18, 19, 20}, {13}, {6}, {5, 8}, {7}, {9, 10})
_PROTECT: Final = {2, 4, 5, 6, 7, 8, 9, 10, 21}
# Processed meat, 16, gives two points.
_RISK: Final = ({28}, {11}, {12}, {16}, {16}, {17, 18}, {24}, {23, 29}, {22})
_PACKAGED_SNACKS: Final = 22
_DEEP_FRIED: Final = 24


@dataclass(frozen=True)
class Eaten:
    """One food of a recall. A food without a `group` counts only if it was deep fried."""

    group: int | None
    deep_fried: bool = False
    is_small: bool = False


@dataclass(frozen=True)
class Indicators:
    mddw: bool
    mddw_groups: int
    ncd_protect: int
    ncd_risk: int
    gdr: int


def indicators_of(foods: Iterable[Eaten]) -> Indicators:
    """A day's indicators. Only MDD-W ignores small amounts. Crisps are a packaged snack, and not deep fried as well."""
    foods = list(foods)
    groups = {food.group for food in foods}
    if any(food.deep_fried and food.group != _PACKAGED_SNACKS for food in foods):
        groups.add(_DEEP_FRIED)
    enough = {food.group for food in foods if not food.is_small}
    diversity = sum(not enough.isdisjoint(each) for each in _MDDW)
    protect, risk = len(groups & _PROTECT), sum(not groups.isdisjoint(each) for each in _RISK)
    return Indicators(diversity >= MDDW_FROM, diversity, protect, risk, protect - risk + len(_RISK))


def is_small(gdqs_group: str, category: Category, grams: float) -> bool:
    """Whether an amount is too small for MDD-W. One in a group's top category never is, since that has no upper end."""
    return grams < MDDW_SMALLEST_G and category != CATEGORIES[len(GROUPS[gdqs_group].cutoffs_g)]
