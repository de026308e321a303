"""Everyday measures that stand in for the cubes where there are no pictures."""

from collections.abc import Mapping
from typing import Final, NamedTuple


class Measure(NamedTuple):
    """An everyday measure. Its name is the wording's `measure.<id>`."""

    id: str
    ml: float


BY_CUBE: Final[Mapping[int, Measure]] = {
    1: Measure("teaspoon", 5),
    2: Measure("two_teaspoons", 10),
    3: Measure("heaped_spoon", 20),
    4: Measure("two_spoons", 32),
    5: Measure("egg", 55),
    6: Measure("half_cup", 100),
    7: Measure("teacup", 140),
    8: Measure("small_glass", 170),
    9: Measure("three_glasses", 720),
    10: Measure("litre", 1000),
}
