"""Invented days of eating in Kenya and Senegal, made of the catalogue's foods."""

from collections.abc import Iterable
from functools import cache
from random import Random

from catalog.builtin import builtin_catalogue
from dialogues.engine.context import AmountMethod
from dialogues.gdqs.result import eaten
from dialogues.recall.day import OCCASIONS, Amount, Day, FoodFacts, Item, Occasion, ids
from scoring.tables import GROUPS

# A meal is one of these. A plus joins the foods eaten together.
BREAKFASTS = {
    "KE": "tea+milk+sugar tea+milk+sugar+bread+margarine tea+sugar+mandazi uji+sugar tea+milk+sweet_potato tea+chapati",
    "SN": "cafe_touba+sugar+baguette+butter kinkeliba+sugar+tapalapa ndambe millet_porridge+sugar coffee+milk+baguette",
}
MAINS = {
    "KE": "ugali+kale ugali+cabbage ugali+omena_stew githeri rice+beans chapati+ndengu_stew ugali+beef mukimo rice",
    "SN": "thieboudienne yassa rice+groundnut_soup rice+fish soupou_kandia thiere_bassi lakh baguette+omelette rice",
}
SNACKS = {
    "KE": "tea+milk+sugar mandazi samosa soda smokie cake crisps instant_noodles bread+cheddar cassava",
    "SN": "ataya+sugar bissap fataya thiakry soda doughnut crisps baobab_juice baguette+cheese sausage",
}
HEALTHY = "banana mango orange papaya avocado watermelon peanuts egg spinach carrot pumpkin yogurt chicken beans"
# Words that the catalogue lacks, and the group that a respondent puts each in.
UNKNOWN = {
    "KE": (("mboga ya shosho", "dark_green_leafy_vegetables"), ("kdf special", "sweets"), ("tunda pori", None)),
    "SN": (("ñamu maam", "whole_grains"), ("délice de Thiès", "sweets"), ("doomu àll", None)),
}
UNKNOWN_SHARE = 0.06


def invent_day(
    random: Random, country: str, language: str, quality: float, occasions: Iterable[Occasion] = OCCASIONS
) -> Day:
    """`quality` runs from 0 to 1, and adds fruit, vegetables and the like."""
    day = Day()
    for occasion in occasions:
        day.occasions[occasion] = "told"
        is_snack = occasion.endswith("snack")
        menu = SNACKS if is_snack else BREAKFASTS if occasion == "breakfast" else MAINS
        foods = random.choice(menu[country].split()).split("+") if random.random() < (0.22 if is_snack else 0.9) else []
        if random.random() < 0.55 * quality:
            foods.append(random.choice(HEALTHY.split()))
        for food_id in foods:
            _add(random, day, food_id, language, occasion)
    if day.items and random.random() < UNKNOWN_SHARE:
        words, group = random.choice(UNKNOWN[country])
        item = day.add(words, random.choice(list(day.occasions)))
        item.food, item.basis = FoodFacts(name=words, group=group), "self_placed" if group else "unplaced"
    day.oil_used = random.random() < 0.3
    return day


def add_amounts(random: Random, day: Day, method: AmountMethod) -> None:
    for group, items in eaten(day).items():
        cutoffs = GROUPS[group].cutoff_cubes
        cube = max(1, min(10, round(random.gauss(cutoffs[1] + len(items) / 2 - 0.7, 1.7))))
        as_big = random.random() < 0.5
        if method == "paper":
            amount = Amount(method="cubes", covers=ids(items), cube=cube, as_big=as_big if cube in cutoffs else None)
        else:
            amount = Amount(method=method, covers=ids(items), level=sum(cube + as_big > each for each in cutoffs))
        day.amounts[group] = amount


def _add(random: Random, day: Day, food_id: str, language: str, occasion: Occasion, dish: Item | None = None) -> None:
    forms = _forms(food_id, language)
    facts, answers = forms[0] if random.random() < 0.75 else random.choice(forms)
    is_fried = facts.fried == "usually" or (facts.fried == "sometimes" and random.random() < 0.1)
    place = "bought" if random.random() < 0.7 else "home"
    item = day.items[day.next_id] = Item(
        id=day.next_id,
        words=facts.name,
        occasion=occasion,
        dish_id=dish and dish.id,
        food=facts,
        basis="chosen" if dish else "matched",
        probe_answers=answers,
        frying="bought" if facts.fried == "packaged" else place if is_fried else None,
    )
    day.next_id += 1
    for place_in_recipe, part in enumerate(builtin_catalogue().foods[food_id].ingredients):
        if place_in_recipe < 2 or random.random() < 0.45:
            _add(random, day, part, language, occasion, item)


@cache
def _forms(food_id: str, language: str) -> list[tuple[FoodFacts, dict[str, str]]]:
    """The food as each answer to its last probe leaves it."""
    food = builtin_catalogue().foods[food_id]
    answers = [(answer.group, {probe.id: answer.id}) for probe in food.probes[-1:] for answer in probe.answers]
    facts = {name: getattr(food, name) for name in ("id", "dish", "fried", "dqq", "mesa")}
    return [
        (FoodFacts(**facts, name=food.name(language), group=group, tags=tuple(sorted(food.tags))), said)
        for group, said in answers or [(food.group, {})]
    ]
