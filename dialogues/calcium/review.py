"""The read-back of her week, and the menus that correct it."""

from dataclasses import replace

from dialogues.calcium.corrections import ask_again, take_named
from dialogues.calcium.details import summary_of
from dialogues.calcium.names import name_of
from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from scoring.calcium.items import LISTS


def ask_review(turn: Turn) -> Question | None:
    asks = {"unseen": _ask_if_right, "change": _ask_which_item, "add": _ask_which_list}
    ask = asks.get(turn.state.week.review)
    # At each of these menus, the items' names can be typed instead.
    return replace(ask(turn), write=lambda text: take_named(turn, text)) if ask else None


def _ask_if_right(turn: Turn) -> Question:
    state = turn.state
    eaten = state.week.eaten

    def pick(values: list[str]) -> None:
        state.week = state.week.changed(review=values[0])

    text = lines(
        turn.say("week.review" if eaten else "week.review_empty"),
        *(summary_of(turn, item) for item in eaten),
        turn.say("week.ask_right"),
    )
    choices = [
        turn.choice("confirmed", "week.right", "yes", "done"),
        turn.choice("add", "review.add", "forgot"),
        *([turn.choice("change", "week.change", "no", "swap", "remove")] if eaten else []),
    ]
    return Question("week_review", about=None, text=text, choices=choices, pick=pick)


def _ask_which_item(turn: Turn) -> Question:
    def pick(values: list[str]) -> None:
        ask_again(turn, [value for value in values if value != NONE])

    choices = [Choice(item, name_of(turn, item), alone=False) for item in turn.state.week.eaten]
    choices.append(turn.choice(NONE, "common.none", "nothing", "no"))
    return Question("week_change", about=None, text=turn.say("week.ask_change"), choices=choices, pick=pick)


def _ask_which_list(turn: Turn) -> Question:
    def pick(values: list[str]) -> None:
        turn.state.week = turn.state.week.changed(lists_done=tuple(name for name in LISTS if name not in values))

    choices = [turn.choice(name, f"week.list.{name}") for name in LISTS]
    choices.append(turn.choice(NONE, "week.nothing_else", "nothing", "no"))
    return Question("week_add", about=None, text=turn.say("week.ask_add"), choices=choices, pick=pick)
