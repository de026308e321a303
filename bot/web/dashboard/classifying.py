"""Turns what a reviewer typed and chose into a ruling."""

import re
from collections.abc import Mapping

from catalog.food import FOOD_GROUPS, LEARNED, Food
from catalog.mention import Mention, TooMuchTextError
from dialogues.engine.context import Context
from dialogues.reading.phrases import blanked, tidied, words_of
from study.review.rulings import Ruling, as_dish, as_food, as_group

MOST_FOUND = 8
_SEPARATOR = re.compile(r"[,;+&\n]|\b(?:and|with|et|avec)\b", re.IGNORECASE)


class Unclear(Exception):
    """`food.html` has a text for each reason."""

    def __init__(self, reason: str, words: str = "") -> None:
        self.reason, self.words = reason, words


def ruling_of(form: Mapping[str, str], context: Context, language: str, country: str) -> Ruling:
    catalogue = context.catalogue.base or context.catalogue
    match form.get("kind"):
        case "group" if form.get("group") in FOOD_GROUPS:
            return as_group(form["group"])
        case "food" if form.get("food") in catalogue.foods:
            return as_food(catalogue.foods[form["food"]], catalogue)
        case "dish":
            names = filter(None, map(str.strip, _SEPARATOR.split(tidied(form.get("ingredients", "")))))
            foods = {food.id: food for name in names for food in _ingredients(context, name, language, country)}
            return as_dish(list(foods.values()))
    raise Unclear("nothing")


def find_foods(context: Context, text: str, language: str, country: str) -> list[tuple[Food, Ruling]]:
    """The catalogue foods that the text may mean, each with the ruling that choosing it would make."""
    catalogue = context.catalogue.base or context.catalogue
    ids = dict.fromkeys(each.food.id for found in _read(context, text, language, country) for each in found.candidates)
    foods = [catalogue.foods[id] for id in ids if id in catalogue.foods]
    return [(food, as_food(food, catalogue)) for food in foods[:MOST_FOUND]]


def _read(context: Context, text: str, language: str, country: str) -> tuple[Mention, ...]:
    try:
        return context.matcher.read(text, language, country)
    except TooMuchTextError:
        return ()


def _ingredients(context: Context, name: str, language: str, country: str) -> list[Food]:
    """Reads the name in the first language that accounts for every word, as the browser's may not be the reviewer's."""
    for each in dict.fromkeys((language, *context.options.languages, "en")):
        mentions = _read(context, name, each, country)
        is_whole = not words_of(blanked(name, (mention.span for mention in mentions)))
        if mentions and is_whole and all(map(_is_single_food, mentions)):
            return [mention.candidates[0].food for mention in mentions]
    raise Unclear("ingredient", name)


def _is_single_food(mention: Mention) -> bool:
    if mention.status != "sure" or mention.negated or (mention.group_only and len(words_of(mention.words)) > 1):
        return False
    food = mention.candidates[0].food
    return not (food.dish or food.id.startswith(LEARNED))
