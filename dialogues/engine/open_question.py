"""Which question is open. It follows from the state alone, and is worked out afresh before and after each reply."""

import hashlib

from dialogues.engine.question import Question, Turn, first_question
from dialogues.instruments import instrument_of
from dialogues.opening.consenting import ask_consent
from dialogues.opening.language import ask_language
from dialogues.own_questions.asking import ask_own
from dialogues.own_questions.conditions import screened_out_by


def open_question(turn: Turn) -> Question | None:
    question = first_question(turn, (ask_language, ask_consent, _ask_who_is_writing))
    state, instrument = turn.state, instrument_of(turn.state)
    if question or state.consent != "given" or screened_out_by(turn.context.options.questions, state):
        return question
    question = ask_own(turn, before_recall=True) or instrument.next_question(turn)
    return question or (ask_own(turn, before_recall=False) if instrument.can_be_scored(state) else None)


def token_of(turn: Turn, question: Question) -> str:
    """An id of the question, which stays the same while it asks and offers the same, in whatever language."""
    identity = (turn.state.id, question.name, question.about, [choice.value for choice in question.choices])
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:10]


def _ask_who_is_writing(turn: Turn) -> Question | None:
    """Asked after someone introduces herself, since two people's foods must not become one day."""
    state = turn.state
    if not state.may_be_someone_else:
        return None

    def pick(values: list[str]) -> None:
        state.may_be_someone_else = False
        if values == ["other"]:
            # With a roster, the interview waits for its respondent. Without one, the newcomer may begin another.
            state.status = "paused" if state.enrolment else "expired"
            turn.note("identity.waits" if state.enrolment else "identity.begin_again")

    choices = [turn.choice("same", "identity.same", "yes"), turn.choice("other", "identity.other", "no")]
    return Question("identity", about=None, text=turn.say("identity.ask"), choices=choices, pick=pick)
