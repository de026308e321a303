"""Naming her foods back to her."""

from collections.abc import Iterable

from dialogues.engine.question import Turn
from dialogues.reading.phrases import holds_words, singular
from dialogues.recall.day import Item, Occasion, main_meal_of


def name_of(turn: Turn, item: Item) -> str:
    """Her words, with the occasion where the same food differed."""
    words = plain_name(turn, item)
    if not item.differed:
        return words
    dish = turn.state.day.dish_of(item)
    return (
        with_occasion(turn, item)
        if dish is None
        else turn.say("common.in_dish", food=words, dish=with_occasion(turn, dish))
    )


def plain_name(turn: Turn, item: Item) -> str:
    """Her words for a food, or "the milk in" them for a milky drink, of which only the milk is asked about."""
    words = turn.voice.echo(item.words)
    return turn.say("common.milk_in", drink=words) if item.has_tag("milky") else words


def with_occasion(turn: Turn, item: Item) -> str:
    return turn.say("common.at_occasion", food=plain_name(turn, item), occasion=occasion_name(turn, item.occasion))


def occasion_name(turn: Turn, occasion: Occasion | None) -> str:
    if occasion and turn.state.joins_snacks_to_meals:
        return turn.say(f"period.name.{main_meal_of(occasion)}")
    return turn.say(f"occasion.name.{occasion or 'other'}")


def as_taken(turn: Turn, item: Item) -> str:
    """Her words, with what we took them for if the match was not exact, so that she can catch a wrong one."""
    words = turn.voice.echo(item.words)
    if item.food and not item.exact and not holds_words(item.words, item.food.name):
        return turn.say("review.taken_as", food=words, name=turn.voice.echo(item.food.name))
    return words


def described(turn: Turn, item: Item) -> str:
    """A food for the read-back. A dish is followed by its ingredients."""
    parts = turn.state.day.parts(item)
    # By SMS, ingredients that she has just ticked are left out, since every line costs.
    is_familiar = (
        turn.voice.sms
        and all(p.exact and p.basis != "matched" for p in parts)
        and any(p.basis != "assumed" for p in parts)
    )
    inside = "" if is_familiar else all_described(turn, parts)
    return f"{as_taken(turn, item)} ({inside})" if inside else as_taken(turn, item)


def all_described(turn: Turn, items: Iterable[Item]) -> str:
    return turn.voice.listed(dict.fromkeys(described(turn, item) for item in items if not item.stray))


def names_of(turn: Turn, items: Iterable[Item]) -> str:
    distinct: dict[str, str] = {}
    for item in items:
        name = name_of(turn, item)
        distinct.setdefault(singular(name) or name, name)
    return turn.voice.listed(distinct.values())
