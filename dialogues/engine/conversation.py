"""An interview under way: her commands, and the next question."""

from itertools import chain, repeat

from dialogues.engine import undo
from dialogues.engine.agenda import open_question, token_of
from dialogues.engine.messages import Continuation, Input, Message, Option, Text
from dialogues.engine.question import Turn, lines
from dialogues.engine.replies import LONGEST_MESSAGE, take_late_correction, take_reply
from dialogues.instruments import instrument_of
from dialogues.opening.consenting import contact_line, ending_without_consent, settle_from_what_is_known
from dialogues.opening.language import ask_language, language_named, language_of_greeting, set_language
from dialogues.own_questions.conditions import screened_out_by
from dialogues.reading.commands import Command

_SECONDS_TO_LOSE_TRACK = 5 * 3600


def carry_on(turn: Turn, event: Input, command: Command | None) -> Message:
    state = turn.state
    if not isinstance(event, Continuation):
        state.token_seen, state.may_go_on = state.token, False
    if state.token is None:
        _open(turn, event)
    elif command == "pause":
        state.status = "paused"
        return Message(turn.say("command.paused"))
    elif command == "back":
        _go_back(turn)
    else:
        if command:
            state.last_reply = None
            _obey(turn, command)
        elif question := open_question(turn):
            take_reply(turn, question, event)
        undo.remember(turn.before, state)
    if state.status not in ("open", turn.before.status):
        # The answer has closed or paused the interview.
        return Message(_notes(turn))
    return _ask(turn)


def reopen(turn: Turn, event: Input, command: Command | None) -> Message | None:
    """Reopens an interview that has just ended, if the message is "back" or a correction."""
    state = turn.state
    if command == "back" and state.undo:
        _go_back(turn)
    elif (
        state.consent == "given" and not command and isinstance(event, Text) and take_late_correction(turn, event.text)
    ):
        undo.remember(turn.before, state)
    else:
        return None
    return _ask(turn)


def _open(turn: Turn, event: Input) -> None:
    options, is_own_chat = turn.context.options, turn.state.mode == "self"
    method = options.amount_method(turn.state.channel) if is_own_chat else options.enumerator_amounts
    # An enumerator with cubes has all ten on the table, as in the paper.
    turn.state.amount_method = "paper" if method == "cubes" and not is_own_chat else method
    turn.state.meal_questions = 6 if instrument_of(turn.state).needs_six_occasions else options.meal_questions
    if isinstance(event, Text) and not turn.state.language_chosen:
        text = event.text[:LONGEST_MESSAGE]
        if language := language_named(turn, text) or language_of_greeting(turn, text):
            set_language(turn, language)
    settle_from_what_is_known(turn)
    _greet(turn)


def _greet(turn: Turn) -> None:
    state = turn.state
    if state.mode == "enumerator":
        turn.note("read_aloud.how")
    if state.consent == "given" and not ask_language(turn):
        turn.note("opening.welcome_back")
        if state.promise:
            turn.note("airtime.again", amount=state.promise)
        _note_opt_out(turn)
    if state.follows_expired and not state.enrolment:
        turn.note("command.expired")


def _note_opt_out(turn: Turn) -> None:
    if turn.state.mode == "self":
        turn.note("consent.opt_out")


def _notes(turn: Turn) -> str:
    """The turn's notes. For an enumerator they are put in brackets, which are not read out."""
    if turn.state.mode == "self" or not turn.notes:
        return lines(*turn.notes)
    return f"[{lines(*(note.strip('[]') for note in turn.notes))}]"


def _go_back(turn: Turn) -> None:
    turn.state.misses, turn.state.last_reply, turn.state.progress = 0, None, 0
    if turn.state.undo:
        undo.go_back(turn.state)
        turn.note("command.went_back")
    else:
        turn.note("command.at_start")


def _obey(turn: Turn, command: Command) -> None:
    if command == "help":
        turn.note("command.help")
        if turn.context.options.offer_erasure and turn.state.mode == "self" and turn.state.channel != "terminal":
            turn.note("privacy.offer")
        _note_opt_out(turn)
        turn.notes += contact_line(turn, turn.voice)
    elif command == "language":
        turn.state.language_chosen = False
    elif command == "restart":
        instrument_of(turn.state).clear(turn.state)
        turn.state.own_answers, turn.state.only_own_left, turn.state.progress = {}, False, 0
        turn.note("command.restarted")
    elif turn.state.consent:
        turn.note("command.resumed")


def _ask(turn: Turn) -> Message:
    state = turn.state
    state.catalogue_version, state.wording_version = turn.context.catalogue.version, turn.voice.wording.version
    if (screened_out := screened_out_by(turn.context.options.questions, state)) != state.screened_out:
        state.screened_out, state.screened_at = screened_out, turn.now
    question = open_question(turn)
    if question is None:
        return _close(turn)
    if turn.seconds_since_last > _SECONDS_TO_LOSE_TRACK and state.day.occasions and not question.is_own:
        turn.note("day.still", day=turn.day_name)
    is_aside = question.name == "language" and state.only_own_left and not instrument_of(state).next_question(turn)
    is_last = question.is_own and not question.comes_first
    state.only_own_left = is_last or is_aside
    if is_last:
        state.finished_at = turn.now
    state.status, state.question, state.token = "open", question.name, token_of(turn, question)
    # The progress shown never falls, even when an answer raises new questions.
    state.progress = max(state.progress, question.progress() if question.progress else 0)
    progress = "" if question.progress is None else turn.say("common.progress", percent=5 * round(20 * state.progress))
    return Message(
        lines(_notes(turn), f"{progress} {question.text}".lstrip()),
        options=tuple(
            Option(number, choice.label, choice.alone, turn.voice.letter(letter))
            for (number, choice), letter in zip(
                question.numbered.items(), chain(question.letters, repeat("")), strict=False
            )
        ),
        listed=question.listed,
        token=state.token,
        picture=question.picture,
        menu_label=turn.say("common.menu"),
    )


def _close(turn: Turn) -> Message:
    state = turn.state
    state.question, state.misses, state.only_own_left = None, 0, False
    if state.consent != "given" or state.screened_out:
        state.status = "declined"
        return Message(turn.say("ending.ineligible" if state.screened_out else ending_without_consent(turn)))
    if not instrument_of(state).can_be_scored(state):
        state.status = "incomplete"
        return Message(turn.say("ending.incomplete"))
    state.status, state.finished_at = "finished", turn.now
    feedback = instrument_of(state).closing_words(turn) if state.mode == "self" else None
    earned = turn.say("airtime.earned", amount=state.promise) if state.promise else None
    return Message(lines(_notes(turn), earned, turn.say("ending.thanks"), feedback))
