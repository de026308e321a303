"""Several foods in one question, and several answers in one reply."""

import re
from typing import Final

from dialogues.calcium.habit import Habit, habit_in
from dialogues.calcium.names import phrases_for
from dialogues.calcium.week import Week
from dialogues.engine.question import Turn
from scoring.calcium.intake import Answer
from scoring.calcium.items import ITEMS

# Foods of a group share their four portions and hold little calcium, so a slip in their order costs little.
GROUPS: Final = (
    ("fruit_drink", "soda"),
    ("cereal_bar", "eggs", "sausage", "hot_dog", "cookies"),
    ("pasta", "rice", "potatoes", "beans", "stuffing", "nachos", "salty_snacks"),
    ("chicken", "beef"),
    ("gravy", "sour_cream"),
)
EXAMPLES: Final = ("3B", "1A", "2C")

_CODE = re.compile(r"[1-7] ?[a-d]|[a-d] ?[1-7]|0", re.IGNORECASE)
_CODES = re.compile(rf"(?:(?:{_CODE.pattern})[\s,;./]*)+", re.IGNORECASE)
_AFTER_CODE = re.compile(r"(?<=\b[1-7][a-d]) (?=[^\W\d])", re.IGNORECASE)
# A comma between digits is a decimal one.
_SEPARATORS = (re.compile(r"[;\n]"), re.compile(r"[;\n]|(?<!\d),|,(?!\d)"))
_LONGEST_REPLY = 400


def asked_with(week: Week, item: str) -> list[str]:
    """The item, and those that can share its question."""
    group = next((group for group in GROUPS if item in group), ())
    return [item, *(each for each in group if each != item and week.answers.get(each) == Answer())][: len(EXAMPLES)]


def habits_in_order(turn: Turn, items: list[str], text: str) -> dict[str, Habit]:
    """The answers to several items in their order, or none if one is missing, since we cannot tell which."""
    codes = turn.words("joining").without(text)
    for parts in [_CODE.findall(codes)] if _CODES.fullmatch(codes) else _splits(turn, text):
        habits = {item: habit_in(turn, item, part) for item, part in zip(items, parts, strict=False)}
        whole = {item: habit for item, habit in habits.items() if habit and _is_whole(habit)}
        if len(whole) == len(items) == len(parts):
            return whole
    return {}


def habits_by_name(turn: Turn, text: str) -> dict[str, Habit]:
    """The answers in "milk 3b" or "milk 3b, pizza twice". Every part must name its food."""
    for parts in ([text], *_splits(turn, _AFTER_CODE.sub(";", text))):
        habits = dict(filter(None, (_named_habit(turn, part) for part in parts)))
        if len(habits) == len(parts):
            return habits
    return {}


def _named_habit(turn: Turn, text: str) -> tuple[str, Habit] | None:
    named = [item for item in ITEMS if phrases_for(turn, item).find(text)]
    readings = [(item, habit) for item in named if (habit := habit_in(turn, item, text))]
    return readings[0] if len(readings) == 1 else None


def _splits(turn: Turn, text: str) -> list[list[str]]:
    """The ways to cut a reply into answers, the surest first."""
    if len(text) > _LONGEST_REPLY:
        return []
    cuts = [*(each.split(text) for each in _SEPARATORS), _SEPARATORS[-1].split(turn.words("joining").without(text))]
    return [[part.strip() for part in parts if part.strip()] for parts in cuts]


def _is_whole(habit: Habit) -> bool:
    return habit.frequency == "never" or bool(habit.frequency and habit.portion)
