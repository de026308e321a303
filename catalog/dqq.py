"""Which of the Diet Quality Questionnaire's 29 groups go with each GDQS group."""

from collections.abc import Mapping
from typing import Final

DQQ_GROUPS: Final = range(1, 30)

# Dairy, red meat, sweets and sweet drinks span several DQQ groups, so each such food names its own.
USUAL_DQQ: Final[Mapping[str, int]] = {
    "refined_grains": 1,
    "whole_grains": 2,
    "white_roots_tubers": 3,
    "legumes": 4,
    "deep_orange_vegetables": 5,
    "deep_orange_tubers": 5,
    "dark_green_leafy_vegetables": 6,
    "cruciferous_vegetables": 7,
    "other_vegetables": 7,
    "deep_orange_fruits": 8,
    "citrus_fruits": 9,
    "other_fruits": 10,
    "eggs": 13,
    "hard_cheese": 14,
    "processed_meat": 16,
    "poultry_game": 19,
    "fish_shellfish": 20,
    "nuts_seeds": 21,
    "juice": 27,
}
SPANNING_GROUPS: Final[Mapping[str, tuple[int, ...]]] = {
    "high_fat_dairy": (25, 14, 15),
    "low_fat_dairy": (25, 14, 15),
    "red_meat": (17, 18),
    "sweets": (12, 11),
    "sugar_sweetened_beverages": (27, 26, 28),
}
# These DQQ groups say how a food is made or sold, and hold whatever its GDQS group turns out to be.
_BY_FORM: Final = (22, 23, 24, 29)


def dqq_group(stated: int | None, group: str) -> int | None:
    """The DQQ group of a food whose GDQS group a probe has settled. The DQQ counts wild mammals as red meat."""
    is_game = group == "poultry_game" and stated in SPANNING_GROUPS["red_meat"]
    if is_game or stated in _BY_FORM or stated in SPANNING_GROUPS.get(group, ()):
        return stated
    return SPANNING_GROUPS[group][0] if group in SPANNING_GROUPS else USUAL_DQQ.get(group)
