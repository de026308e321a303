"""Foods that the matcher is unsure of: a menu of candidates, then the kinds of food."""

from typing import Final

from catalog.food import DISH, NOT_SCORED
from dialogues.engine.question import NONE, Question, Turn
from dialogues.gdqs.kinds import DONT_KNOW, MENUS, TOP, is_nested_too_deep, place
from dialogues.reading import menu
from dialogues.reading.phrases import singular
from dialogues.recall.day import Item, ids
from dialogues.recall.which_food import NOT_FOOD, ask_candidates, first_unsettled, retype
from scoring.tables import DEEP_FRIED, GROUPS


def ask_which_food(turn: Turn) -> Question | None:
    items = first_unsettled(turn.state.day)
    if not items:
        return None
    if items[0].candidates:
        return ask_candidates(turn, items)
    return ask_group(turn, items) if turn.state.mode == "enumerator" else _ask_kind(turn, items)


def _ask_kind(turn: Turn, items: list[Item]) -> Question:
    menu = items[0].kind or TOP
    choices = [
        turn.choice(key, f"kind.{menu}.{key}", *(["unsure"] if key in (NONE, DONT_KNOW) else [])) for key in MENUS[menu]
    ]
    if is_nested_too_deep(turn, items[0]):
        choices = [choice for choice in choices if choice.value != DISH]
    if menu != TOP:
        choices.append(turn.choice(NONE, "common.none", "nothing", "no"))
    return Question(
        "kind",
        about=(ids(items), menu),
        text=turn.say("kind.ask" if menu == TOP else "kind.ask_closer", food=turn.voice.echo(items[0].words)),
        choices=choices,
        pick=lambda values: _narrow(turn, items, MENUS[menu].get(values[0], TOP)),
        write=lambda text: retype(turn, items, text),
    )


def _narrow(turn: Turn, items: list[Item], outcome: str) -> None:
    if outcome in MENUS:
        for item in items:
            item.kind = outcome
    else:
        place(turn, items, outcome, "self_placed", is_drink=items[0].kind == "drink")


# The group's own id would make it choice 0, which she types all day for "nothing".
_UNSCORED = "not_scored"
# The dish is not always on offer. It comes last, so that the numbers which she learns never move.
OUTCOMES: Final = (*(group for group in GROUPS if group != DEEP_FRIED), _UNSCORED, NOT_FOOD, DONT_KNOW, DISH)
_DRINKS = ("juice", "sugar_sweetened_beverages")


def ask_group(turn: Turn, items: list[Item]) -> Question:
    food = turn.voice.echo(items[0].words)
    outcomes = OUTCOMES[:-1] if is_nested_too_deep(turn, items[0]) else OUTCOMES
    choices = [turn.choice(key, f"placing.group.{key}", *(["unsure"] if key == DONT_KNOW else [])) for key in outcomes]

    def pick(values: list[str]) -> None:
        outcome = NOT_SCORED if values == [_UNSCORED] else values[0]
        place(turn, items, outcome, "enumerator_placed", is_drink=outcome in _DRINKS)
        turn.note("placing.noted", food=food, group=turn.say(f"placing.group.{values[0]}"))

    def write(text: str) -> bool:
        """A food's name comes before a part of a group's: "cream" is not "Sweets and ice cream"."""
        named = [choice for choice in choices if singular(text) == singular(choice.label)]
        if not named and not menu.numbers_in(turn, text) and retype(turn, items, text):
            return True
        if chosen := named or menu.chosen(turn, question, text):
            pick([chosen[0].value])
        return bool(chosen)

    # After a slip, the long list is still on her screen.
    listed = turn.state.misses <= turn.before.misses
    ask = turn.say("placing.ask", food=food)
    question = Question("kind", ids(items), ask, choices, pick, write, listed, only_writes=True)
    return question
