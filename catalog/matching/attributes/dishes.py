"""Finding which foods around a dish are its parts, and which are eaten beside it."""

from collections.abc import Sequence
from typing import Final

from catalog.matching.items import Item
from catalog.matching.tokens import key_of
from catalog.matching.vocabulary.lexicon import Lexicon

_LISTS_PARTS: Final = frozenset(("recipe", "open", "colon"))
_GOES_ON: Final = frozenset(("and", "comma", "article", "of", "with", "or", "no", "into"))


def gather_parts(items: Sequence[Item], lexicon: Lexicon) -> list[Item]:
    """Moves each dish's ingredients into its `parts`. A doubtful food goes in, since it is scored either way."""
    kept: list[Item] = []
    rest = list(reversed(items))
    while rest:
        item = rest.pop()
        if item.is_dish and not item.negated:
            if not (lexicon.head_first or item.link):
                _take_before(item, kept)
            _take_named_after(item, rest, lexicon)
            _take_listed_after(item, rest)
            if item.parts and "vague" in item.labels and item.parts_listed:
                kept += item.parts  # In "fruit: mango, banana", the parts replace the vague word.
                continue
        kept.append(item)
    return kept


def _take_before(dish: Item, before: list[Item]) -> None:
    """Takes the foods named just before a dish as its parts: "goat and okra stew"."""
    while before and not dish.amount:
        named = bool(dish.parts or dish.general)
        if dish.separators and not (named and dish.separators == {"and"}):
            return
        if not _may_name(dish, before[-1], touching=not named):
            return
        if dish.separators and (_counted(before[-1]) or "head" not in dish.labels):
            return
        if dish.separators and (general := dish.general):
            dish.foods = (general,)
        part = before.pop()
        dish.separators, dish.amount, part.amount = part.separators, part.amount, ()
        _name_with(dish, part)


def _counted(item: Item) -> bool:
    """Whether the food is counted and so stands alone: the eggs of "2 eggs and tomato soup"."""
    return bool(item.amount) and item.is_plural


def _take_named_after(dish: Item, rest: list[Item], lexicon: Lexicon) -> None:
    """Takes the foods named just after a dish as its parts: "soupe de poireaux et carottes", "sandwich tuna"."""
    head_first = lexicon.head_first
    named = len(dish.parts) if head_first else 0
    spelt_out = False
    while rest and not rest[-1].amount:
        part = rest[-1]
        spelt_out = spelt_out or (part.link == "of" and not head_first)  # "a stew of goat, okra and onion"
        follows = not part.separators or (named and part.separators <= {"and", "comma" if spelt_out else "of"})
        loosely = spelt_out or ("head" in dish.labels and (head_first or named or not dish.parts))
        starts_next = len(rest) > 1 and rest[-2].is_dish and not rest[-2].separators and not head_first
        if not follows or not (part.link or loosely) or starts_next:
            return
        if not _may_name(dish, part, touching=bool(part.link) or (head_first and not named)):
            return
        if dish.parts and _completes_name(dish.parts[-1], part, lexicon.language):
            part.terms[:0] = dish.parts.pop().terms
        _name_with(dish, rest.pop())
        named += 1


def _completes_name(before: Item, part: Item, language: str) -> bool:
    """Whether the food only says which kind the one before is: the "nhemba" of "caril de feijão nhemba"."""
    if not part.food or part.separators or part.link:
        return False
    return any(key_of(name.text) == f"{before.head.key} {part.head.key}" for name in part.food.every_name(language))


def _name_with(dish: Item, part: Item) -> None:
    dish.terms += part.terms
    if part.placed:
        dish.parts += part.parts if part.is_named_dish else [part]


def _may_name(dish: Item, part: Item, *, touching: bool) -> bool:
    if part.negated or "vague" in dish.labels:
        return False
    if not part.placed:
        # The ingredients are asked next, so an unknown word in the dish's name needs no question of its own.
        return touching and "head" in dish.labels
    if part.is_dish:
        filling = touching and dish.is_a("FILLED") and not part.is_a("NO_FILLING")
        return filling or "#vegetables" in part.labels
    if part.is_a("STAPLE"):
        return _is_usual(dish, part) or (touching and "head" in dish.labels and not dish.is_a("SAUCY"))
    if "head" not in dish.labels:
        return _is_usual(dish, part) or (touching and part.is_a("FLESH"))
    return _is_usual(dish, part) or not part.is_a("APART") or (touching and part.is_a("FRUIT"))


def _take_listed_after(dish: Item, rest: list[Item]) -> None:
    """Takes the parts listed after a dish: the whole recipe in "soup (leek, potato)", some in "salad with tuna"."""
    if not rest or rest[-1].separators & {"stop", "and"}:
        return
    on_bread = "into" in rest[-1].separators and dish.is_a("FILLED")
    if not (on_bread or rest[-1].separators & {"with", *_LISTS_PARTS}):
        return
    listed, bracketed = bool(rest[-1].separators & _LISTS_PARTS), "open" in rest[-1].separators
    first = True
    while rest and (first or rest[-1].separators <= _GOES_ON):
        part = rest[-1]
        if not (bracketed or _may_be_in(dish, part, listed=listed)) or part.is_named_dish:
            return
        dish.parts.append(rest.pop())
        dish.parts_listed |= listed and not part.negated
        first = False


def _may_be_in(dish: Item, part: Item, *, listed: bool) -> bool:
    if _is_usual(dish, part) or (dish.is_a("FILLED") and part.is_a("BREAD")):
        return True
    if listed:
        return "drink" not in part.labels or part.is_a("DAIRY")
    side = part.is_a("STAPLE") or part.is_a("APART")
    return "head" in dish.labels and "vague" not in dish.labels and part.placed and not side


def _is_usual(dish: Item, part: Item) -> bool:
    return part.placed and part.foods[0].id in dish.foods[0].ingredients
