"""A whole catalogue, in memory."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from catalog.food import Food, Probe
from catalog.names import NAME_FILES

# The interview adds these foods itself when the respondent says that a drink had milk or sugar in it.
ADDED_FOODS: Final = ("milk", "sugar")


@dataclass(frozen=True)
class Catalogue:
    foods: Mapping[str, Food]
    probes: Mapping[str, Probe]
    # This catalogue without the foods and names that food review added.
    base: "Catalogue | None" = None

    @cached_property
    def version(self) -> str:
        """A hash of the content, so that a record can say which foods and names it was made with."""
        content = json.dumps([repr(dict(self.probes)), [content_of(self.foods[key]) for key in sorted(self.foods)]])
        digest = hashlib.sha256(content.encode())
        for path in NAME_FILES.values():
            digest.update(path.read_text(encoding="utf-8").encode())
        return digest.hexdigest()[:12]

    def core_of(self, food: Food) -> tuple[Food, ...]:
        """The ingredients that a dish always holds, and the interview assumes: the rice of a biryani."""
        return tuple(self.foods[key] for key in food.core if key in self.foods)


def ingredient_faults(foods: Mapping[str, Food]) -> Iterator[tuple[Food, str]]:
    """Each dish with an ingredient that is missing from the catalogue, or is itself a dish."""
    for food in foods.values():
        for ingredient in food.ingredients:
            if ingredient not in foods or foods[ingredient].dish:
                yield food, ingredient


def content_of(food: Food) -> tuple[object, ...]:
    """A food's facts in a fixed order, for hashing. Its repr holds a set, whose order changes from run to run."""
    names = [(name.text, name.language, name.countries) for name in food.names]
    kind = (food.group, [probe.id for probe in food.probes], food.dish, food.ingredients)
    facts = (food.fried, food.dqq, food.mesa, food.unit_g, food.common, food.countries, sorted(food.tags), food.core)
    return food.id, names, kind, *facts
