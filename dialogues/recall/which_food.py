"""A food that the matcher is unsure of: a menu of candidates, or another name for it."""

from typing import Final

from dialogues.engine.question import NONE, Choice, Question, Turn
from dialogues.reading import menu
from dialogues.reading.phrases import holds_words, words_of
from dialogues.recall.adding import add_mentions, is_guess, is_told_at, settle
from dialogues.recall.day import Day, FoodFacts, Item, ids

NOT_FOOD: Final = "not_food"


def first_unsettled(day: Day) -> list[Item]:
    """The first food that is still unidentified, at each time that she named it."""
    unsettled = [item for item in day.foods if item.food is None]
    return [item for item in unsettled if item.words.casefold() == unsettled[0].words.casefold()]


def ask_candidates(turn: Turn, items: list[Item]) -> Question:
    candidates = items[0].candidates

    def pick(values: list[str]) -> None:
        for item in items:
            if values == [NOT_FOOD]:
                drop(turn, item)
            elif values == [NONE]:
                item.candidates = ()
            else:
                _choose(turn, item, [candidates[int(value)] for value in values])

    def write(text: str) -> bool:
        """Takes "both" or "1 2", since her words may have been two foods with no comma."""
        numbers = ["1", "2"] if len(candidates) == 2 and turn.words("both", "all").is_all_of(text) else None
        places = [int(number) - 1 for number in dict.fromkeys(numbers or menu.numbers_in(turn, text))]
        if len(places) > 1 and all(0 <= place < len(candidates) for place in places):
            pick([str(place) for place in places])
            return True
        return retype(turn, items, text)

    yes = ("yes",) if len(candidates) == 1 else ()
    foods = [
        Choice(str(n), turn.voice.echo(food.name), turn.words(*yes), meanings=yes) for n, food in enumerate(candidates)
    ]
    return Question(
        "which_food",
        about=ids(items),
        text=turn.say("which_food.ask", food=turn.voice.echo(items[0].words)),
        choices=[
            *foods,
            turn.choice(NOT_FOOD, "which_food.not_food"),
            turn.choice(NONE, "common.none", "nothing", "no", "unsure"),
        ],
        pick=pick,
        write=write,
    )


def _choose(turn: Turn, item: Item, foods: list[FoodFacts]) -> None:
    """Settles an item as the foods that she chose, but for any that a part of her words has added already."""
    day = turn.state.day
    beside = (other for other in day.foods if (other.occasion, other.dish_id) == (item.occasion, item.dish_id))
    added = {other.food.id for other in beside if other.food and _is_within(other, item)}
    if len(foods) == 1 and not added:
        item.exact = False
        settle(turn, item, foods[0], "chosen")
        return
    day.remove(item)
    for food in (food for food in foods if food.id not in added):
        each = day.add(food.name, item.occasion, item.dish_id)
        each.first_words = item.words
        settle(turn, each, food, "chosen")


def _is_within(other: Item, item: Item) -> bool:
    """Whether the other was read from a part of the item's words. The same words at one meal are a second helping."""
    return holds_words(item.words, other.words) and words_of(item.words) != words_of(other.words)


def drop(turn: Turn, item: Item) -> None:
    """Removes an item that is no food. If it was her whole answer, that question is opened again."""
    day = turn.state.day
    day.remove(item)
    if dish := day.dish_of(item):
        dish.parts_known = dish.parts_known and bool(day.parts(dish))
    elif item.occasion and all(other.stray for other in day.at(item.occasion)):
        day.occasions.pop(item.occasion, None)


def retype(turn: Turn, items: list[Item], text: str) -> bool:
    """Takes another name for an unidentified food, or her word that it is no food."""
    day = turn.state.day
    reading = turn.read(text)
    # The word was not about food: "no, I meant my friends".
    is_other_talk = reading.has("meant", "other") and all(is_guess(turn, told.mention) for told in reading.foods)
    if is_other_talk or turn.words("not_food").find(text):
        for item in items:
            drop(turn, item)
        return True
    mentions = [told.mention for told in reading.eaten if words_of(told.mention.words) != words_of(items[0].words)]
    if not mentions and reading.has("was"):
        # A reply such as "it was green" adds details to her first words.
        details = [text[slice(*t.span)] for t in reading.tokens if t.is_other_word]
        mentions = list(turn.read_foods(" ".join((items[0].words, *details)))) if details else []
    mentions = [m for m in mentions if m.status == "sure"] if reading.has("was") else mentions
    if not mentions or any(is_guess(turn, mention) for mention in mentions) or words_of(text)[:1] == ("0",):
        return False
    for item in items:
        # "It's the pasta that comes with the waakye" adds no second waakye.
        unlisted = [mention for mention in mentions if not is_told_at(turn, mention, item.occasion, item)]
        for new in add_mentions(turn, unlisted, item.occasion, day.dish_of(item)):
            new.first_words = item.words
        day.remove(item)
    meant = turn.voice.echo_all(mention.words for mention in mentions)
    turn.note("which_food.retyped", food=turn.voice.echo(items[0].words), meant=meant)
    return True
