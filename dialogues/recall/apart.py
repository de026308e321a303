"""Foods that were taken for one dish, but that she ate side by side."""

from collections.abc import Sequence

from dialogues.engine.question import Turn
from dialogues.reading.message import Told
from dialogues.reading.phrases import Phrases, holds_words
from dialogues.recall.acts import items_named
from dialogues.recall.adding import add_mentions, add_told, facts_of, is_told_at
from dialogues.recall.day import Item
from dialogues.recall.naming import certain, names_of


def dishes_holding(turn: Turn, foods: Sequence[Told]) -> list[Item]:
    dishes = (item for item in turn.state.day.foods if item.is_dish)
    return [dish for dish in dishes if any(_parts_named(turn, dish, told) for told in foods)]


def set_apart(turn: Turn, dish: Item, foods: Sequence[Told]) -> bool:
    """Makes these foods stand beside the dish. If she names none, she means those that its name joins."""
    day = turn.state.day
    others = [told for told in foods if not _names_dish(dish, told)]
    new = [t for t in others if not _parts_named(turn, dish, t) and not is_told_at(turn, t.mention, dish.occasion)]
    parts = [part for told in others for part in _parts_named(turn, dish, told)]
    if not others:
        parts = [part for part in day.parts(dish) if holds_words(dish.words, part.words)]
    for part in parts:
        part.dish_id, part.basis = None, "matched" if part.basis == "assumed" else part.basis
    apart = [*parts, *add_told(turn, new, dish.occasion)]
    if parts:
        _keep_the_rest(turn, dish, parts)
    if known := certain(apart):
        turn.note("occasion.noted_foods", foods=names_of(turn, known))
    return bool(apart or others)


def _names_dish(dish: Item, told: Told) -> bool:
    return any(dish.food and each.food.id == dish.food.id for each in told.mention.candidates[:1])


def _parts_named(turn: Turn, dish: Item, told: Told) -> list[Item]:
    parts, named = turn.state.day.parts(dish), items_named(turn, told.mention)
    found = [part for part in parts if part in named or holds_words(part.words, told.mention.words)]
    return [] if _names_dish(dish, told) else found


def _keep_the_rest(turn: Turn, dish: Item, gone: list[Item]) -> None:
    """Names the dish without those foods, or removes it if they were all of it."""
    day = turn.state.day
    words = Phrases.of(part.words for part in gone).without(dish.words)
    rest = [mention for mention in turn.read_foods(words) if mention.status == "sure"]
    smaller = next((each for each in rest if each.candidates[0].food.dish and each.words != dish.words), None)
    if smaller:
        dish.words, dish.food = smaller.words, facts_of(turn, smaller.candidates[0], smaller.words)
    elif len(gone) > 1 and not day.parts(dish):
        day.remove(dish)
        add_mentions(turn, [each for each in rest if not each.candidates[0].food.dish], dish.occasion)
