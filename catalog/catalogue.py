"""A whole catalogue, in memory."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from catalog.food import Food, Probe
from catalog.names import NAME_FILES

# The interview adds these itself, when she says that her tea had milk or sugar in it.
ADDED_FOODS: Final = ("milk", "sugar")


@dataclass(frozen=True)
class Catalogue:
    foods: Mapping[str, Food]
    probes: Mapping[str, Probe]
    # The same catalogue without what review has taught it.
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
        """What a dish always holds, and the interview assumes: the rice of a biryani, but nothing of a bare stew."""
        return tuple(self.foods[key] for key in food.core if key in self.foods)


def ingredient_faults(foods: Mapping[str, Food]) -> Iterator[tuple[Food, str]]:
    """Each dish with an ingredient of its that is no food, or is itself a dish."""
    for food in foods.values():
        for ingredient in food.ingredients:
            if ingredient not in foods or foods[ingredient].dish:
                yield food, ingredient


def content_of(food: Food) -> tuple[object, ...]:
    """A set's order changes from run to run, so the food's own repr would not do."""
    names = [(name.text, name.language, name.countries) for name in food.names]
    kind = (food.group, [probe.id for probe in food.probes], food.dish, food.ingredients)
    return (
        food.id,
        names,
        kind,
        food.fried,
        food.dqq,
        food.mesa,
        food.unit_g,
        food.common,
        food.countries,
        sorted(food.tags),
        food.core,
    )
