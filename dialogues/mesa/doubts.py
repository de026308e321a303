"""Which doubts could change a MESA item. The rest are settled without a question, and shown in the read-back."""

from dataclasses import replace

from catalog.food import Food
from dialogues.engine.question import Turn
from dialogues.mesa.food_list import candidate_for
from dialogues.mesa.links import POTATOES, group_leaves_doubt, is_learned, linked_food
from dialogues.reading.phrases import words_of
from dialogues.recall.adding import add_food, facts_of, main_ingredients, settle, usual_ingredients
from dialogues.recall.day import Day, FoodFacts, Item, Occasion
from scoring.mesa import MESA_FOODS, FoodClass

_CLASSES = frozenset(MESA_FOODS.values())
# Each of these probes tells an ultra-processed food from one that is not on the list.
_PROBES = (("sweetness",), ("iced_tea",))


def _class_of(day: Day, item: Item) -> FoodClass | None:
    """The item's MESA class, or None if it is off the list, still in doubt, or part of a food such as pizza."""
    if item.food is None or item.food.probes in _PROBES or _is_absorbed(day, item):
        return None
    return MESA_FOODS.get(linked_food(item.food.mesa, item.group, item.probe_answers) or "")


def _is_absorbed(day: Day, item: Item) -> bool:
    dish = day.dish_of(item)
    return dish is not None and (_class_of(day, dish) == "upf" or _is_absorbed(day, dish))


def _missing_classes(day: Day, occasion: Occasion | None) -> frozenset[FoodClass]:
    return _CLASSES - {_class_of(day, item) for item in day.foods if occasion and item.occasion == occasion}


def unknown_dishes(turn: Turn) -> list[Item]:
    """The dishes that count as nothing until she says what was in them, such as "sandwich"."""
    day = turn.state.day
    dishes = (dish for dish in _open_dishes(day) if not _is_counted(day, dish))
    return [dish for dish in dishes if _recipe_classes(turn, dish) & _missing_classes(day, dish.occasion)]


def doubtful_kinds(day: Day) -> list[Item]:
    probed = (item for item in day.foods if item.food and item.food.probes in _PROBES and not _is_absorbed(day, item))
    return [item for item in probed if "upf" in _missing_classes(day, item.occasion)]


def possible_additions(turn: Turn) -> list[tuple[Item, Food]]:
    """What she might not think to say: the milk on her cereal, the cheese in her omelette."""
    day, milk = turn.state.day, turn.context.catalogue.foods["milk"]
    pairs = [(item, milk) for item in day.foods if item.has_tag("takes_milk") and "milk" not in item.extras_settled]
    pairs += [(dish, food) for dish in _open_dishes(day) for food in _recipe(turn, dish)]
    return [
        (item, food) for item, food in pairs if MESA_FOODS.get(food.mesa or "") in _missing_classes(day, item.occasion)
    ]


def _open_dishes(day: Day) -> list[Item]:
    dishes = (item for item in day.foods if item.is_dish and not item.parts_known)
    return [dish for dish in dishes if _class_of(day, dish) != "upf" and not _is_absorbed(day, dish)]


def worth_offering(turn: Turn, dish: Item) -> list[Food]:
    return usual_ingredients(turn, dish) if dish.has_tag("vague") else _recipe(turn, dish)


def _recipe(turn: Turn, dish: Item) -> list[Food]:
    """The dish's usual ingredients that MESA counts. Yogurt must be a main one: no child knows if it was in a sauce."""
    usual, main = usual_ingredients(turn, dish), main_ingredients(turn, dish)
    return [food for food in usual if food.mesa and (food.mesa != "yogurt" or food in main)]


def _recipe_classes(turn: Turn, dish: Item) -> frozenset[FoodClass]:
    if dish.has_tag("vague") and dish.food and not dish.food.mesa:
        return _CLASSES
    if dish.food and is_learned(dish.food.id) and not main_ingredients(turn, dish):
        return _CLASSES
    return frozenset(MESA_FOODS[food.mesa or ""] for food in _recipe(turn, dish))


def _is_counted(day: Day, dish: Item) -> bool:
    return any(_class_of(day, item) for item in (dish, *day.parts(dish)))


def settle_the_rest(turn: Turn) -> None:
    day = turn.state.day
    for item in day.foods:
        if item.food and is_learned(item.food.id) and group_leaves_doubt(item.group):
            _take_as_unknown(day, item)
        if item.food is None:
            _settle_name(turn, item)
        if item.food and item.food.id in POTATOES and item.frying not in (None, "no"):
            item.food = replace(item.food, mesa="fries")
        if item.food and item.food.id == "noodles" and item.basis == "matched":
            kinds = (facts_of(turn, candidate_for(turn, food)) for food in ("instant_pasta", "pasta"))
            item.food, item.candidates = None, tuple(kinds)
    for dish in _open_dishes(day):
        _assume_main_ingredient(turn, dish)


def _take_as_unknown(day: Day, item: Item) -> None:
    """Reopens a food known only by its group, since "refined grains" may be rice or bread. She is asked once."""
    same = (other for other in day.foods if words_of(other.words) == words_of(item.words))
    placed = next((other for other in same if other.food and not is_learned(other.food.id)), None)
    item.food, item.basis = (placed.food, placed.basis) if placed else (None, item.basis)


def _settle_name(turn: Turn, item: Item) -> None:
    classes = {MESA_FOODS.get(candidate.mesa or "") for candidate in item.candidates}
    if len(item.candidates) > 1 and len(classes) == 1 and None not in classes:
        item.exact = False
        settle(turn, item, item.candidates[0], "assumed")
    elif not _missing_classes(turn.state.day, item.occasion) and not item.words.isdecimal():
        settle(turn, item, FoodFacts(name=item.words), "unplaced")


def _assume_main_ingredient(turn: Turn, dish: Item) -> None:
    """Adds a dish's first ingredient without asking, where all its usual ones are minimally processed."""
    if not _is_counted(turn.state.day, dish) and _recipe_classes(turn, dish) == {"mpf"}:
        add_food(turn, _recipe(turn, dish)[0], dish.occasion, dish, "assumed").exact = False
