"""Scoring from what an interview learns: cubes, ranges and stated amounts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from scoring.grams import level_of_grams
from scoring.score import Score, score_levels
from scoring.tables import CUBE_SIDES_MM, DAIRY, GROUPS, HARD_CHEESE, MILK_PER_GRAM_OF_CHEESE, OIL, cube_ml


@dataclass(frozen=True)
class Cube:
    """The cube closest to all of a group's foods. `as_big` is the follow-up answer, needed at a cut-off cube."""

    number: int
    as_big: bool | None = None


@dataclass(frozen=True)
class Portion:
    """A group's level by itself, and the grams it stands for when cheese and other dairy are added up."""

    level: int
    grams: float


def portion_of_cube(group: str, cube: Cube) -> Portion:
    if group not in GROUPS or group == OIL:
        raise ValueError(f"{group!r} is not a group that is measured with cubes")
    if cube.number not in CUBE_SIDES_MM:
        raise ValueError(f"{group}: the cubes are numbered 1 to 10, not {cube.number!r}")
    cutoffs = GROUPS[group].cutoff_cubes
    if cube.number in cutoffs and cube.as_big is None:
        raise ValueError(f"{group}: cube {cube.number} is a cut-off, so as_big must be True or False")
    level = sum(cube.number > cutoff or (cube.number == cutoff and bool(cube.as_big)) for cutoff in cutoffs)
    return Portion(level, cube_ml(cube.number) * GROUPS[group].density_g_per_ml)


@cache
def portion_of_range(group: str, level: int) -> Portion:
    """The portion of a range: its midpoint, or the lower end of the open top range."""
    bounds = (0, *GROUPS[group].cutoffs_g)
    ends = bounds[level : level + 2]
    return Portion(level, sum(ends) / len(ends))


def portion_of_grams(group: str, grams: float) -> Portion:
    return Portion(level_of_grams(grams, GROUPS[group].cutoffs_g), grams)


def oil_level(*, mixed_dishes: int, oil_used: bool) -> int:
    return 2 if oil_used else min(mixed_dishes, 2)


def score_portions(portions: Mapping[str, Portion], *, oil: int) -> Score:
    levels = {group: portion.level for group, portion in portions.items()} | {OIL: oil}
    cheese, dairy = portions.get(HARD_CHEESE), portions.get(DAIRY)
    if cheese and dairy:
        together = level_of_grams(dairy.grams + MILK_PER_GRAM_OF_CHEESE * cheese.grams, GROUPS[DAIRY].cutoffs_g)
        levels[DAIRY] = max(together, cheese.level, dairy.level)
    elif cheese:
        levels[DAIRY] = cheese.level
    return score_levels(levels)


def score_cubes(cubes: Mapping[str, Cube], *, mixed_dishes: int, oil_used: bool) -> Score:
    """Score a day's cubes by group id. A group left out was not eaten.

    `oil_used` says that liquid oil was poured on food, used in preparing it, or used for deep frying at home.
    A bought deep-fried food counts towards the cube of its own group and that of `purchased_deep_fried`.
    """
    if mixed_dishes < 0:
        raise ValueError(f"mixed_dishes must be 0 or more, not {mixed_dishes!r}")
    portions = {group: portion_of_cube(group, cube) for group, cube in cubes.items()}
    return score_portions(portions, oil=oil_level(mixed_dishes=mixed_dishes, oil_used=oil_used))
