"""An interview's foods under the decisions made, and what follows from them for the oil rule."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from catalog.builtin import builtin_catalogue
from catalog.dqq import dqq_group
from catalog.food import NOT_SCORED
from dialogues.recall.day import Day, FoodFacts, Item
from dialogues.record import Record, RecordedFood
from study.review.rulings import Decision, Ruling, term_of


@dataclass(frozen=True)
class Reviewed:
    """`groups` are those in which some of the food may be."""

    food: RecordedFood
    groups: frozenset[str]
    ruling: Ruling | None = None


def review_foods(record: Record, decided: Mapping[int, Decision]) -> dict[int, Reviewed]:
    """The foods that the decisions change, by id."""
    wholes = {food.dish_id for food in record.foods}
    changed: dict[int, Reviewed] = {}
    for food in sorted(record.foods, key=lambda food: food.id):
        whole, decision = changed.get(food.dish_id or 0), decided.get(food.id)
        is_from_undone_recipe = whole and whole.ruling is None and food.basis == "assumed"
        if whole and (not whole.food.is_dish or is_from_undone_recipe):
            # An ingredient stops counting if its dish is now a single food, or its assumed recipe was withdrawn.
            changed[food.id] = Reviewed(_placed(food, NOT_SCORED, dqq=None, mesa=None), frozenset({NOT_SCORED}))
        elif decision is None or _is_one_of_several_named(food, decision, record):
            continue
        elif decision.ruling is None:
            changed[food.id] = _undone(food, decision, record)
        elif not _agrees(food, decision, decision.ruling):
            changed[food.id] = _reviewed(food, decision, decision.ruling, has_parts=food.id in wholes)
    return changed


def day_of(record: Record, changed: Mapping[int, Reviewed]) -> Day:
    """Rebuilds enough of the day to tell each group's foods, and the mixed dishes."""
    items = {}
    for original in record.foods:
        reviewed = changed.get(original.id)
        food = reviewed.food if reviewed else original
        known = reviewed.ruling if reviewed else builtin_catalogue().foods.get(food.food_id or "")
        facts = FoodFacts(name=food.words, group=food.group, dish=food.is_dish, tags=tuple(known.tags if known else ()))
        items[food.id] = Item(food.id, food.words, food.occasion, food.dish_id, facts, frying=food.deep_fried)
    return Day(items=items)


def _agrees(food: RecordedFood, decision: Decision, ruling: Ruling) -> bool:
    """Whether the interview already classified the food as the ruling does."""
    is_alike = food.is_dish == ruling.dish and (ruling.dish or food.group in ruling.groups)
    if _was_named_for(food, decision) and ruling.food_id is None:
        # The catalogue food that the respondent named says more than a ruling of a group does.
        return is_alike
    return food.food_id == decision.food_id and (is_alike or ruling.food_id is not None)


def _was_named_for(food: RecordedFood, decision: Decision) -> bool:
    """Whether the respondent named this food when asked what the unknown word meant."""
    return food.first_words is not None and term_of(food.first_words) == decision.term != term_of(food.words)


def _is_one_of_several_named(food: RecordedFood, decision: Decision, record: Record) -> bool:
    """Several foods named for one unknown word are its ingredients, which no decision replaces."""
    place = food.first_words, food.occasion, food.dish_id
    together = (other for other in record.foods if (other.first_words, other.occasion, other.dish_id) == place)
    return _was_named_for(food, decision) and any(other.words != food.words for other in together)


def _undone(food: RecordedFood, undoing: Decision, record: Record) -> Reviewed:
    """The food after its decision is undone: unplaced, unless the respondent placed the same word elsewhere."""
    same = (other for other in record.foods if other.food_id is None and term_of(other.words) == undoing.term)
    placed = next((other for other in same if other.group), None)
    is_dish = food.is_dish and any(part.dish_id == food.id and part.basis != "assumed" for part in record.foods)
    group = placed.group if placed and not is_dish else None
    revised = _placed(food, group, dqq=placed.dqq if placed and group else None, mesa=None)
    revised.food_id, revised.name, revised.is_dish = None, food.words, is_dish
    revised.basis, revised.deep_fried = "reviewed" if group or is_dish else "unplaced", _frying_told(food)
    return Reviewed(revised, frozenset({group or NOT_SCORED}))


def _frying_told(food: RecordedFood) -> Literal["bought", "home"] | None:
    """The frying that the respondent reported, as opposed to the frying implied by a packaged food."""
    known = builtin_catalogue().foods.get(food.food_id or "")
    return None if known and known.fried == "packaged" else food.deep_fried


def _reviewed(food: RecordedFood, decision: Decision, ruling: Ruling, *, has_parts: bool) -> Reviewed:
    if ruling.dish:
        # The respondent's ingredients stand. Without any, the dish may have held its usual ones, and water.
        groups = frozenset({NOT_SCORED, *(() if has_parts else ruling.groups)})
    else:
        # If the ruling allows several groups, the one that the respondent chose settles it.
        groups = frozenset([food.group] if food.group and food.group in ruling.groups else ruling.groups)
    group = min(groups) if len(groups) == 1 and not ruling.dish else None
    # A MESA food that the respondent chose says more than a ruling of a group does.
    mesa = food.mesa if not (ruling.food_id or food.food_id or group == NOT_SCORED) else ruling.mesa
    revised = _placed(food, group, dqq=dqq_group(ruling.dqq, group) if group else None, mesa=mesa)
    revised.food_id, revised.name, revised.is_dish = ruling.food_id, ruling.name or decision.words, ruling.dish
    revised.deep_fried = (food.deep_fried or "bought") if ruling.fried_in_factory else _frying_told(food)
    return Reviewed(revised, groups, ruling)


def _placed(food: RecordedFood, group: str | None, *, dqq: int | None, mesa: str | None) -> RecordedFood:
    return replace(food, group=group, is_dish=False, basis="reviewed", dqq=dqq, mesa=mesa)
