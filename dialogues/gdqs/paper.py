"""Amounts by the paper's protocol: the closest cube, and a follow-up at a cut-off."""

from dataclasses import replace

from dialogues.engine.question import Choice, Question, Turn, lines
from dialogues.gdqs.amounts import (
    foods_of,
    holds_cubes,
    introduction,
    levels_as_cube_and_count,
    measure_of,
    picture,
    sees_cubes,
    size_of,
    unit_grams,
    write_amount,
)
from dialogues.gdqs.measures import BY_CUBE
from dialogues.gdqs.result import answer_for, awaits_follow_up, unmeasured
from dialogues.reading import menu
from dialogues.recall.day import Amount, Item, ids

_LARGEST_USUAL_COUNT = 4


def ask_cube(turn: Turn) -> Question | None:
    day = turn.state.day
    waiting = unmeasured(day, "paper")
    if not waiting:
        return None
    group, items = next(iter(waiting.items()))
    amount = answer_for(day, group, items)
    if amount and amount.may_be_count:
        return ask_cube_or_count(turn, group, items, amount)
    if amount and awaits_follow_up(group, amount):
        return _ask_follow_up(turn, group, items, amount)

    def pick(values: list[str]) -> None:
        cube = int(values[0])
        day.amounts[group] = Amount("cubes", ids(items), cube, may_be_count=_may_be_count(turn, group, items, cube))

    def write(text: str) -> bool:
        """Takes a cube or an amount in words. Numbers alone are cubes here, so "5 or 6" and "12" are no counts."""
        if values := menu.chosen(turn, question, text):
            pick(values)
            if turn.words("amount.cube").find(text):
                day.amounts[group] = replace(day.amounts[group], may_be_count=False)
            return True
        is_bare = menu.numbers_in(turn, turn.words("cue.or", "through").without(text)) not in ([], ["0"])
        return not (is_bare and "/" not in text) and write_amount(turn, group, items, text)

    in_words = not sees_cubes(turn) or (turn.state.misses > 0 and not holds_cubes(turn))
    ask = "cube.ask_size" if not sees_cubes(turn) else "cube.ask_next" if day.amounts and not in_words else "cube.ask"
    question = Question(
        "cube",
        about=(group, ids(items)),
        text=lines(introduction(turn), turn.say(ask, foods=foods_of(turn, group, items))),
        choices=[
            Choice(str(cube), turn.say("cube.roughly", size=measure_of(turn, cube)) if in_words else str(cube))
            for cube in BY_CUBE
        ],
        pick=pick,
        write=write,
        listed=in_words,
        picture=picture(turn, "cubes"),
        only_writes=True,
    )
    return question


def _may_be_count(turn: Turn, group: str, items: list[Item], number: int) -> bool:
    """Whether "1" could be one egg as well as cube 1, and that would be another category."""
    unit = unit_grams(turn, items)
    if holds_cubes(turn) or not unit or number > _LARGEST_USUAL_COUNT or any(item.dish_id for item in items):
        return False
    as_cube, as_count = levels_as_cube_and_count(group, number, unit)
    return as_count > as_cube


def ask_cube_or_count(turn: Turn, group: str, items: list[Item], amount: Amount) -> Question:
    def pick(values: list[str]) -> None:
        if values == ["count"]:
            grams = (amount.cube or 0) * (unit_grams(turn, items) or 0)
            turn.state.day.amounts[group] = Amount("stated", ids(items), grams=grams)
        else:
            turn.state.day.amounts[group] = replace(amount, may_be_count=False)

    count = turn.say("cube.as_count", number=amount.cube, foods=foods_of(turn, group, items))
    return Question(
        "cube_or_count",
        about=(group, ids(items), amount.cube),
        text=turn.say("which_food.ask", food=amount.cube),
        choices=[
            Choice("count", count),
            Choice("cube", turn.say("cube.roughly", size=size_of(turn, amount.cube or 0))),
        ],
        pick=pick,
        lettered=True,
    )


def _ask_follow_up(turn: Turn, group: str, items: list[Item], amount: Amount) -> Question:
    def pick(values: list[str]) -> None:
        turn.state.day.amounts[group] = replace(amount, as_big=values == ["as_big"])

    def write(text: str) -> bool:
        said = [value for value, name in (("as_big", "more"), ("smaller", "less")) if turn.words(name).find(text)]
        if is_clear := len(said) == 1 and not turn.read(text).has("no"):
            pick(said)
        return is_clear

    assert amount.cube
    return Question(
        "cube_follow_up",
        about=(group, ids(items), amount.cube),
        text=turn.say("cube.follow_up", foods=foods_of(turn, group, items), size=size_of(turn, amount.cube)),
        choices=[turn.choice("as_big", "cube.as_big", "more", "same"), turn.choice("smaller", "cube.smaller", "less")],
        pick=pick,
        write=write,
        picture=picture(turn, f"cube-{amount.cube}"),
    )
