"""Invented answers to the two instruments for children."""

import math
from collections.abc import Iterable
from random import Random

from dialogues.calcium.week import Week
from dialogues.mesa.links import FROM_LIST
from dialogues.recall.day import Day, FoodFacts, Occasion
from scoring.calcium.intake import Answer
from scoring.calcium.items import ITEMS, JUICES, LISTS, PORTIONS, frequency_of
from scoring.mesa import MESA_FOODS

# The quality of diet at which each class of food is likeliest, and how likely it is then at a meal and at a snack.
CLASSES = {"mpf": (0.95, 0.97, 0.6), "pf": (0.45, 0.55, 0.35), "upf": (-0.05, 0.8, 0.85)}
FOODS = {kind: [food for food in MESA_FOODS if MESA_FOODS[food] == kind] for kind in CLASSES}


def invent_meals(random: Random, quality: float, occasions: Iterable[Occasion]) -> Day:
    """Foods picked from MESA's list."""
    day = Day()
    for occasion in occasions:
        day.occasions[occasion] = "told"
        for kind, (peak, at_meal, at_snack) in CLASSES.items():
            chance = (at_snack if occasion.endswith("snack") else at_meal) * math.exp(-3.5 * (quality - peak) ** 2)
            for food in random.sample(FOODS[kind], random.randint(1, 2)) if random.random() < chance else ():
                item = day.add(food.replace("_", " "), occasion)
                item.food = FoodFacts(id=f"mesa_{food}", name=item.words, mesa=food, tags=(FROM_LIST,))
    return day


def invent_week(random: Random, respondent_id: str, quality: float) -> Week:
    """A child keeps her habits, so her weeks are alike."""
    habits, answers = Random(respondent_id), {}
    for item in ITEMS:
        usual_days, usual_size = habits.gauss(3.5 * quality if "milk" in item else -0.2, 2.2), habits.uniform(0, 2.5)
        days = min(7, round(random.gauss(usual_days, 1)))
        if days > 0:
            portion = PORTIONS[max(0, min(3, round(random.gauss(usual_size, 0.5))))]
            added = random.choice(("yes", "no", "no", "unsure")) if item in JUICES else None
            answers[item] = Answer(frequency_of(days), portion, added)
    return Week(lists_done=tuple(LISTS), answers=answers, review="confirmed")
