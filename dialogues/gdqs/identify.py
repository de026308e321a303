"""Foods that the matcher is unsure of: a menu of candidates, then the kinds of food."""

from collections.abc import Mapping
from typing import Final

from catalog.food import DISH, NOT_SCORED
from dialogues.engine.question import NONE, Question, Turn
from dialogues.reading import menu
from dialogues.reading.phrases import singular
from dialogues.recall.adding import settle
from dialogues.recall.day import Basis, FoodFacts, Item, ids
from dialogues.recall.which_food import NOT_FOOD, ask_candidates, drop, first_unsettled, retype
from scoring.tables import DEEP_FRIED, GROUPS

DONT_KNOW: Final = "dont_know"
TOP: Final = "top"

# Each menu's choices lead to another menu or end in a group. The wording has a text for each choice.
MENUS: Final[Mapping[str, Mapping[str, str]]] = {
    TOP: {
        "fruit": "fruit",
        "vegetable": "vegetable",
        "staple": "staple",
        "animal": "animal",
        "pulse": "pulse",
        "dairy": "dairy",
        "drink": "drink",
        "dish": DISH,
        NOT_FOOD: NOT_FOOD,
        "none": "other",
    },
    "fruit": {"citrus": "citrus_fruits", "orange": "deep_orange_fruits", "other": "other_fruits"},
    "vegetable": {
        "leaves": "dark_green_leafy_vegetables",
        "cabbage": "cruciferous_vegetables",
        "orange": "deep_orange_vegetables",
        "other": "other_vegetables",
    },
    "staple": {
        "refined": "refined_grains",
        "whole": "whole_grains",
        "root": "white_roots_tubers",
        "orange": "deep_orange_tubers",
    },
    "animal": {
        "red": "red_meat",
        "poultry": "poultry_game",
        "processed": "processed_meat",
        "fish": "fish_shellfish",
        "egg": "eggs",
        "insect": NOT_SCORED,
    },
    "pulse": {"beans": "legumes", "nuts": "nuts_seeds"},
    "dairy": {"whole": "high_fat_dairy", "low": "low_fat_dairy", "cheese": "hard_cheese"},
    "drink": {"sweet": "sugar_sweetened_beverages", "juice": "juice", "milk": "dairy", "plain": NOT_SCORED},
    "other": {"sweet": "sweets", "oil": "liquid_oils", "condiment": NOT_SCORED, "dont_know": DONT_KNOW},
}


def _is_nested_too_deep(turn: Turn, item: Item) -> bool:
    """Whether the item may not be a dish. A dish may hold a sauce, but not itself, and the sauce no further dish."""
    dish = turn.state.day.dish_of(item)
    return dish is not None and (dish.dish_id is not None or dish.same_food(item))


def _place(turn: Turn, items: list[Item], outcome: str, basis: Basis, *, is_drink: bool) -> None:
    for item in items:
        if outcome == NOT_FOOD:
            drop(turn, item)
        elif outcome == DONT_KNOW:
            settle(turn, item, FoodFacts(name=item.words), "unplaced")
        else:
            group, tags = None if outcome == DISH else outcome, ("drink",) if is_drink else ()
            settle(turn, item, FoodFacts(name=item.words, group=group, dish=outcome == DISH, tags=tags), basis)


def ask_which_food(turn: Turn) -> Question | None:
    items = first_unsettled(turn.state.day)
    if not items:
        return None
    if items[0].candidates:
        return ask_candidates(turn, items)
    return _ask_group(turn, items) if turn.state.mode == "enumerator" else _ask_kind(turn, items)


def _ask_kind(turn: Turn, items: list[Item]) -> Question:
    menu = items[0].kind or TOP
    choices = [
        turn.choice(key, f"kind.{menu}.{key}", *(["unsure"] if key in (NONE, DONT_KNOW) else [])) for key in MENUS[menu]
    ]
    if _is_nested_too_deep(turn, items[0]):
        choices = [choice for choice in choices if choice.value != DISH]
    if menu != TOP:
        choices.append(turn.choice(NONE, "common.none", "nothing", "no"))
    return Question(
        "kind",
        about=(ids(items), menu),
        text=turn.say("kind.ask" if menu == TOP else "kind.ask_closer", food=turn.voice.echo(items[0].words)),
        choices=choices,
        pick=lambda values: _narrow(turn, items, MENUS[menu].get(values[0], TOP)),
        write=lambda text: retype(turn, items, text),
    )


def _narrow(turn: Turn, items: list[Item], outcome: str) -> None:
    if outcome in MENUS:
        for item in items:
            item.kind = outcome
    else:
        _place(turn, items, outcome, "self_placed", is_drink=items[0].kind == "drink")


# The group's own id is "none", which would make this choice 0, the number typed for "nothing".
_UNSCORED = "not_scored"
# The dish is not always on offer. It comes last, so that the numbers that the enumerator learns never move.
OUTCOMES: Final = (*(group for group in GROUPS if group != DEEP_FRIED), _UNSCORED, NOT_FOOD, DONT_KNOW, DISH)
_DRINKS = ("juice", "sugar_sweetened_beverages")


def _ask_group(turn: Turn, items: list[Item]) -> Question:
    food = turn.voice.echo(items[0].words)
    outcomes = OUTCOMES[:-1] if _is_nested_too_deep(turn, items[0]) else OUTCOMES
    choices = [turn.choice(key, f"placing.group.{key}", *(["unsure"] if key == DONT_KNOW else [])) for key in outcomes]

    def pick(values: list[str]) -> None:
        outcome = NOT_SCORED if values == [_UNSCORED] else values[0]
        _place(turn, items, outcome, "enumerator_placed", is_drink=outcome in _DRINKS)
        turn.note("placing.noted", food=food, group=turn.say(f"placing.group.{values[0]}"))

    def write(text: str) -> bool:
        """Takes a food's name before a part of a group's label: "cream" is not "Sweets and ice cream"."""
        named = [choice.value for choice in choices if singular(text) == singular(choice.label)]
        if not named and not menu.numbers_in(turn, text) and retype(turn, items, text):
            return True
        if chosen := named or menu.chosen(turn, question, text):
            pick(chosen[:1])
        return bool(chosen)

    # After a reply that was not understood, the long list is still on the screen and is not sent again.
    listed = turn.state.misses <= turn.before.misses
    ask = turn.say("placing.ask", food=food)
    question = Question("kind", ids(items), ask, choices, pick, write, listed, only_writes=True)
    return question
