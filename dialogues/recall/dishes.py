"""What was in each mixed dish."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from catalog.food import Food
from catalog.mention import Candidate, Mention
from dialogues.engine.question import DIFFERED, NONE, UNSURE, Choice, Question, Turn, lines
from dialogues.reading import menu
from dialogues.reading.message import Told
from dialogues.reading.phrases import blanked, holds_words, singular, words_of
from dialogues.recall.acts import items_named
from dialogues.recall.adding import (
    add_food,
    add_told,
    check_room,
    is_told_at,
    main_ingredients,
    stands_for,
    usual_ingredients,
)
from dialogues.recall.apart import set_apart
from dialogues.recall.day import Item, by_food, ids
from dialogues.recall.naming import name_of, names_of

MOST_OFFERED = 8
_NUMBER = re.compile(r"(?<![\w/%])\d+(?![\w/%])")
_ENDS_IN_NUMBER = re.compile(r"\d *$")
_PART_OF_REPLY = re.compile(r"[^,;.\n]+")
_BEFORE_WORD = re.compile(r" +[^\W\d]")


def ask_ingredients(turn: Turn) -> Question | None:
    waiting = [item for item in turn.state.day.foods if item.is_dish and not item.parts_known]
    return ask_ingredients_of(turn, waiting, usual_ingredients)


def ask_ingredients_of(turn: Turn, items: list[Item], recipe: Callable[[Turn, Item], list[Food]]) -> Question | None:
    day, waiting = turn.state.day, by_food(items)
    if not waiting:
        return None
    dishes, dish = waiting[0], waiting[0][0]
    known = day.parts(dish)
    beside = [item for item in day.at(dish.occasion) if not item.is_dish] if len(dishes) == 1 else []
    whole_recipe = recipe(turn, dish)
    if len(dishes) == 1:
        # The "vegetables" of a soup may be those that she has just named as being in the soup.
        named_already = [i for i in _alongside(turn, dish) if any(stands_for(turn, i, food) for food in whole_recipe)]
        known, beside = [*known, *named_already], [*beside, *named_already]
    # Foods that she named beside the dish are not offered, since she may have meant them as its ingredients.
    usual = [food for food in whole_recipe if not any(stands_for(turn, item, food) for item in beside)]
    named = [food for food in usual if food.own_name(turn.state.language)]
    offered = named[:MOST_OFFERED] if turn.context.options.offer_ingredients else []
    choices = [Choice(food.id, turn.voice.echo(food.name(turn.state.language)), alone=False) for food in offered]
    if len({each.occasion for each in dishes}) > 1:
        choices.append(turn.choice(DIFFERED, "common.differed", "differed"))
    if not known and len(usual) < len(whole_recipe) - 1:
        known = beside
    if known:
        choices.append(turn.choice(NONE, "dish.nothing_else", "nothing", "no", "unsure", "done", "usual"))
    else:
        choices.append(turn.choice(UNSURE, "common.unsure", "unsure", "usual"))
    ask = "dish.ask_else" if known else "dish.ask_which" if dish.has_tag("vague") else "dish.ask"
    how = "dish.simpler" if turn.state.misses else "dish.how_offered" if offered else "dish.how_open"
    question = Question(
        "ingredients",
        about=ids(dishes),
        text=lines(turn.say(ask, dish=name_of(turn, dish), known=names_of(turn, known)), turn.say(how)),
        choices=choices,
        pick=lambda values: _pick(turn, dishes, offered, values),
        write=lambda text: _write(turn, question, dishes, offered, text),
    )
    return question


def _alongside(turn: Turn, dish: Item) -> list[Item]:
    """The other ingredients of the dish that holds this one, if any does."""
    outer = turn.state.day.dish_of(dish)
    return [part for part in turn.state.day.parts(outer) if part is not dish] if outer else []


def _pick(turn: Turn, dishes: list[Item], offered: list[Food], values: list[str]) -> None:
    if values == [DIFFERED]:
        for dish in dishes:
            dish.differed = True
    elif values == [UNSURE]:
        _assume_usual(turn, dishes)
    else:
        _fill(turn, dishes, [food for food in offered if food.id in values], ())


def _assume_usual(turn: Turn, dishes: list[Item]) -> None:
    usual = [] if dishes[0].has_tag("vague") else main_ingredients(turn, dishes[0])
    for dish in dishes:
        dish.parts_known = True
        dish.basis = dish.basis if usual else "unplaced"
        for food in usual:
            add_food(turn, food, dish.occasion, dish, "assumed")
    if usual:
        turn.note("dish.assumed", foods=turn.voice.echo_all(food.name(turn.state.language) for food in usual))


def _fill(turn: Turn, dishes: list[Item], ticked: list[Food], typed: Sequence[Told]) -> None:
    day = turn.state.day
    check_room(day, len(dishes) * (len(ticked) + sum(1 + len(told.mention.parts) for told in typed)))
    for dish in dishes:
        dish.parts_known = True
        for food in ticked:
            add_food(turn, food, dish.occasion, dish)
        assumed = [part for part in day.parts(dish) if part.basis == "assumed"]
        present = {part.food.id for part in (*day.parts(dish), *_alongside(turn, dish)) if part.food}
        new = [told for told in typed if not told.may_be_eaten or _plain_food_id(told.mention) not in present]
        new = [told for told in new if not (told.may_be_eaten and is_told_at(turn, told.mention, dish.occasion, dish))]
        if day.parts(dish) and all(told.may_be_eaten for told in typed):
            # The dish's own name adds no ingredient: "just the tamal".
            new = [told for told in new if not _repeats_name(turn, dish, told.mention)]
        added = add_told(turn, new, dish.occasion, dish)
        denied = [item for told in typed if not told.may_be_eaten for item in items_named(turn, told.mention)]
        for part in assumed:
            core = turn.entry_of(part)
            if part in denied or (core and any(stands_for(turn, item, core) for item in added)):
                day.remove(part)


def _repeats_name(turn: Turn, dish: Item, mention: Mention) -> bool:
    """Whether the words only repeat the dish's name, or shorten an ingredient's: "leaves" for its amaranth leaves."""
    groups = {group for each in mention.candidates[:1] for group in each.groups}
    is_part = any(holds_words(p.words, mention.words) and p.group in groups for p in turn.state.day.parts(dish))
    is_dish = any(dish.food and each.food.id == dish.food.id for each in mention.candidates)
    is_in_name = holds_words(dish.words, mention.words)
    return singular(mention.words) == singular(dish.words) or (is_in_name and (is_part or is_dish))


def _plain_food_id(mention: Mention) -> str:
    """The id of a food named with no detail that ticking it would lose."""
    if mention.status != "sure" or mention.group_only:
        return ""
    best = mention.candidates[0]
    return best.food.id if best.group == best.food.group else ""


def _write(turn: Turn, question: Question, dishes: list[Item], offered: list[Food], text: str) -> bool:
    """Takes ingredients as numbers and words together: "1 3 and carrots", "all but 2"."""
    if text == "0":
        _assume_usual(turn, dishes)
        return True
    text = text.removeprefix("0 ")
    if turn.read(text).has("separate"):
        return _write_with_foods_apart(turn, question, dishes, offered, text)
    text = menu.spell_out_ranges(turn, text) if offered else text
    takes_all = bool(offered) and turn.words("all").starts(text)
    denials = turn.words("except", "no").find(text)
    if turn.voice.wording.is_verb_final and any(_ENDS_IN_NUMBER.search(text[:start]) for start, _ in denials):
        # "1 2 not" may leave out one of them, or both.
        return False
    exception = [span for span in denials if takes_all or text[span[1] :].strip()[:1].isdecimal()]
    wanted, unwanted = (text[: exception[0][0]], text[exception[0][1] :]) if exception else (text, "")
    if takes_all:
        wanted = blanked(wanted, turn.words("all").find(wanted)[:1])
    adding, leaving = _split(turn, question, wanted), _split(turn, question, unwanted)
    if adding is None or leaving is None:
        return False
    (values, typed), (left_values, left_typed) = adding, leaving
    if turn.read(text).has("said"):
        # Foods that she only repeats are no ingredients: "I already said, the sandwich and crisps".
        typed = tuple(told for told in typed if not (told.may_be_eaten and items_named(turn, told.mention)))
    typed += tuple(replace(told, stance="denied") for told in left_typed)
    left_out = {*left_values, *(c.food.id for told in typed if not told.may_be_eaten for c in told.mention.candidates)}
    known = {food.id for food in offered} | {part.food.id for part in turn.state.day.parts(dishes[0]) if part.food}
    if any(known.isdisjoint(c.food.id for c in told.mention.candidates) for told in left_typed):
        # "All but meat" leaves open whether that covers the beef and the chicken.
        return False
    ticked = [food for food in offered if (takes_all or food.id in values) and food.id not in left_out]
    is_known = bool(typed and turn.state.day.parts(dishes[0]))
    if not (ticked or is_known or any(told.may_be_eaten for told in typed) or turn.read(text).has("said")):
        if turn.read(text).answer == "yes":
            turn.note("occasion.what")
            return True
        return False
    foods = turn.context.catalogue.foods
    shown = [foods[key] for key in sorted(filter(None, known)) if key in foods]
    _fill(turn, dishes, ticked, [replace(t, mention=_beside_offered(turn, t.mention, shown)) for t in typed])
    return True


def _write_with_foods_apart(turn: Turn, question: Question, dishes: list[Item], offered: list[Food], text: str) -> bool:
    """Takes "they were separate", also after an answer: "1 4, the pickle was on the side"."""
    tokens = turn.read(text).tokens
    cues = [token.span for token in tokens if token.has("separate")]
    text = blanked(text, (token.span for token in tokens if token.has("but")))
    remarks = [part for part in _PART_OF_REPLY.finditer(text) if any(part.start() <= a < part.end() for a, _ in cues)]
    remark, rest = ", ".join(part[0] for part in remarks), blanked(text, (part.span() for part in remarks))
    split = _split(turn, question, remark)
    if split is None or turn.read(remark).has("no"):
        return False
    values, foods = split
    if turn.read(rest).answer in ("nothing", "done"):
        _fill(turn, dishes, [], ())
    elif words_of(rest) and not turn.read(rest).answer and not _write(turn, question, dishes, offered, rest):
        return False
    if values:
        _fill(turn, dishes, [food for food in offered if food.id in values], ())
    changes = [set_apart(turn, dish, [told for told in foods if told.may_be_eaten]) for dish in dishes]
    return any(changes) or dishes[0].parts_known


def _beside_offered(turn: Turn, mention: Mention, offered: list[Food]) -> Mention:
    """Puts in doubt a word that is also part of an offered name: "pastry" the cake, or the "pastry crust"."""
    if mention.status != "sure" or any(mention.candidates[0].food is food for food in offered):
        return mention
    best = mention.candidates[0]
    alike = [Candidate.of(f) for f in offered if holds_words(f.name(turn.state.language), mention.words)]
    rivals = [candidate for candidate in alike if candidate.groups != best.groups]
    return replace(mention, status="ask", candidates=(*rivals, best), group_only=False) if rivals else mention


def _split(turn: Turn, question: Question, text: str) -> tuple[list[str], tuple[Told, ...]] | None:
    """The values of the numbers that are choices, and the foods in the rest. In "2 eggs" the 2 is an amount."""
    if not question.takes_several:
        return [], turn.read(text).foods
    numbers = list(_NUMBER.finditer(text))
    roles = [_role(turn, text, number, previous) for previous, number in zip([None, *numbers], numbers, strict=False)]
    if "unclear" in roles:
        return None
    picks = [number for number, role in zip(numbers, roles, strict=True) if role == "choice"]
    rest = blanked(text, (pick.span() for pick in picks))
    # Dashes stay with the numbers, so that a range is seen as one.
    digits = "".join(c if c != kept or c == "-" else " " for c, kept in zip(text, rest, strict=True))
    choices = menu.by_numbers(turn, question, digits) if picks else []
    if choices is None or any(choice.alone for choice in choices):
        return None
    return [choice.value for choice in choices], turn.read(rest).foods


def _role(
    turn: Turn, text: str, number: re.Match[str], previous: re.Match[str] | None
) -> Literal["choice", "amount", "unclear"]:
    after = text[number.end() :]
    if turn.state.channel == "web":
        # The page shows no numbers. It sends the ticked boxes on a line of their own, before any words.
        return "choice" if "\n" in after else "amount"
    if not _BEFORE_WORD.match(after) or turn.words("joining", "also", "no").starts(after):
        return "choice"
    mentions = turn.read_foods(text[number.start() :])
    amount = mentions[0].amount if mentions else None
    if amount and len(words_of(amount.words)) > 1:
        return "amount"
    if previous and not words_of(turn.words("joining").without(text[previous.end() : number.start()])):
        return "choice"
    is_counted = bool(mentions) and (bool(amount and amount.grams) or mentions[0].words.lower().endswith("s"))
    # "1 carrot" could be the first choice and a carrot.
    return "amount" if words_of(text[: number.start()]) or (is_counted and number[0] != "1") else "unclear"
