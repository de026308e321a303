"""Amounts by comparing with the cut-offs alone. Groups that share a cut-off share one question.

Most eaten groups pass their top cut-off, so she is asked which were smaller, and only those are asked about again.
The largest size comes first, so that a follow-up can join the first question of other groups.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.gdqs.amounts import (
    amount_in,
    foods_of,
    introduction,
    levels_as_cube_and_count,
    measure_of,
    picture,
    sees_cubes,
    size_of,
    unit_grams,
    write_amount,
)
from dialogues.gdqs.paper import ask_cube_or_count
from dialogues.gdqs.result import GRAINS, answer_for, eaten, measured, unmeasured
from dialogues.reading.amounts import quantity_in
from dialogues.recall.acts import items_named
from dialogues.recall.day import Amount, Day, Item, ids
from scoring.tables import CUBE_SIDES_MM, DAIRY, GROUPS

MOST_IN_A_LIST = 7
_COUNTED = ("eggs", "citrus_fruits", "deep_orange_fruits", "other_fruits")
_NEAR_CUTOFF = 0.15
# If at least this many groups got the same answer in lists, one is asked again as a check.
_SHORTEST_RUN = 4
# The groups most often eaten in small amounts come first, and grains, which are hardly ever small, last.
_OFTEN_SMALL = ("other_vegetables", "deep_orange_vegetables", "sweets", "hard_cheese", "fish_shellfish")

Groups = dict[str, list[Item]]


def ask_amounts(turn: Turn) -> Question | None:
    day = turn.state.day
    waiting = unmeasured(day, turn.state.amount_method)
    if not waiting:
        return None
    for group, items in waiting.items():
        if (amount := answer_for(day, group, items)) and amount.may_be_count:
            return ask_cube_or_count(turn, group, items, amount)
        if _is_counted(turn, group, items):
            return (_ask_range if turn.is_simplified("count") else _ask_count)(turn, group, items)
    cubes = {group: _next_cube(day, group, items) for group, items in waiting.items()}
    cube = max(cubes.values())
    groups = {group: items for group, items in waiting.items() if cubes[group] == cube}
    if len(groups) > 1 and not turn.is_simplified("smaller") and not day.checked:
        return _ask_smaller(turn, cube, dict(list(groups.items())[:MOST_IN_A_LIST]))
    group, items = next(iter(groups.items()))
    return _ask_at_least(turn, group, items) if turn.state.misses > 1 else _ask_range(turn, group, items)


def questions_left(turn: Turn) -> int:
    """About how many amount questions are left, for the progress figure."""
    day = turn.state.day
    waiting = unmeasured(day, turn.state.amount_method)
    return len({_next_cube(day, *entry) for entry in waiting.items()}) + len(waiting) // 4


def _bounds(day: Day, group: str, items: list[Item]) -> tuple[int, int]:
    """The lowest and the highest level that the group's amount may still have."""
    amount = answer_for(day, group, items)
    return amount.bounds if amount and amount.bounds else (0, len(GROUPS[group].cutoff_cubes))


def _next_level(day: Day, group: str, items: list[Item]) -> int:
    """The level whose lower end is asked about next: the highest, except for dairy, where few reach that."""
    low, high = _bounds(day, group, items)
    return high - 1 if group == DAIRY and high == len(GROUPS[DAIRY].cutoff_cubes) and low < high - 1 else high


def _next_cube(day: Day, group: str, items: list[Item]) -> int:
    return GROUPS[group].cutoff_cubes[_next_level(day, group, items) - 1]


def _narrow(turn: Turn, group: str, items: list[Item], low: int, high: int, *, from_list: bool = False) -> None:
    turn.state.day.amounts[group] = Amount(
        method="cubes" if sees_cubes(turn) else "brief",
        covers=ids(items),
        level=low if low == high else None,
        bounds=None if low == high else (low, high),
        from_list=from_list,
    )


def _compare(turn: Turn, group: str, items: list[Item], *, is_smaller: bool, from_list: bool = False) -> None:
    day = turn.state.day
    (low, high), level = _bounds(day, group, items), _next_level(day, group, items)
    _narrow(turn, group, items, *((low, level - 1) if is_smaller else (level, high)), from_list=from_list)


def _is_counted(turn: Turn, group: str, items: list[Item]) -> bool:
    """Whether to ask for a count, as for eggs and whole fruit. Nobody counts grapes, or the egg in a cake."""
    if group not in _COUNTED or group in turn.state.day.amounts:
        return False
    is_whole = all(item.dish_id is None for item in items)
    share = (unit_grams(turn, items) or 0) / GROUPS[group].cutoffs_g[-1]
    # Whether one banana passes the cut-off depends on the banana, which a cube shows and a count does not.
    is_borderline = sees_cubes(turn) and abs(share - 1) < _NEAR_CUTOFF
    return is_whole and share >= 1 / 2 and not is_borderline


def _ask_count(turn: Turn, group: str, items: list[Item]) -> Question:
    def write(text: str) -> bool:
        if turn.read(text).answer == "unsure":
            _narrow(turn, group, items, *_bounds(turn.state.day, group, items))
            return True
        return _write_one(turn, group, items, text)

    text = lines(introduction(turn), turn.say("compare.count", foods=foods_of(turn, group, items)))
    return Question("count", (group, ids(items)), text, write=write)


def _ask_smaller(turn: Turn, cube: int, groups: Groups) -> Question:
    day = turn.state.day

    def pick(values: list[str]) -> None:
        for group, items in groups.items():
            _compare(turn, group, items, is_smaller=group in values, from_list=True)
        day.list_answers += ("none" if values == [NONE] else "all" if len(values) == len(groups) else "some",)
        _check_list_answers(turn)

    def write(text: str) -> bool:
        if turn.read(text).answer == "no":
            # A "no" may mean that none was smaller, or that she has stopped reading.
            day.list_answers += ("no",)
            pick([NONE])
            return True
        return _write_list(turn, groups, text, pick)

    choices = [Choice(group, foods_of(turn, group, items), alone=False) for group, items in groups.items()]
    is_first = not day.list_answers
    return Question(
        "smaller",
        about=(cube, [(group, ids(items)) for group, items in groups.items()]),
        text=lines(
            introduction(turn),
            turn.say("compare.smaller", size=size_of(turn, cube)),
            _in_words(turn, [cube]),
            turn.say("compare.how") if is_first or not turn.voice.sms else None,
        ),
        choices=[*choices, turn.choice(NONE, "compare.none", "nothing", "all_bigger")],
        pick=pick,
        write=write,
        picture=picture(turn, f"cube-{cube}"),
        lettered=True,
    )


def _in_words(turn: Turn, cubes: Sequence[int]) -> str | None:
    """The cubes' sizes in everyday measures, in case the picture fails to load."""
    if not sees_cubes(turn):
        return None
    return " ".join(turn.say("compare.cube_size", number=cube, size=measure_of(turn, cube)) for cube in cubes)


def _write_list(turn: Turn, groups: Groups, text: str, pick: Callable[[list[str]], None]) -> bool:
    """Takes typed foods as the smaller ones. A food with an amount settles its group, and the rest are asked again."""
    day, reading = turn.state.day, turn.read(text)
    named, amounts = [], {}
    for told in reading.foods:
        items = items_named(turn, told.mention)
        group = next((group for group in groups if any(item in groups[group] for item in items)), None)
        if group is None or not told.may_be_eaten:
            return False
        named.append(group)
        clause = told.clause
        words = clause.text_in(text)
        if len(clause.foods) > 1:
            words = f"{told.mention.amount.words} {told.mention.words}" if told.mention.amount else ""
        if quantity_in(turn, words):
            amounts[group] = amount_in(turn, group, groups[group], words)
    if known := {group: amount for group, amount in amounts.items() if amount}:
        day.amounts |= known
        return True
    if not named or amounts or turn.words("more").find(text):
        return False
    pick(list(dict.fromkeys(named)))
    return True


def _check_list_answers(turn: Turn) -> None:
    """After a "no", or the same answer to every list, the likeliest group to be wrong is asked by itself."""
    day = turn.state.day
    listed = [group for group, amount in day.amounts.items() if amount.from_list and amount.level is not None]
    answers = set(day.list_answers)
    is_run = "no" in answers or (len(listed) >= _SHORTEST_RUN and answers in ({"none"}, {"all"}))
    if not (is_run and listed) or day.checked or unmeasured(day, turn.state.amount_method):
        return
    order = (*_OFTEN_SMALL, *(group for group in GROUPS if group not in _OFTEN_SMALL + GRAINS), *GRAINS)
    group = (max if answers == {"all"} else min)(listed, key=order.index)
    day.checked = (group, day.amounts.pop(group).level or 0)
    turn.note("compare.check")


def _after_single_answer(turn: Turn, group: str) -> None:
    """If the check contradicts the lists, every group that rests on them is asked by itself."""
    day = turn.state.day
    known = measured(day, group, eaten(day).get(group, []), turn.state.amount_method)
    if day.checked and day.checked[0] == group and known and known.portion.level != day.checked[1]:
        day.amounts = {name: amount for name, amount in day.amounts.items() if not amount.from_list or name in GRAINS}
    _check_list_answers(turn)


def _write_one(turn: Turn, group: str, items: list[Item], text: str) -> bool:
    day = turn.state.day
    low, high = _bounds(day, group, items)
    if is_taken := write_amount(turn, group, items, text):
        known = measured(day, group, items, turn.state.amount_method)
        if known and not low <= (level := known.portion.level) <= high:
            # A measure rests on typical sizes, so it does not overturn a comparison that she has made.
            nearest = low if level < low else high
            _narrow(turn, group, items, nearest, nearest)
        _after_single_answer(turn, group)
    return is_taken


def _ask_range(turn: Turn, group: str, items: list[Item]) -> Question:
    low, high = _bounds(turn.state.day, group, items)
    cubes = GROUPS[group].cutoff_cubes[low:high]
    sizes = [size_of(turn, cube) for cube in cubes]
    labels = [
        turn.say("range.under", high=sizes[0]),
        *(turn.say("range.between", low=smaller, high=bigger) for smaller, bigger in pairwise(sizes)),
        turn.say("range.at_least", low=sizes[-1]),
    ]

    def pick(values: list[str]) -> None:
        _narrow(turn, group, items, int(values[0]), int(values[0]))
        _after_single_answer(turn, group)

    def write(text: str) -> bool:
        if cube := _cube_or_count(turn, group, items, text):
            turn.state.day.amounts[group] = Amount("cubes", ids(items), cube, may_be_count=True)
            return True
        if _write_one(turn, group, items, text):
            # The range is said back, since her measure may not be the size that we take it for.
            if known := measured(turn.state.day, group, items, turn.state.amount_method):
                turn.note("occasion.noted_foods", foods=labels[known.portion.level - low].lower())
            return True
        if (level := _level_in_words(turn, text, low, high)) is not None:
            pick([str(level)])
        elif not turn.notes and quantity_in(turn, text):
            turn.note("compare.letter_or_measure")
        return level is not None

    return Question(
        "range",
        about=(group, ids(items)),
        text=lines(
            introduction(turn), turn.say("compare.one", foods=foods_of(turn, group, items)), _in_words(turn, cubes)
        ),
        choices=[Choice(str(level), label) for level, label in enumerate(labels, start=low)],
        pick=pick,
        write=write,
        picture=picture(turn, f"cube-{cubes[0]}" if len(cubes) == 1 else "cubes"),
        lettered=True,
    )


def _cube_or_count(turn: Turn, group: str, items: list[Item], text: str) -> int | None:
    """The bare number that she sent, if it gives one category as a cube and another as a count."""
    unit = unit_grams(turn, items)
    if not (unit and sees_cubes(turn) and text in map(str, CUBE_SIDES_MM)):
        return None
    as_cube, as_count = levels_as_cube_and_count(group, int(text), unit)
    return int(text) if as_cube != as_count else None


def _level_in_words(turn: Turn, text: str, low: int, high: int) -> int | None:
    """The level that a reply such as "bit bigger" or "in between" means."""
    said = [name for name in ("less", "between", "more") if turn.words(name).find(text)]
    if len(said) != 1 or any(character.isdecimal() for character in text) or turn.read(text).has("no"):
        return None
    if turn.words("amount.as_big_as").find(text) and (turn.read(text).foods or turn.read(text).has("unknown")):
        # "As big as my thumb" compares it with her own measure, and not with ours.
        return None
    levels = {"less": low, "more": high, "between": low + 1 if high - low == 2 else None}
    return levels[said[0]] if high - low < 3 or said == ["less"] else None


def _ask_at_least(turn: Turn, group: str, items: list[Item]) -> Question:
    """Asks a plain yes or no, for someone whose replies to the ranges could not be used."""
    cube = _next_cube(turn.state.day, group, items)

    def pick(values: list[str]) -> None:
        _compare(turn, group, items, is_smaller=values == ["no"])
        _after_single_answer(turn, group)

    return Question(
        "at_least",
        about=(group, ids(items), cube),
        text=turn.say("compare.at_least", foods=foods_of(turn, group, items), size=size_of(turn, cube)),
        choices=[turn.choice("yes", "common.yes", "yes", "more"), turn.choice("no", "common.no", "no", "less")],
        pick=pick,
        write=lambda text: _write_one(turn, group, items, text),
        picture=picture(turn, f"cube-{cube}"),
        lettered=unit_grams(turn, items) is not None,
    )
