"""What a calcium table holds."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Food:
    """The food that stands for an item. `grams` holds the four portions, from the smallest."""

    source_id: str
    description: str
    mg_per_100g: float
    grams: tuple[float, ...]


@dataclass(frozen=True)
class CalciumTable:
    """A food for each item, and a second for each juice with added calcium."""

    foods: Mapping[str, Food]

    @cached_property
    def version(self) -> str:
        """A hash of the table's figures, without its descriptions."""
        figures = sorted((row, *map(float, (food.mg_per_100g, *food.grams))) for row, food in self.foods.items())
        return hashlib.sha256(repr(figures).encode()).hexdigest()[:12]

    def food(self, item: str, *, added_calcium: bool) -> Food:
        return self.foods[f"{item}_added" if added_calcium else item]
