"""What an answer about an amount says of the volume eaten.

Every cut-off is a cube, so volumes can be compared between groups with no density.
"""

import math
from functools import cache
from typing import Final, NamedTuple

from dialogues.record import RecordedAmount
from scoring.portions import Cube, Portion, portion_of_cube, portion_of_range
from scoring.tables import CATEGORIES, CUBE_SIDES_MM, GROUPS, cube_ml


class Volume(NamedTuple):
    """From `low` ml to just under `high`."""

    low: float
    high: float


class Answer(NamedTuple):
    """With no `portion`, the group was not eaten."""

    volume: Volume
    portion: Portion | None


UNKNOWN: Final = Volume(0, math.inf)
NOT_EATEN: Final = Answer(Volume(0, 0), None)


def volume_of(amount: RecordedAmount, foods: set[int]) -> Volume:
    """The volume of `foods` together. If they changed after the answer, only its category still holds."""
    if amount.cube and set(amount.covers) == foods:
        return _volume_of_cube(Cube(amount.cube, amount.as_big))
    return _volume_of_level(amount.group, CATEGORIES.index(amount.category))


def portion_of(amount: RecordedAmount) -> Portion:
    return Portion(CATEGORIES.index(amount.category), amount.grams)


@cache
def range_answers(group: str) -> tuple[Answer, ...]:
    levels = range(len(GROUPS[group].cutoffs_g) + 1)
    return tuple(Answer(_volume_of_level(group, level), portion_of_range(group, level)) for level in levels)


@cache
def cube_answers(group: str) -> tuple[Answer, ...]:
    cubes = [
        Cube(number, as_big)
        for number in CUBE_SIDES_MM
        for as_big in ((False, True) if number in GROUPS[group].cutoff_cubes else (None,))
    ]
    return tuple(Answer(_volume_of_cube(cube), portion_of_cube(group, cube)) for cube in cubes)


def _volume_of_level(group: str, level: int) -> Volume:
    bounds = (0, *map(cube_ml, GROUPS[group].cutoff_cubes), math.inf)
    return Volume(*bounds[level : level + 2])


def _volume_of_cube(cube: Cube) -> Volume:
    """The respondent chose the closest cube, so the volume is within half the way to each neighbour."""
    own, smaller, bigger = cube_ml(cube.number), cube.number - 1, cube.number + 1
    low = (own + cube_ml(smaller)) / 2 if smaller in CUBE_SIDES_MM else 0
    high = (own + cube_ml(bigger)) / 2 if bigger in CUBE_SIDES_MM else math.inf
    return Volume(own if cube.as_big else low, own if cube.as_big is False else high)
