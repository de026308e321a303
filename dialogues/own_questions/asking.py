"""Asking the study's own questions, after the instrument. Each can be skipped."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial

from dialogues.engine.question import Choice, Question, Turn, lines
from dialogues.own_questions.definition import OwnQuestion
from dialogues.reading.numbers import number_in
from dialogues.reading.phrases import words_of

LONGEST_ANSWER = 300
_SKIP = "skip"
# This prefix keeps a programme's own choice, such as "none" or "skip", apart from ours.
_ANSWER = "="


def ask_own(turn: Turn) -> Question | None:
    state = turn.state
    round = state.enrolment.round if state.enrolment else None
    due = [own for own in turn.context.options.questions if not own.rounds or round in own.rounds]
    own = next((own for own in due if own.id not in state.own_answers), None)
    if own is None:
        return None
    is_typed = own.kind in ("number", "text")
    lead = None if state.own_answers or state.only_own_left else "own.last_few" if due[1:] else "own.last_one"
    return Question(
        f"own.{own.id}",
        about=own.kind,
        text=lines(
            turn.say(lead, count=len(due)) if lead else None,
            turn.voice.in_her_language(own.text),
            turn.say(f"own.how_{own.kind}") if is_typed else None,
        ),
        # Skipping is never 0, which people also write for "no".
        choices=[*_choices(turn, own), turn.choice(_SKIP, "own.skip", "skip", "opening.skip", "unsure")],
        pick=lambda values: _keep(turn, own, None if values == [_SKIP] else values[0].removeprefix(_ANSWER)),
        write=partial(_write, turn, own) if is_typed else None,
        listed=not is_typed,
        only_writes=is_typed,
        takes_any_words=own.kind == "text",
        is_own=True,
    )


def _choices(turn: Turn, own: OwnQuestion) -> list[Choice]:
    if own.kind == "yes_no":
        return [turn.choice(_ANSWER + answer, f"common.{answer}", answer) for answer in ("yes", "no")]
    labels: Mapping[str, Mapping[str, str]] = own.choices if own.kind == "choice" else {}
    return [Choice(_ANSWER + id, turn.voice.in_her_language(label)) for id, label in labels.items()]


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
    if (low is not None and float(number) < low) or (high is not None and float(number) > high):
        key = "own.at_most" if low is None else "own.at_least" if high is None else "own.between"
        turn.note(key, low=f"{low or 0:.12g}", high=f"{high or 0:.12g}")
        return None
    return f"{number.normalize():f}"
