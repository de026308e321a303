"""The MESA meal quality scale's foods and yes/no items (Nutrition Journal 2024;23:50)."""

from collections.abc import Collection, Iterable, Mapping
from typing import Final, Literal

# The paper's classes, which differ in places from NOVA.
FoodClass = Literal["mpf", "pf", "upf"]
CLASS_NAMES: dict[FoodClass, str] = {"mpf": "minimally processed", "pf": "processed", "upf": "ultra-processed"}

_FOODS_BY_CLASS: Final[Mapping[FoodClass, tuple[str, ...]]] = {
    "mpf": (
        *("rice", "green_leaves", "vegetables", "vegetable_soup", "beans", "cassava_flour", "corn_potatoes", "pasta"),
        *("beef_poultry", "eggs", "fish", "fruit", "porridge", "coffee_milk", "milk", "plain_cake"),
    ),
    "pf": ("bread", "cheese"),
    "upf": (
        *("instant_pasta", "fries", "sausages", "cheese_bread", "cream_cookies", "breakfast_cereal", "yogurt"),
        *("chocolate_milk", "juice", "soda", "sweets", "packaged_snacks", "pizza_burger", "nuggets"),
    ),
}

MESA_FOODS: Final[Mapping[str, FoodClass]] = {food: kind for kind, foods in _FOODS_BY_CLASS.items() for food in foods}
OCCASIONS: Final = ("breakfast", "morning_snack", "lunch", "afternoon_snack", "dinner", "evening_snack")
ITEMS: Final[Mapping[str, FoodClass]] = {
    f"{occasion}_{kind}": kind for occasion in OCCASIONS for kind in _FOODS_BY_CLASS
}


def mesa_items(eaten: Iterable[tuple[str, str]], unanswered: Collection[str] = ()) -> dict[str, bool | None]:
    """The 18 items from (occasion, food) pairs. Raises ValueError for an occasion or food that MESA lacks.

    At an `unanswered` occasion, a class that was not named is None: unknown, rather than not eaten.
    """
    pairs = set(eaten)
    if unknown := {*unanswered, *(occasion for occasion, _ in pairs)}.difference(OCCASIONS):
        raise ValueError(f"{min(unknown)!r} is not one of the occasions: {', '.join(OCCASIONS)}")
    if unknown := {food for _, food in pairs}.difference(MESA_FOODS):
        raise ValueError(f"{min(unknown)!r} is not one of MESA's foods")
    items: dict[str, bool | None] = dict.fromkeys(ITEMS, False)
    items |= {f"{occasion}_{kind}": None for occasion in unanswered for kind in _FOODS_BY_CLASS}
    return items | {f"{occasion}_{MESA_FOODS[food]}": True for occasion, food in pairs}
