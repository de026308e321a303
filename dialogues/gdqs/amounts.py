"""What every way of asking amounts shares: naming a group's foods, and taking an amount in her own words."""

import re
from dataclasses import replace
from math import isinf

from dialogues.engine.question import Turn, lines
from dialogues.gdqs.measures import BY_CUBE
from dialogues.gdqs.result import is_diluted
from dialogues.reading.amounts import GRAMS, ML, Quantity, quantity_in
from dialogues.reading.message import Told
from dialogues.reading.phrases import blanked, singular, words_of
from dialogues.recall.acts import items_named
from dialogues.recall.day import Amount, Item, by_food, ids
from dialogues.recall.naming import asked_name, at_occasion, name_of
from scoring.grams import level_of_grams
from scoring.portions import Cube, portion_of_cube
from scoring.tables import CUBE_SIDES_MM, DEEP_FRIED, GROUPS, cube_ml

QUESTIONS = ("count", "smaller", "range", "at_least", "cube", "cube_follow_up", "cube_or_count")
_SLICE_GRAMS, _MELON_SLICE_GRAMS = 30, 100
_LARGEST_HAND_FRUIT_GRAMS = 250
# One fish, or one piece of meat or of yam, where the catalogue gives no weight.
_EATEN_BY_THE_PIECE = (
    *("fish_shellfish", "poultry_game", "red_meat"),
    *("white_roots_tubers", "deep_orange_tubers", "other_vegetables", "deep_orange_vegetables", DEEP_FRIED),
)
_PIECE_GRAMS = 80
# A spoon of powder counts as this many spoons of the drink.
_MADE_UP_FROM_POWDER = 4
_MOST_OTHER_WORDS = 6
# Measures are round figures: the "2 tablespoons" that describe a cube of 32 ml are read as 30.
_ROUNDING_OF_MEASURES = 0.07
_SIGNS = re.compile(r"[,.;](?!\d)")
# "A1" may be a choice or a count.
_LETTER_AND_DIGIT = re.compile(r"[a-d]\W*\d+|\d+\W*[a-d]", re.IGNORECASE)
# In "not A" and "A or B", the letters are choices, and "A" is no count.
_LETTER_AFTER_WORDS = re.compile(r"\w +[A-D]\b(?![’'])")


def foods_of(turn: Turn, group: str, items: list[Item]) -> str:
    """Names her foods in one group. A food that also fell in another group is named with its meal."""
    inside = set(ids(items))
    elsewhere = {words_of(other.words) for other in turn.state.day.items.values() if other.id not in inside}
    names: dict[str, str] = {}
    typed = {item.food.id for item in items if item.food and item.basis == "matched" and not item.has_tag("head")}
    for item in items:
        if item.food and item.food.id in typed and item.basis == "chosen" and item.exact:
            # She ticked it under our name, and elsewhere typed it under her own.
            continue
        name = asked_name(turn, item)
        if words_of(item.words) in elsewhere:
            name = name_of(turn, item) if item.differed else at_occasion(turn, name, item.occasion)
        elif (item.basis == "assumed" or not turn.voice.sms) and (dish := _only_dish(turn, item, items)):
            name = turn.say("amount.from_dish", food=name, dish=turn.voice.echo(dish))
        if item.has_tag("powder"):
            name = turn.say("amount.made_up", food=name)
        names.setdefault(singular(name) or name, name)
    foods = " + ".join(names.values())
    return turn.say("amount.deep_fried", foods=foods) if group == DEEP_FRIED else foods


def _only_dish(turn: Turn, item: Item, items: list[Item]) -> str | None:
    """The one dish in which she had this food, if any. She may not think of an ingredient unless reminded where."""
    day = turn.state.day
    holders = {day.items[other.dish_id].words if other.dish_id else None for other in items if other.same_food(item)}
    return holders.pop() if len(holders) == 1 else None


def introduction(turn: Turn) -> str | None:
    """The introduction to amounts, which is said only before the first question about them."""
    if turn.state.day.amounts or turn.state.question in QUESTIONS:
        return None
    page, method = turn.context.options.cubes_page, turn.state.amount_method
    has_link = page and method != "brief" and not turn.has_pictures and not holds_cubes(turn)
    return lines(
        turn.say("read_aloud.cubes") if holds_cubes(turn) else None,
        turn.say("amount.introduction"),
        turn.say("cube.link", link=f"{page}?lang={turn.state.language}") if has_link else None,
    )


def holds_cubes(turn: Turn) -> bool:
    return turn.state.mode == "enumerator" and turn.state.amount_method != "brief"


def sees_cubes(turn: Turn) -> bool:
    return holds_cubes(turn) or (turn.has_pictures and turn.state.amount_method != "brief")


def size_of(turn: Turn, cube: int) -> str:
    return turn.say("cube.name", number=cube) if sees_cubes(turn) else measure_of(turn, cube)


def measure_of(turn: Turn, cube: int) -> str:
    return turn.say(f"measure.{BY_CUBE[cube].id}")


def levels_as_cube_and_count(group: str, number: int, unit_g: float) -> tuple[int, int]:
    """The group's level if a bare number is a cube, and its level if the number is a count of the food."""
    as_cube = portion_of_cube(group, Cube(number, as_big=True)).level
    return as_cube, level_of_grams(number * unit_g, GROUPS[group].cutoffs_g)


def picture(turn: Turn, name: str) -> str | None:
    return name if sees_cubes(turn) and not holds_cubes(turn) else None


def unit_grams(turn: Turn, items: list[Item]) -> float | None:
    """What one piece weighs, if the group is a single food that people count."""
    entry = turn.entry_of(items[0]) if len(by_food(items)) == 1 and not is_diluted(items[0]) else None
    return entry.unit_g if entry else None


def write_amount(turn: Turn, group: str, items: list[Item], text: str) -> bool:
    """Takes an amount in her own words ("2", "1 plate", "a handful"), or "I didn't eat that"."""
    day, reading = turn.state.day, turn.read(text)
    if reading.answer == "unsure" or turn.words("skip").is_all_of(text):
        turn.note("amount.guess")
        return False
    is_denied = reading.has("did_not_have") and not reading.has("degree")
    is_about_these = all(item in items for told in reading.foods for item in items_named(turn, told.mention))
    if (text.strip() == "0" or reading.answer == "nothing" or is_denied) and is_about_these:
        day.removing = ids(items)
        return True
    amount = _amount_in_parts(turn, group, items, text)
    if amount:
        day.amounts[group] = amount
    return amount is not None


def _amount_in_parts(turn: Turn, group: str, items: list[Item], text: str) -> Amount | None:
    """Reads an amount in parts. "A cup and 2 spoons" is added up; in "a plate, about a ladle" the last part wins."""
    parts = [part for part in _SIGNS.split(turn.words("cue.then").without(text)) if quantity_in(turn, part)]
    # A number of people is no amount: "a small piece, there were 11 of us".
    of_food = [part for part in parts if not (len(parts) > 1 and _is_about_people(turn, part))]
    terms = _terms_of(turn, of_food[-1]) if of_food else []
    # Each term is the whole amount of the foods that it names.
    named = [_items_in(turn, items, term) for term in terms]
    is_food_by_food = len(terms) > 1 and all(named)
    if of_food == parts and not is_food_by_food and (whole := amount_in(turn, group, items, text)):
        return whole
    if not of_food or turn.read(text).has("no", "or") or turn.words("amount.repeated").find(text):
        return None
    amounts = [amount_in(turn, group, own or items, term.strip()) for term, own in zip(terms, named, strict=True)]
    total = sum(amount.grams or 0 for amount in amounts if amount)
    covers_all = not any(named) or len(by_food(item for own in named for item in own)) == len(by_food(items))
    # A total in the top category stands, since whatever was not read can only add to it.
    is_top = level_of_grams(total, GROUPS[group].cutoffs_g) == len(GROUPS[group].cutoffs_g)
    return Amount("stated", ids(items), grams=total) if total and (is_top or (all(amounts) and covers_all)) else None


def _terms_of(turn: Turn, text: str) -> list[str]:
    """The amounts that "and" joins, also where it is written as one word with the next."""
    joints = (token.span for token in turn.read(text).tokens if token.has("and"))
    return [term for term in turn.words("and").without(blanked(text, joints)).split(",") if quantity_in(turn, term)]


def _items_in(turn: Turn, items: list[Item], text: str) -> list[Item]:
    return [item for told in turn.read(text).foods for item in items_named(turn, told.mention) if item in items]


def _is_about_people(turn: Turn, text: str) -> bool:
    reading = turn.read(text)
    is_company = reading.has("me") and reading.has("was") and reading.has("number")
    return is_company or reading.has("other", "provide") or bool(turn.words("shared").find(text))


def amount_in(turn: Turn, group: str, items: list[Item], text: str) -> Amount | None:
    reading = turn.read(text)
    sure = [told for told in reading.foods if told.mention.status == "sure"]
    named = [told for told in sure if any(item in items for item in items_named(turn, told.mention))]
    quantity = quantity_in(turn, blanked(text, (told.mention.span for told in named))) or quantity_in(turn, text)
    if quantity is None or reading.has("other", "not_eaten") or len(words_of(quantity.rest)) > _MOST_OTHER_WORDS:
        return None
    names_a_choice = quantity.unit is None and not named and _LETTER_AFTER_WORDS.search(text)
    if turn.words("amount.repeated").find(text) or _LETTER_AND_DIGIT.fullmatch(text) or names_a_choice:
        return None
    # "One fish" counts her mackerel. Half a leek is a small amount, but half a chicken is not.
    is_of_group = bool(named) or any(group in _groups_of(told) for told in sure)
    is_piece = (is_of_group or quantity.size != 1) and (quantity.count >= 1 or group.endswith("vegetables"))
    if quantity.unit is None and not unit_grams(turn, items) and is_piece:
        # "One small fish" is a piece, though a bare "1" could be anything.
        quantity = replace(quantity, unit="piece")
    # The amount must not be of a food in another group: "2 apples" are not her eggs.
    if any(told.mention.words in quantity.rest and group not in _groups_of(told) for told in sure if told not in named):
        return None
    food = named[0].mention.candidates[0].food if named else None
    grams = _grams(group, quantity, (food and food.unit_g) or unit_grams(turn, items))
    is_milky = any("milky" in told.mention.candidates[0].food.tags for told in named)
    if grams is None or (is_milky and grams > ML["ladle"]):
        # A cup of milky tea does not tell how much milk was in it.
        return None
    names_powder = any("powder" in told.mention.candidates[0].food.tags for told in sure)
    if quantity.unit in ("spoon", "teaspoon") and (names_powder or all(item.has_tag("powder") for item in items)):
        # Nobody measures a drink in spoons, so they are of the powder.
        grams *= _MADE_UP_FROM_POWDER
    grams = _in_line_with_cubes(group, quantity, grams)
    cutoffs = GROUPS[group].cutoffs_g
    if quantity.bound == "less":
        return Amount("brief", ids(items), level=0) if level_of_grams(grams * 0.99, cutoffs) == 0 else None
    is_one_meal = bool(reading.meals) and len({item.occasion for item in items}) > len({*reading.meals})
    is_part = is_one_meal or 0 < len(named) < len(by_food(items))
    if (quantity.bound == "more" or is_part or isinf(grams)) and level_of_grams(grams, cutoffs) < len(cutoffs):
        return None
    if isinf(grams):
        return Amount("brief", ids(items), level=len(cutoffs)) if len(cutoffs) == 2 else None
    return Amount("stated", ids(items), grams=grams)


def _in_line_with_cubes(group: str, quantity: Quantity, grams: float) -> float:
    """Lifts a measure over a cut-off if it is as much as our questions say that the cut-off's cube is."""
    if quantity.unit not in ML or quantity.unit in ("ml", "cl") or quantity.bound:
        return grams
    facts = GROUPS[group]
    ml = grams / facts.density_g_per_ml
    reached = sum(ml >= BY_CUBE[cube].ml * (1 - _ROUNDING_OF_MEASURES) for cube in facts.cutoff_cubes)
    return facts.cutoffs_g[reached - 1] + 1 if reached > level_of_grams(grams, facts.cutoffs_g) else grams


def _groups_of(told: Told) -> tuple[str, ...]:
    return told.mention.candidates[0].groups


def _grams(group: str, quantity: Quantity, unit_g: float | None) -> float | None:
    density, unit = GROUPS[group].density_g_per_ml, quantity.unit
    if isinf(quantity.count):
        return quantity.count
    if unit == "cube":
        is_clear = quantity.count in CUBE_SIDES_MM and quantity.count not in GROUPS[group].cutoff_cubes
        return cube_ml(int(quantity.count)) * density if is_clear else None
    if unit == "piece" and unit_g is None and group in _EATEN_BY_THE_PIECE:
        return quantity.count * quantity.size * _PIECE_GRAMS
    if unit == "slice" and group.endswith("fruits") and not 0 < (unit_g or 0) < _LARGEST_HAND_FRUIT_GRAMS:
        each: float = _MELON_SLICE_GRAMS
    elif unit == "slice":
        # A slice of bread is its unit, and a slice of apple far less than one.
        whole = unit_g or _SLICE_GRAMS
        each = min(whole, _SLICE_GRAMS * 1.5) if whole <= _SLICE_GRAMS * 2 else _SLICE_GRAMS / 2
    elif unit is None or unit == "piece":
        each = unit_g or 0
    else:
        each = GRAMS[unit] if unit in GRAMS else ML[unit] * density
    return quantity.count * quantity.size * each or None
