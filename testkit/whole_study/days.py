"""Short days of eating, and the score that each should get, worked out apart from the scoring code."""

from random import Random

from bot.simulation.days import DietDay
from scoring.tables import GROUPS

# English, French, and grams well inside the group's middle and high ranges.
FOODS = {
    "citrus_fruits": ("orange", "orange", 45, 160),
    "other_fruits": ("banana", "banane", 60, 240),
    "dark_green_leafy_vegetables": ("spinach", "épinards", 23, 90),
    "cruciferous_vegetables": ("cabbage", "chou", 22, 90),
    "deep_orange_vegetables": ("carrots", "carottes", 24, 110),
    "legumes": ("lentils", "lentilles", 22, 120),
    "nuts_seeds": ("peanuts", "cacahuètes", 10, 40),
    "refined_grains": ("white rice", "riz blanc", 17, 200),
    "red_meat": ("boiled beef", "boeuf bouilli", 22, 120),
    "eggs": ("boiled egg", "oeuf dur", 15, 100),
}
CATEGORIES = ("low", "middle", "high")


def day_of(seed: str, language: str, country: str) -> tuple[DietDay, dict[str, int]]:
    """With the level of each group eaten."""
    random = Random(seed)
    levels = {group: random.choice((1, 2, 2)) for group in random.sample(list(FOODS), random.randint(2, 4))}
    meals = [
        {
            "occasion": random.choice(("breakfast", "lunch", "dinner")),
            "foods": [{"say": FOODS[group][language == "fr"], "group": group, "grams": FOODS[group][1 + level]}],
        }
        for group, level in levels.items()
    ]
    return DietDay(id=seed, lang=language, country=country, meals=meals), levels


def true_score(levels: dict[str, int]) -> float:
    return sum(group.points[levels.get(id, 0)] for id, group in GROUPS.items() if group.points)
