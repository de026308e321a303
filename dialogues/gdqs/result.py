"""From the day's answers to its score."""

from dataclasses import dataclass
from typing import Literal

from dialogues.engine.context import AmountMethod
from dialogues.reading.phrases import words_of
from dialogues.recall.day import Amount, Day, Item, ids
from scoring.grams import level_of_grams
from scoring.portions import (
    Cube,
    Portion,
    oil_level,
    portion_of_cube,
    portion_of_grams,
    portion_of_range,
    score_portions,
)
from scoring.score import Score
from scoring.tables import DAIRY, DEEP_FRIED, GROUPS, HARD_CHEESE, OIL, Category

# A stated amount rests on typical weights, so it settles a group only this far from every cut-off.
CLEAR_OF_CUTOFF = 0.25
GRAINS = ("whole_grains", "refined_grains")


@dataclass(frozen=True)
class Measured:
    method: Literal["cubes", "brief", "stated", "inferred"]
    portion: Portion


def eaten(day: Day) -> dict[str, list[Item]]:
    """The items of each group whose amount is needed, in the order that she named them."""
    groups: dict[str, list[Item]] = {}
    foods = day.foods
    for item in foods:
        if (group := item.group) in GROUPS and group != OIL:
            groups.setdefault(str(group), []).append(item)
    bought = [item for item in foods if item.frying == "bought"]
    dishes = {item.id for item in bought}
    bought = [item for item in bought if item.dish_id not in dishes]
    return groups | ({DEEP_FRIED: bought} if bought else {})


def mixed_dishes(day: Day) -> int:
    """The number of mixed dishes. A dish counts once an occasion, and a "salad" or "soup" of one food not at all."""
    dishes = {
        (words_of(item.words), item.occasion)
        for item in day.foods
        if item.is_dish
        and (item.dish_id is None or day.items[item.dish_id].has_tag("vague"))
        and not (item.has_tag("not_mixed") or item.has_tag("drink"))
        and not (item.has_tag("head") and len(day.parts(item)) == 1)
    }
    return len(dishes)


def oil_used(day: Day) -> bool:
    return day.oil_used or any(item.group == OIL or item.frying == "home" for item in day.foods)


def oil_is_high(day: Day) -> bool:
    return oil_level(mixed_dishes=mixed_dishes(day), oil_used=oil_used(day)) == 2


def answer_for(day: Day, group: str, items: list[Item]) -> Amount | None:
    """What she has said so far of the group's amount, unless its foods have changed since."""
    amount = day.amounts.get(group)
    return amount if amount and amount.covers == ids(items) else None


def awaits_follow_up(group: str, amount: Amount) -> bool:
    return amount.cube in GROUPS[group].cutoff_cubes and amount.as_big is None


def measured(day: Day, group: str, items: list[Item], method: AmountMethod) -> Measured | None:
    """The group's amount and how it was found, or None while it is still to be asked."""
    amount = day.amounts.get(group)
    if amount and not (awaits_follow_up(group, amount) or amount.bounds or amount.may_be_count):
        if amount.grams is not None:
            portion = portion_of_grams(group, amount.grams)
        elif amount.cube:
            portion = portion_of_cube(group, Cube(amount.cube, amount.as_big))
        else:
            portion = portion_of_range(group, amount.level or 0)
        if _still_holds(group, amount, portion, items):
            return Measured(amount.method, portion)
    if method == "paper":
        return None
    if stated := _stated(group, items):
        return Measured("stated", stated)
    return Measured("inferred", portion_of_range(group, 2)) if _is_staple_at_two_meals(group, items) else None


def _is_staple_at_two_meals(group: str, items: list[Item]) -> bool:
    """Whether a grain was eaten at two meals. That passes its top cut-off, a slice of bread or less, without asking."""
    if group not in GRAINS or all(item.grams or item.ml for item in items):
        return False
    # The flour in a sauce is no serving.
    servings = (item for item in items if item.dish_id is None or item.basis == "assumed")
    meals = {item.occasion for item in servings if item.occasion and not (item.has_tag("drink") or is_diluted(item))}
    return len(meals) > 1


def _still_holds(group: str, amount: Amount, portion: Portion, items: list[Item]) -> bool:
    """Whether an amount holds after the group's foods changed: a top one with more food, a low one with less."""
    then, now = set(amount.covers), {item.id for item in items}
    if then == now:
        return True
    if portion.level == len(GROUPS[group].cutoffs_g):
        return then < now
    return portion.level == 0 and now < then and group not in (DAIRY, HARD_CHEESE)


def _stated(group: str, items: list[Item]) -> Portion | None:
    """The amount that she stated with the group's foods, or with some, if it leaves no doubt of the category."""
    amounts = [_stated_grams(group, item) for item in items]
    if not any(amounts):
        return None
    total, cutoffs = sum(grams or 0 for grams in amounts), GROUPS[group].cutoffs_g
    is_top = level_of_grams(total, cutoffs) == len(cutoffs)
    is_clear = all(amounts) and all(abs(total - cutoff) > CLEAR_OF_CUTOFF * cutoff for cutoff in cutoffs)
    return portion_of_grams(group, total) if is_top or is_clear else None


def is_diluted(item: Item) -> bool:
    """Whether the item is a powder or a milky tea, whose stated amount is not an amount of milk."""
    return item.has_tag("powder") or item.has_tag("milky")


def _stated_grams(group: str, item: Item) -> float | None:
    """The grams that she stated for an item. None for an ingredient, whose amount may be the whole pot's."""
    if not (item.grams or item.ml) or item.dish_id is not None or is_diluted(item):
        return None
    return item.grams or (item.ml and item.ml * GROUPS[group].density_g_per_ml)


def unmeasured(day: Day, method: AmountMethod) -> dict[str, list[Item]]:
    return {group: items for group, items in eaten(day).items() if not measured(day, group, items, method)}


def score_of(day: Day, method: AmountMethod) -> Score:
    """The day's score. Raises ValueError unless every amount is known."""
    portions = {}
    for group, items in eaten(day).items():
        amount = measured(day, group, items, method)
        if amount is None:
            raise ValueError(f"the amount of {group} is not known yet")
        portions[group] = amount.portion
    return score_portions(portions, oil=oil_level(mixed_dishes=mixed_dishes(day), oil_used=oil_used(day)))


def settled_categories(day: Day, method: AmountMethod, *, is_finished: bool) -> dict[str, Category]:
    """Each group's category. Before the interview ends, only those of the groups whose amount is known."""
    if is_finished:
        return dict(score_of(day, method).categories)
    known = {group: measured(day, group, items, method) for group, items in eaten(day).items()}
    portions = {group: amount.portion for group, amount in known.items() if amount}
    settled = {DAIRY if group == HARD_CHEESE else group for group in portions}
    settled -= {DAIRY} if any(group in known and not known[group] for group in (DAIRY, HARD_CHEESE)) else set()
    categories = score_portions(portions, oil=0).categories
    return {group: category for group, category in categories.items() if group in settled}
