"""The order of the steps. The first with something left to ask goes next, so a correction reopens only what it must."""

from dataclasses import replace
from typing import Any

from dialogues.engine.context import Context
from dialogues.engine.question import Question, Step, Turn, first_question
from dialogues.engine.state import State
from dialogues.gdqs import comparisons, details, frying, identify, paper
from dialogues.gdqs.feedback import feedback
from dialogues.gdqs.result import eaten, score_of, unmeasured
from dialogues.recall import changes, dishes, doubts, occasions, review
from dialogues.recall.day import MAIN_MEALS, by_food
from dialogues.recall.instrument import Recall
from dialogues.record import Record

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


class Gdqs(Recall):
    """Review can change its result, so its columns are with the export itself, in `study/export/`."""

    name, title, description = "GDQS", "Global Diet Quality Score", "the GDQS recall of yesterday"
    open_questions = ("occasion", "ingredients", "change", "count")

    def next_question(self, turn: Turn) -> Question | None:
        ask_amount = paper.ask_cube if turn.state.amount_method == "paper" else comparisons.ask_amounts
        question = first_question(turn, (*_STEPS, ask_amount))
        return replace(question, progress=_progress(turn)) if question and turn.state.day.occasions else question

    def result(self, context: Context, state: State) -> dict[str, Any]:
        return {"score": score_of(state.day, state.amount_method)}

    def summary(self, record: Record) -> str:
        score = record.score
        assert score
        return (
            f"GDQS {score.gdqs:g} of 49 (GDQS+ {score.gdqs_plus:g} of 32, GDQS- {score.gdqs_minus:g} of 17). "
            f"Risk of poor diet outcomes: {score.risk}."
        )

    def can_be_scored(self, state: State) -> bool:
        """A day that she cannot remember is not a day without food."""
        forgotten = {occasion for occasion, how in state.day.occasions.items() if how == "forgotten"}
        return not forgotten or (bool(eaten(state.day)) and not forgotten.issuperset(MAIN_MEALS))

    def closing_words(self, turn: Turn) -> str | None:
        """Someone who ate nothing may be fasting or hungry, and gets no advice."""
        day = turn.state.day
        if not (turn.context.options.feedback and eaten(day)):
            return None
        return feedback(turn, score_of(day, turn.state.amount_method))


def _progress(turn: Turn) -> float:
    """The answers so far, as a share of those and of the ones that seem to be left."""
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
