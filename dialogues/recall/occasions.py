"""The open recall, from one eating occasion to the next."""

from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.reading.cues import MEAL_NAMES
from dialogues.reading.meal_names import occasions_of
from dialogues.reading.message import Reading
from dialogues.reading.tokens import Token
from dialogues.recall.acts import items_named
from dialogues.recall.adding import add_told, check_room, is_told_at
from dialogues.recall.changes import change_day
from dialogues.recall.day import MAIN_MEALS, OCCASIONS, Day, Item, Occasion, main_meal_of
from dialogues.recall.naming import at_occasion, certain, described, names_of, occasion_name, with_occasion


def occasions_left(turn: Turn) -> list[Occasion]:
    return [occasion for occasion in turn.state.occasions_asked if occasion not in turn.state.day.occasions]


def ask_occasion(turn: Turn) -> Question | None:
    day = turn.state.day
    occasion = next(iter(occasions_left(turn)), None)
    if occasion is None:
        return None
    section = "period" if turn.state.joins_snacks_to_meals else "occasion"
    hint = "occasion.simpler" if turn.state.misses else "occasion.how" if not day.occasions else None
    ask = turn.say(f"{section}.ask.{occasion}", day=turn.day_name)
    if told := [item for item in day.at(occasion) if not item.stray]:
        name = occasion_name(turn, occasion)
        ask = turn.say("occasion.ask_more", occasion=name, day=turn.day_name, foods=names_of(turn, told))
    return Question(
        "occasion",
        about=occasion,
        text=lines(ask, turn.say(hint) if hint else None),
        # Only a bare "nothing" is a choice: a longer one may name another meal.
        choices=[Choice(NONE, turn.say("occasion.nothing"), turn.words("nothing", "no", "done"))],
        listed=not turn.voice.sms,
        pick=lambda _: _mark_told(day, occasion),
        write=lambda text: _write(turn, occasion, text),
    )


def _mark_told(day: Day, occasion: Occasion) -> None:
    day.occasions[occasion], day.last_occasion = "told", occasion


def _write(turn: Turn, current: Occasion, text: str) -> bool:
    day, reading = turn.state.day, turn.read(text, current)
    if _repeat_earlier_meal(turn, current, reading):
        _mark_told(day, current)
        return True
    if _needs_more(turn, current, reading):
        # The reply changes nothing. "I don't remember" counts as a miss, so that a second one is accepted.
        return reading.answer != "unsure"
    check_room(day, sum(1 + len(told.mention.parts) for told in reading.eaten))
    was_left, added = occasions_left(turn), []
    for occasion in dict.fromkeys(each for told in reading.foods for each in told.occasions or (current,)):
        foods = [told for told in reading.foods if occasion in (told.occasions or (current,))]
        new = [told for told in foods if not (told.may_be_eaten and is_told_at(turn, told.mention, occasion))]
        items = add_told(turn, new, occasion, is_answered=bool(reading.empty_meals))
        added += items
        # "And a samosa in the evening" need not be all of her evening, unless she is telling the whole day.
        is_whole = occasion == current or reading.has(occasion) or (current == "breakfast" and len(reading.meals) > 1)
        if turn.state.joins_snacks_to_meals and occasion != current:
            # "A drink at noon" leaves the afternoon to be asked.
            is_whole = is_whole and any(main_meal_of(each) == "dinner" for each in reading.meals)
        if is_whole and (items or len(new) < len(foods)):
            _mark_told(day, occasion)
    empty = _mark_empty(turn, current, reading, has_foods=bool(added))
    if len({*reading.meals}) > 1 and turn.words("nothing_else").ends(text):
        day.occasions |= dict.fromkeys(occasions_left(turn), "told")
    if current in occasions_left(turn) and _asked_with(turn, current, added) and not reading.meals[1:]:
        _mark_told(day, current)
    if occasions_left(turn) or _has_unnamed_leftovers(reading):
        _echo(turn, current, certain(added), empty)
    if added and not reading.meals and _has_unnamed_leftovers(reading):
        day.occasions.pop(current, None)
        turn.note("occasion.what_leftovers")
    return bool(added) or occasions_left(turn) != was_left


def _has_unnamed_leftovers(reading: Reading) -> bool:
    """Whether leftovers are left unnamed: they are in "leftovers and a mango", but not in "leftover rice"."""
    leftovers = [(clause, token) for clause in reading.clauses for token in clause.tokens if token.has("leftovers")]
    rests = (clause.after(t) for clause, t in leftovers if not ((lead := clause.leading_to(t)) and lead.foods))
    return any(rest.foods and rest.before(rest.foods[0]).has("and", "with") for rest in rests)


def _asked_with(turn: Turn, current: Occasion, items: list[Item]) -> bool:
    """Whether an item's occasion is asked with the current one, as the afternoon is with lunch."""
    is_joint = turn.state.joins_snacks_to_meals
    return is_joint and any(item.occasion and main_meal_of(item.occasion) == current for item in items)


def _mark_empty(turn: Turn, current: Occasion, reading: Reading, *, has_foods: bool) -> list[Occasion]:
    day, empty = turn.state.day, []
    for named, how in reading.empty_meals:
        occasion = named or current
        if occasion not in day.occasions and (named or not has_foods or reading.has("nothing")):
            day.occasions[occasion], day.last_occasion = how, occasion
            empty += [occasion] if how == "told" else []
    return empty


def _echo(turn: Turn, current: Occasion, added: list[Item], empty: list[Occasion]) -> None:
    """Says what was recorded before the next question, so that she can see an error without an extra message."""
    names = [described(turn, item) if item.occasion == current else with_occasion(turn, item) for item in added]
    names += [at_occasion(turn, turn.say("occasion.nothing").lower(), each) for each in empty]
    if names:
        turn.note("occasion.noted_foods", foods=turn.voice.listed(dict.fromkeys(names)))


def _needs_more(turn: Turn, current: Occasion, reading: Reading) -> bool:
    """Prompts her again after a reply that is understood, but is not yet the meal."""
    if reading.eaten:
        return False
    is_unsure = reading.answer == "unsure" and current in MAIN_MEALS
    if (reading.answer == "yes" and not reading.has("excuse")) or reading.has("leftovers", "same"):
        turn.note("occasion.what")
    elif reading.foods and not reading.has("nothing", "excuse") and not any(m for m, _ in reading.empty_meals):
        # "My son had eggs" and "no beans" say nothing of what she did have.
        turn.note("occasion.only_hers", day=turn.day_name)
    elif is_unsure and not turn.state.misses and "forgotten" not in turn.state.day.occasions.values():
        turn.note("occasion.try_to_recall")
    else:
        return False
    return True


def ask_meal_or_correction(turn: Turn) -> Question | None:
    day = turn.state.day
    text, current = day.doubtful_text, next(iter(occasions_left(turn)), None)
    if text is None or current is None:
        return None

    def pick(values: list[str]) -> None:
        day.doubtful_text = None
        if values == ["meal"]:
            _write(turn, current, text)
        else:
            change_day(turn, turn.read(text), day.last_meal)

    return Question(
        "meal_or_correction",
        about=text,
        text=turn.say("occasion.which", words=turn.voice.echo(text)),
        choices=[
            Choice("meal", turn.say("occasion.which_meal", occasion=occasion_name(turn, current))),
            Choice("correction", turn.say("occasion.which_correction", occasion=occasion_name(turn, day.last_meal))),
        ],
        pick=pick,
    )


def _repeat_earlier_meal(turn: Turn, current: Occasion, reading: Reading) -> bool:
    """Copies an earlier meal for "same as lunch". Other forms, such as "same rice as at lunch", are read as foods."""
    day, tokens = turn.state.day, reading.tokens
    lead = next((at for at, token in enumerate(tokens) if token.has("same", "leftovers") or token.foods), None)
    if lead is None or tokens[lead].foods or reading.has("other", "other_day", "this_day"):
        return False
    first_food = next((at for at, token in enumerate(tokens) if token.foods), len(tokens))
    between = tokens[lead:first_food]
    if reading.foods and not any(token.has("and", "with", "also", "no", "except", "but") for token in between):
        return False
    source = _source(turn, current, between)
    if source is None or any(token.has("only") or token.is_other_word for token in between if not token.has("same")):
        return False
    check_room(day, len(day.items) + len(reading.foods))
    for item in day.at(source):
        day.repeat(item, current)
    turn.note("occasion.repeated", occasion=occasion_name(turn, source))
    for told in reading.foods:
        for item in items_named(turn, told.mention) if not told.may_be_eaten else ():
            if item.occasion == current:
                day.remove(item)
    add_told(turn, reading.foods, current)
    return True


def _source(turn: Turn, current: Occasion, tokens: list[Token]) -> Occasion | None:
    earlier = [occasion for occasion in OCCASIONS[: OCCASIONS.index(current)] if turn.state.day.at(occasion)]
    if named := [occasion for token in tokens if token.has(*MEAL_NAMES) for occasion in occasions_of(token)]:
        return next((occasion for occasion in named if occasion in earlier), None)
    if tokens[0].has("leftovers"):
        # Leftovers may be from any meal, or another day.
        return None
    return next(reversed([occasion for occasion in earlier if occasion in MAIN_MEALS] or earlier), None)
