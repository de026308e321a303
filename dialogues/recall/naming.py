"""Naming her foods back to her."""

from collections.abc import Iterable

from catalog.scripts import is_latin
from dialogues.engine.question import Turn
from dialogues.reading.phrases import holds_words, singular
from dialogues.recall.day import Item, Occasion, main_meal_of


def certain(items: Iterable[Item]) -> list[Item]:
    """The items that can be said back as noted, since we know the food and that she ate it."""
    return [item for item in items if item.food and not item.doubt and not item.stray]


def name_of(turn: Turn, item: Item) -> str:
    """What a question about the food calls it, with the occasion where the same food differed."""
    words = asked_name(turn, item)
    if not item.differed:
        return words
    if dish := turn.state.day.dish_of(item):
        return turn.say("common.in_dish", food=words, dish=with_occasion(turn, dish))
    return at_occasion(turn, words, item.occasion)


def asked_name(turn: Turn, item: Item) -> str:
    """A food's name, or "the milk in" it for a milky drink, of which only the milk is asked about."""
    words = plain_name(turn, item)
    return turn.say("common.milk_in", drink=words) if item.has_tag("milky") else words


def plain_name(turn: Turn, item: Item) -> str:
    """Her words for a food, or the name that she chose when asked what they meant."""
    chosen = item.food if item.basis == "chosen" and not item.exact else None
    return turn.voice.echo(chosen.name) if chosen else _her_words(turn, item)


def _her_words(turn: Turn, item: Item) -> str:
    """Her words, less any "of" or "too" that her script writes as one word with the food's name."""
    entry = None if is_latin(item.words) else turn.entry_of(item)
    names = [name.text for name in entry.every_name(turn.state.language)] if entry else []
    starts = (name for name in names if item.words.startswith(name) and " " not in item.words[len(name) :])
    return turn.voice.echo(max(starts, key=len, default=item.words))


def with_occasion(turn: Turn, item: Item) -> str:
    return at_occasion(turn, plain_name(turn, item), item.occasion)


def at_occasion(turn: Turn, name: str, occasion: Occasion | None) -> str:
    return turn.say("common.at_occasion", food=name, occasion=occasion_name(turn, occasion))


def occasion_name(turn: Turn, occasion: Occasion | None) -> str:
    if occasion and turn.state.joins_snacks_to_meals:
        return turn.say(f"period.name.{main_meal_of(occasion)}")
    return turn.say(f"occasion.name.{occasion or 'other'}")


def _as_taken(turn: Turn, item: Item) -> str:
    """Her words, with what we took them for if the match was not exact, so that she can catch a wrong one."""
    words = _her_words(turn, item)
    if item.food and not item.exact and not holds_words(item.words, item.food.name):
        return turn.say("review.taken_as", food=words, name=turn.voice.echo(item.food.name))
    return words


def described(turn: Turn, item: Item) -> str:
    """A food for the read-back. A dish is followed by its ingredients."""
    parts = turn.state.day.parts(item)
    # By SMS, ingredients that she has just ticked are left out, since every line costs.
    are_ticked = any(p.basis != "assumed" for p in parts) and all(p.exact and p.basis != "matched" for p in parts)
    inside = all_described(turn, parts) if parts and not (are_ticked and turn.voice.sms) else ""
    return f"{_as_taken(turn, item)} ({inside})" if inside else _as_taken(turn, item)


def all_described(turn: Turn, items: Iterable[Item]) -> str:
    return turn.voice.listed(dict.fromkeys(described(turn, item) for item in items if not item.stray))


def names_of(turn: Turn, items: Iterable[Item]) -> str:
    distinct: dict[str, str] = {}
    for item in items:
        name = name_of(turn, item)
        distinct.setdefault(singular(name) or name, name)
    return turn.voice.listed(distinct.values())
