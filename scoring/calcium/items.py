"""The 45 items, and the answers that each takes."""

from collections.abc import Mapping
from typing import Final, Literal, get_args

Frequency = Literal["never", "1_day", "2_days", "3_4_days", "5_6_days", "every_day"]
Portion = Literal["a", "b", "c", "d"]
AddedCalcium = Literal["yes", "no", "unsure"]
Scale = Literal["glass", "bowl", "size", "slice", "piece", "spoon"]

DAYS_A_WEEK: Final[Mapping[Frequency, float]] = {
    "never": 0,
    "1_day": 1,
    "2_days": 2,
    "3_4_days": 3.5,
    "5_6_days": 5.5,
    "every_day": 7,
}
PORTIONS: Final[tuple[Portion, ...]] = get_args(Portion)
MILLILITRES: Final[Mapping[Scale, tuple[int, ...]]] = {"glass": (125, 250, 400, 600), "bowl": (100, 200, 350, 550)}
# On these scales the four portions are one, two, three and four of a thing.
COUNTED: Final[tuple[Scale, ...]] = ("slice", "piece", "spoon")
JUICES: Final = ("orange_juice", "other_juice")

# Nine items to a list, so that each item's number has one digit.
LISTS: Final[Mapping[str, Mapping[str, Scale]]] = {
    "drinks": {
        "milk": "glass",
        "milk_on_cereal": "glass",
        "milkshake": "glass",
        "breakfast_shake": "glass",
        "orange_juice": "glass",
        "other_juice": "glass",
        "fruit_drink": "glass",
        "soda": "glass",
        "yogurt": "size",
    },
    "breakfast": {
        "cold_cereal": "bowl",
        "hot_cereal": "bowl",
        "pancakes": "piece",
        "cereal_bar": "piece",
        "bread": "slice",
        "buns": "size",
        "muffins": "size",
        "eggs": "piece",
        "sausage": "piece",
    },
    "meals": {
        "pizza": "slice",
        "burger": "size",
        "hot_dog": "piece",
        "tacos": "size",
        "pasta": "bowl",
        "mac_cheese": "bowl",
        "chicken": "size",
        "beef": "size",
        "fish": "size",
    },
    "sides": {
        "rice": "bowl",
        "potatoes": "bowl",
        "beans": "bowl",
        "greens": "bowl",
        "soup": "bowl",
        "cornbread": "piece",
        "flour_tortilla": "piece",
        "stuffing": "bowl",
        "gravy": "spoon",
    },
    "snacks": {
        "cheese": "slice",
        "nachos": "bowl",
        "sour_cream": "spoon",
        "salty_snacks": "bowl",
        "ice_cream": "bowl",
        "pudding": "size",
        "cookies": "piece",
        "cake": "size",
        "chocolate": "size",
    },
}
ITEMS: Final[Mapping[str, Scale]] = {item: scale for items in LISTS.values() for item, scale in items.items()}


def frequency_of(days: int) -> Frequency:
    return next(frequency for frequency, middle in DAYS_A_WEEK.items() if abs(middle - days) < 1)
