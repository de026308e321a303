"""Which of MESA's 32 foods a food is. docs/children.md summarises these rules."""

from collections.abc import Mapping
from typing import Final

from catalog.food import LEARNED, NOT_SCORED
from scoring.mesa import MESA_FOODS

# The MESA food of each group, for a food outside the catalogue. Grains and dairy are left out: each spans two classes.
_BY_GROUP: Final[Mapping[str, str | None]] = {
    **dict.fromkeys(("citrus_fruits", "deep_orange_fruits", "other_fruits"), "fruit"),
    **dict.fromkeys(("cruciferous_vegetables", "deep_orange_vegetables", "other_vegetables"), "vegetables"),
    **dict.fromkeys(("white_roots_tubers", "deep_orange_tubers"), "corn_potatoes"),
    **dict.fromkeys(("red_meat", "poultry_game"), "beef_poultry"),
    **dict.fromkeys(("nuts_seeds", "liquid_oils", NOT_SCORED)),
    "dark_green_leafy_vegetables": "green_leaves",
    "legumes": "beans",
    "eggs": "eggs",
    "fish_shellfish": "fish",
    "hard_cheese": "cheese",
    "processed_meat": "sausages",
    "juice": "juice",
    "sugar_sweetened_beverages": "soda",
    "sweets": "sweets",
}
_BY_ANSWER: Final[Mapping[tuple[str, str], str | None]] = {
    ("sweetness", "plain"): None,
    ("sweetness", "sweet"): "sweets",
    ("iced_tea", "bottled"): "soda",
    ("meat", "processed"): "sausages",
    ("red_cut", "cured"): "sausages",
    ("poultry_cut", "cured"): "sausages",
}
# The tag of a food picked from the list of 32, which is no entry of the catalogue.
FROM_LIST: Final = "mesa_list"
POTATOES: Final = ("potato", "sweet_potato", "white_sweet_potato", "orange_sweet_potato", "purple_sweet_potato")


def linked_food(link: str | None, group: str | None, probe_answers: Mapping[str, str]) -> str | None:
    """The MESA food that the catalogue links a food to, as changed by her answers to probes."""
    if group == NOT_SCORED:
        # An unscored food, such as a squeeze of lemon, counts only if it is ultra-processed, like instant soup.
        return link if MESA_FOODS.get(link or "") == "upf" else None
    if link == "cream_cookies" and probe_answers.get("sweetness") == "sweet":
        return link
    return next((_BY_ANSWER[answer] for answer in probe_answers.items() if answer in _BY_ANSWER), link)


def food_of_group(group: str | None) -> str | None:
    return _BY_GROUP.get(group or "")


def group_leaves_doubt(group: str | None) -> bool:
    return group is not None and group not in _BY_GROUP


def is_learned(food_id: str | None) -> bool:
    return food_id is not None and food_id.startswith(LEARNED)
