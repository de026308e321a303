"""From a record's foods to MESA's 18 items, whichever interview the foods came from."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel

from dialogues.mesa.links import POTATOES, food_of_group, group_leaves_doubt, is_learned, linked_food
from dialogues.recall.day import OCCASIONS, Occasion
from scoring.mesa import MESA_FOODS, mesa_items

if TYPE_CHECKING:
    from dialogues.record import RecordedFood


class MesaFood(BaseModel):
    """A record's food as MESA sees it. `id` is that of the record's food, and `food` one of the 32, or None."""

    id: int
    occasion: Occasion | None
    food: str | None
    words: str


class MesaDay(BaseModel):
    """A day's 18 items, each None where unknown. `food_count` counts each of the 32 foods once an occasion."""

    items: dict[str, bool | None]
    food_count: int
    foods: list[MesaFood]


def mesa_of(foods: "Sequence[RecordedFood]", occasions: Mapping[Occasion, str]) -> MesaDay:
    counted = [(food, _mesa_food(food, foods)) for food in foods if not _is_absorbed(food, foods)]
    eaten = {(food.occasion, name) for food, name in counted if name}
    unknown = {occasion for occasion in OCCASIONS if occasions.get(occasion) != "told"}
    for food, name in counted:
        if name is None and _is_in_doubt(food):
            unknown.update([food.occasion] if food.occasion else OCCASIONS)
    items = mesa_items(((occasion, name) for occasion, name in eaten if occasion), unknown)
    for food, name in counted:
        if name and food.occasion is None:
            keys = (f"{occasion}_{MESA_FOODS[name]}" for occasion in _possible_occasions(food, foods))
            items |= {key: items[key] or None for key in keys}
    return MesaDay(
        items=items,
        food_count=len(eaten),
        foods=[MesaFood(id=food.id, occasion=food.occasion, food=name, words=food.words) for food, name in counted],
    )


def _mesa_food(food: "RecordedFood", foods: "Sequence[RecordedFood]") -> str | None:
    if food.food_id is None:
        return food.mesa or food_of_group(food.group)
    if food.deep_fried and food.food_id in POTATOES:
        return "fries"
    if food.mesa == "milk" and any(f.food_id == "coffee" and f.occasion == food.occasion for f in foods):
        return "coffee_milk"
    return linked_food(food.mesa, food.group, food.probe_answers)


def _is_absorbed(food: "RecordedFood", foods: "Sequence[RecordedFood]") -> bool:
    """Whether the food is part of an ultra-processed dish: a pizza does not also count as cheese and tomato."""
    dish = next((other for other in foods if other.id == food.dish_id), None) if food.dish_id else None
    return dish is not None and (MESA_FOODS.get(dish.mesa or "") == "upf" or _is_absorbed(dish, foods))


def _is_in_doubt(food: "RecordedFood") -> bool:
    has_only_a_group = food.food_id is None or is_learned(food.food_id)
    return food.basis in (None, "unplaced") or (has_only_a_group and group_leaves_doubt(food.group))


def _possible_occasions(food: "RecordedFood", foods: "Sequence[RecordedFood]") -> list[Occasion]:
    """The occasions at which an untimed food may have been eaten. Ticked milk went with something that she named."""
    is_added_milk = food.food_id == "milk" and food.basis == "chosen"
    return [o for o in OCCASIONS if not is_added_milk or any(other.occasion == o for other in foods)]
