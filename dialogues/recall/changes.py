"""Changing foods that she has already told. Each change is said back to her."""

from collections.abc import Sequence
from dataclasses import replace

from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.reading.message import Reading
from dialogues.recall.acts import Act, acts_of
from dialogues.recall.adding import add_mentions, add_told, check_room, is_told_at, set_cooking
from dialogues.recall.day import Item, Occasion, ids
from dialogues.recall.naming import certain, names_of, plain_name, with_occasion

REVIEWS = ("review", "change")


def change_day(turn: Turn, reading: Reading, meal: Occasion | None = None) -> bool:
    """Applies a message to her day. `meal` is the one that she is taken to speak of, if she names none."""
    acts = acts_of(turn, reading, meal)
    return apply_acts(turn, reading, acts, meal) if acts else _move_last_told(turn, reading)


def apply_acts(turn: Turn, reading: Reading, acts: list[Act], meal: Occasion | None = None) -> bool:
    day = turn.state.day
    check_room(day, sum(1 + len(act.told.mention.parts) for act in acts if act.kind != "remove"))
    before = day.working_copy()
    removals = [act for act in acts if act.kind == "remove" and act.items]
    if len(removals) > 1 and reading.has("unknown"):
        # She is asked which to remove, since the unknown words may say to keep one.
        day.removing += ids(item for act in removals for item in act.items)
        acts = [act for act in acts_of(turn, replace(reading, foods=tuple(reading.eaten))) if act.kind != "repeat"]
    gone = [item for act in acts if act.kind == "remove" for item in _remove(turn, act)]
    new = [act for act in acts if act.kind == "add"]
    is_called_correction = turn.state.question == "meal_or_correction"
    # She denies a food that we cannot find, so the new one stands in for something that she calls by another name.
    is_for_unfound = turn.state.question in REVIEWS and not removals and any(map(_is_unfound, acts))
    is_for_unnamed = len(new) == len(acts) and (is_called_correction or _stands_in_for_something(reading))
    if new and (is_for_unfound or is_for_unnamed):
        _remove_replaced(turn, reading, meal)
    # A new food takes the meal of the one that it replaces, or that it was eaten with.
    beside = gone or [item for act in acts if act.kind == "locate" for item in act.items]
    replaced = beside[0].occasion if len({item.occasion for item in beside}) == 1 else None
    _add(turn, [act for act in acts if act in new or (new and act.kind == "remove")], replaced or meal)
    for act in acts:
        if act.kind == "move":
            move(turn, act.items, act.told.occasions[0])
        elif act.kind == "locate" and act.told.mention.parts:
            _add_parts(turn, act)
        elif act.kind == "restate":
            _restate(turn, act)
        elif act.kind == "repeat":
            occasion = act.told.occasions[0] if act.told.occasions else None
            add_told(turn, [act.told], occasion)[0].doubt = "repeated"
    if day != before:
        _review_again(turn)
    return day != before or bool(turn.notes)


def _is_unfound(act: Act) -> bool:
    return act.told.stance in ("denied", "removed") and act.told.mention.status == "sure" and not act.items


def _stands_in_for_something(reading: Reading) -> bool:
    """Whether a new food replaces one that she does not name: "I meant beans", "sorry, lunch was beans"."""
    is_retold = reading.opens_with("sorry", "no") and any(told.clause.has("was") for told in reading.foods)
    is_meant = reading.opens_with("meant", "it_was", "should_be") or reading.text.startswith("*")
    is_food = any(told.mention.status == "sure" for told in reading.foods) or not reading.opens_with("yes")
    return is_food and (is_meant or is_retold) and not reading.has("also", "forgot")


def _remove_replaced(turn: Turn, reading: Reading, meal: Occasion | None) -> None:
    day = turn.state.day
    named = reading.meals[0] if reading.meals else None
    items = day.at(named or meal) if named or meal else [item for item in day.foods if item.dish_id is None]
    if len(items) == 1 and not named and all(told.may_be_eaten for told in reading.foods):
        take_out(turn, items)
    else:
        day.removing += ids(items)


def _add(turn: Turn, acts: Sequence[Act], meal: Occasion | None) -> None:
    day, added = turn.state.day, []
    foods = [act.told for act in acts]
    for occasion in dict.fromkeys(each for told in foods for each in told.occasions or (meal,)):
        added += add_told(turn, [told for told in foods if occasion in (told.occasions or (meal,))], occasion)
    day.occasions |= {item.occasion: "told" for item in added if item.occasion}
    if known := certain(added):
        named = (with_occasion(turn, item) if item.occasion else plain_name(turn, item) for item in known)
        turn.note("correction.added", foods=turn.voice.listed(named))


def _add_parts(turn: Turn, act: Act) -> None:
    for dish in act.items:
        parts = [part for part in act.told.mention.parts if not is_told_at(turn, part, dish.occasion)]
        if added := add_mentions(turn, parts, dish.occasion, dish):
            turn.note("correction.added", foods=names_of(turn, added))


def _remove(turn: Turn, act: Act) -> Sequence[Item]:
    items = [item for item in act.items if item.id in turn.state.day.items]
    if len(items) > 1:
        turn.state.day.removing += ids(items)
    elif items:
        take_out(turn, items)
    elif act.told.stance == "removed" and not act.items:
        turn.note("correction.not_found", food=turn.voice.echo(act.told.mention.words))
    return items


def take_out(turn: Turn, items: Sequence[Item]) -> None:
    turn.note("correction.removed", foods=turn.voice.echo_all(plain_name(turn, item) for item in items))
    for item in items:
        turn.state.day.remove(item)
    _review_again(turn)


def _restate(turn: Turn, act: Act) -> None:
    """Gives items a new kind or amount. An amount for a food eaten twice is ambiguous, so it is left to be asked."""
    day, mention = turn.state.day, act.told.mention
    best = mention.candidates[0] if mention.status == "sure" else None
    for item in act.items:
        if best and best.group and best.group != item.group and not item.is_dish:
            (new,) = add_told(turn, [act.told], item.occasion, day.dish_of(item))
            new.extras_settled = item.extras_settled
            day.remove(item)
            item = new
        amount = mention.amount if len(act.items) == 1 else None
        item.amount_words, item.grams, item.ml = (amount.words, amount.grams, amount.ml) if amount else (None,) * 3
        set_cooking(item, mention)
        day.amounts.pop(item.group or "", None)
    words = f"{mention.amount.words} {mention.words}" if mention.amount else mention.words
    turn.note("occasion.noted_foods", foods=turn.voice.echo(words))


def move(turn: Turn, items: Sequence[Item], occasion: Occasion) -> None:
    day = turn.state.day
    left = {item.occasion for item in items}
    for item in items:
        for each in (item, *day.parts(item)):
            each.occasion = occasion
    day.occasions[occasion] = "told"
    if turn.state.question == "occasion" and day.review == "first":
        # Her answer for a meal that is now empty was about another, so it is still to be asked.
        for emptied in (each for each in left if each and not day.at(each)):
            day.occasions.pop(emptied, None)
    turn.note("correction.moved", foods=turn.voice.listed(with_occasion(turn, item) for item in items))


def _move_last_told(turn: Turn, reading: Reading) -> bool:
    """Moves the foods told last to the meal that she names: "no, that was breakfast"."""
    day = turn.state.day
    if not (day.items and len(reading.meals) == 1 and reading.has("it_was", "move") and not reading.has("nothing")):
        return False
    items = day.at(day.last_meal) if day.review == "first" else [day.at(day.last_meal)[-1]]
    move(turn, items, reading.meals[0])
    _review_again(turn)
    return True


def _review_again(turn: Turn) -> None:
    if turn.state.question in REVIEWS:
        turn.state.day.review = "again"


def ask_which_to_remove(turn: Turn) -> Question | None:
    day = turn.state.day
    items = [item for item in day.foods if item.id in day.removing]
    if not items:
        return None

    def pick(values: list[str]) -> None:
        day.removing = ()
        if values != [NONE]:
            take_out(turn, [item for item in items if str(item.id) in values])

    def label(item: Item) -> str:
        dish = day.dish_of(item)
        if dish is None:
            return with_occasion(turn, item)
        return turn.say("common.in_dish", food=turn.voice.echo(item.words), dish=with_occasion(turn, dish))

    return Question(
        "remove",
        about=ids(items),
        text=lines(turn.say("correction.which"), turn.say("common.several")),
        choices=[
            *(Choice(str(item.id), label(item), alone=False) for item in items),
            turn.choice(NONE, "common.none", "nothing", "no"),
        ],
        pick=pick,
    )
