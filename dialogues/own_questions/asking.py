"""Asking the study's own questions, before and after the instrument. Each can be skipped."""

from decimal import Decimal
from functools import partial

from dialogues.engine.question import NONE, Choice, Question, Turn, lines
from dialogues.engine.state import State
from dialogues.own_questions.conditions import applying
from dialogues.own_questions.definition import NONE_CHOSEN, OwnQuestion, Range
from dialogues.reading.numbers import number_in
from dialogues.reading.phrases import words_of

LONGEST_ANSWER = 300
_SKIP = "skip"
# This prefix keeps a programme's own choice, such as "none" or "skip", apart from ours.
_ANSWER = "="


def ask_own(turn: Turn, *, before_recall: bool) -> Question | None:
    state = turn.state
    due = [own for own in applying(turn.context.options.questions, state) if own.before_recall == before_recall]
    own = next((own for own in due if own.id not in state.own_answers), None)
    # A question that the study gains meanwhile must not take a finished recall's score away.
    if own is None or (before_recall and state.only_own_left):
        return None
    is_typed = own.kind in ("number", "text")
    has_lead = own is due[0] and not (before_recall or state.only_own_left)
    lead = ("own.last_few" if due[1:] else "own.last_one") if has_lead else None
    return Question(
        f"own.{own.id}",
        about=own.kind,
        text=lines(
            turn.say(lead, count=len(due)) if lead else None,
            turn.voice.in_her_language(own.text),
            turn.say(f"own.how_{own.kind}") if is_typed else None,
            turn.say("common.several") if own.kind == "several" else None,
        ),
        # Skipping is never 0, which people also write for "no".
        choices=[*_choices(turn, own), turn.choice(_SKIP, "own.skip", "skip", "opening.skip", "unsure")],
        pick=lambda values: _keep(turn, own, _picked(own, values)),
        write=partial(_write, turn, own) if is_typed else None,
        listed=not is_typed,
        only_writes=is_typed,
        takes_any_words=own.kind == "text",
        is_own=True,
        comes_first=before_recall,
    )


def is_at_own_question(state: State) -> bool:
    return state.only_own_left or (state.question or "").startswith("own.")


def _choices(turn: Turn, own: OwnQuestion) -> list[Choice]:
    if own.kind == "yes_no":
        return [turn.choice(_ANSWER + answer, f"common.{answer}", answer) for answer in ("yes", "no")]
    alone = own.kind != "several"
    listed = [Choice(_ANSWER + id, turn.voice.in_her_language(label), alone=alone) for id, label in own.choices.items()]
    return listed if alone else [*listed, turn.choice(NONE, "common.none", "nothing", "no")]


def _picked(own: OwnQuestion, values: list[str]) -> str | None:
    if values == [_SKIP]:
        return None
    if own.kind == "several":
        return " ".join(id for id in own.choices if _ANSWER + id in values) or NONE_CHOSEN
    return values[0].removeprefix(_ANSWER)


def _keep(turn: Turn, own: OwnQuestion, answer: str | None) -> None:
    turn.state.own_answers = turn.state.own_answers | {own.id: answer}


def _write(turn: Turn, own: OwnQuestion, text: str) -> bool:
    if turn.words("skip", "opening.skip", "unsure").is_all_of(text) or words_of(text) == words_of(turn.say("own.skip")):
        _keep(turn, own, None)
        return True
    answer = _number(turn, own, text) if own.kind == "number" else _words(turn, text)
    if answer:
        _keep(turn, own, answer)
    return bool(answer)


def _words(turn: Turn, text: str) -> str | None:
    if len(text) > LONGEST_ANSWER:
        turn.note("own.too_long", count=LONGEST_ANSWER)
        return None
    return " ".join(text.split())


def _number(turn: Turn, own: OwnQuestion, text: str) -> str | None:
    is_none = turn.words("nothing").is_all_of(text)
    number = Decimal(0) if is_none else number_in(turn, text, subject=turn.voice.in_her_language(own.text))
    if number is None:
        return None
    low, high = own.lowest, own.highest
    if not Range(lowest=low, highest=high).holds(float(number)):
        key = "own.at_most" if low is None else "own.at_least" if high is None else "own.between"
        turn.note(key, low=f"{low or 0:.12g}", high=f"{high or 0:.12g}")
        return None
    return f"{number.normalize():f}"
