"""Which of the study's own questions apply to a respondent, and whether an answer screens the respondent out."""

from collections.abc import Sequence

from dialogues.engine.state import State
from dialogues.own_questions.definition import ROSTER, OwnQuestion, is_met


def applying(questions: Sequence[OwnQuestion], state: State) -> list[OwnQuestion]:
    """In the order of asking. A question stays in the list until an answer or the roster rules it out."""
    round = state.enrolment.round if state.enrolment else None
    found: dict[str, OwnQuestion] = {}

    def may_hold(question: OwnQuestion, key: str) -> bool:
        if key.startswith(ROSTER):
            return is_met(question.only_if[key], filter(None, [state.roster.get(key.removeprefix(ROSTER))]))
        if key not in found or key not in state.own_answers:
            return key in found
        return is_met(question.only_if[key], found[key].values_in(state.own_answers[key]))

    for own in in_order_asked(questions):
        if (not own.rounds or round in own.rounds) and all(may_hold(own, key) for key in own.only_if):
            found[own.id] = own
    return list(found.values())


def in_order_asked(questions: Sequence[OwnQuestion]) -> list[OwnQuestion]:
    return sorted(questions, key=lambda own: not own.before_recall)


def screened_out_by(questions: Sequence[OwnQuestion], state: State) -> str | None:
    """The id of the question whose answer is not an eligible one. Skipping a question rules nobody out."""
    for own in () if state.only_own_left else applying(questions, state):
        values = own.values_in(state.own_answers.get(own.id))
        if own.eligible_if and values and not is_met(own.eligible_if, values):
            return own.id
    return None
