"""The order of the steps. The first with something left to ask goes next, so a correction reopens only what it must."""

from dataclasses import replace
from typing import Any

from dialogues.engine.context import Context
from dialogues.engine.question import Question, Step, Turn, first_question, lines
from dialogues.engine.state import State
from dialogues.gdqs import comparisons, details, frying, identify, paper
from dialogues.gdqs.result import eaten, score_of, unmeasured
from dialogues.recall import changes, dishes, doubts, occasions, review
from dialogues.recall.day import MAIN_MEALS, Day, by_food
from dialogues.recall.instrument import Recall
from dialogues.recall.naming import names_of
from dialogues.record import Record
from scoring.score import Score
from scoring.tables import CATEGORIES, GROUPS

# Frying at home makes the oil question needless, and milk in tea needs its probe, hence this order.
_STEPS: tuple[Step, ...] = (
    changes.ask_which_to_remove,
    doubts.ask_if_eaten,
    doubts.ask_why_repeated,
    identify.ask_which_food,
    doubts.ask_when,
    occasions.ask_meal_or_correction,
    occasions.ask_occasion,
    dishes.ask_ingredients,
    review.ask_review,
    details.ask_lone_probe,
    frying.ask_which_fried,
    frying.ask_where_fried,
    details.ask_details,
)
# The questions that a usual meal leads to, and those on details, for the progress figure.
_QUESTIONS_A_MEAL, _DETAIL_QUESTIONS = 2, 2
# Cheap, widely eaten and worth the most points, in the order that they are suggested.
_TO_ADD = ("dark_green_leafy_vegetables", "legumes", "nuts_seeds", "other_fruits", "whole_grains")
# Staples, meat and milk are left out: telling someone short of food to eat less of them would be wrong.
_TO_CUT = ("sugar_sweetened_beverages", "purchased_deep_fried", "processed_meat", "sweets")


class Gdqs(Recall):
    """The GDQS recall. Review can change its result, so its export columns are in `study/export/`."""

    name, title, description = "GDQS", "Global Diet Quality Score", "the GDQS recall of yesterday"
    open_questions = ("occasion", "ingredients", "change", "count")

    def next_question(self, turn: Turn) -> Question | None:
        ask_amount = paper.ask_cube if turn.state.amount_method == "paper" else comparisons.ask_amounts
        question = first_question(turn, (*_STEPS, ask_amount))
        is_under_way = bool(turn.state.day.occasions)
        return replace(question, progress=lambda: _progress(turn)) if question and is_under_way else question

    def result(self, context: Context, state: State) -> dict[str, Any]:
        return {"score": score_of(state.day, state.amount_method)}

    def summary(self, record: Record) -> str:
        score = record.score
        assert score
        return (
            f"GDQS {score.gdqs:g} of 49 (GDQS+ {score.gdqs_plus:g} of 32, GDQS- {score.gdqs_minus:g} of 17). "
            f"Risk of poor diet outcomes: {score.risk}."
        )

    def has_foods(self, day: Day) -> bool:
        return bool(eaten(day))

    def closing_words(self, turn: Turn) -> str | None:
        """Feedback on her day. Someone who ate nothing may be fasting or hungry, and gets no advice."""
        day = turn.state.day
        if not (turn.context.options.feedback and eaten(day)):
            return None
        return _feedback(turn, score_of(day, turn.state.amount_method))


def _progress(turn: Turn) -> float:
    """The answers so far, as a share of all that the interview seems to need."""
    state, day = turn.state, turn.state.day
    is_paper = state.amount_method == "paper"
    left = (
        len(occasions.occasions_left(turn)) * (1 + _QUESTIONS_A_MEAL * len(MAIN_MEALS) / state.meal_questions)
        + len(by_food(item for item in day.foods if item.is_dish and not item.parts_known))
        + (day.review != "confirmed")
        + (0 if day.extras_settled else _DETAIL_QUESTIONS)
        + (len(unmeasured(day, "paper")) if is_paper else comparisons.questions_left(turn))
    )
    return len(state.undo) / (len(state.undo) + max(left, 1))


def _feedback(turn: Turn, score: Score) -> str:
    """Her result in plain words, with ideas from her own day. It diagnoses nothing."""
    foods = eaten(turn.state.day)

    def points(group: str) -> float:
        return GROUPS[group].points[CATEGORIES.index(score.categories[group])]

    def named(group: str) -> str:
        return names_of(turn, foods[group][:3])

    helping = [group for group in foods if GROUPS[group].submetric == "plus" and points(group)]
    short = [group for group in _TO_ADD if score.categories[group] != "high"]
    more = next((group for group in short if group in foods), None)
    less = next((group for group in _TO_CUT if score.categories[group] == "high"), None)
    ideas = [
        *([turn.say("feedback.more", foods=named(more))] if more else []),
        *([turn.say("feedback.less", foods=named(less))] if less else []),
        *(turn.say(f"feedback.add.{group}") for group in short if group not in foods),
    ]
    return lines(
        turn.say("feedback.score", score=int(score.gdqs + 0.5)),
        turn.say("feedback.praise", foods=named(max(helping, key=points))) if helping else None,
        *ideas[:2],
        turn.say("feedback.caveat"),
    )
