"""One turn: a stored interview and one input give the next state and what to send."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from dialogues.engine import undo
from dialogues.engine.clock import yesterday
from dialogues.engine.context import Context
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import Channel, Continuation, Input, Message, Option, OptOut, Tap, Text, Timeout
from dialogues.engine.open_question import open_question, token_of
from dialogues.engine.question import Turn, lines
from dialogues.engine.replies import LONGEST_MESSAGE, take_late_correction, take_reply
from dialogues.engine.state import State
from dialogues.instruments import instrument_of
from dialogues.opening.consent import Consent
from dialogues.opening.consenting import contact_line, settle_from_what_is_known
from dialogues.opening.language import ask_language, language_named, language_of_greeting, set_language
from dialogues.own_questions.conditions import screened_out_by
from dialogues.reading.commands import CARRIER_STOP_WORDS, Command, command_in
from dialogues.reading.phrases import tidied

LATE_CORRECTIONS = timedelta(hours=1)
# After this many replies, a closed interview stays quiet, so that two bots cannot keep each other talking.
_REPLIES_WHEN_CLOSED = 2
# After a silence this long, she is reminded which day we ask about.
_SECONDS_TO_LOSE_TRACK = 5 * 3600


def begin(
    id: str,
    *,
    channel: Channel,
    country: str | None,
    timezone: str,
    now: datetime,
    language: str | None = None,
    previous: State | None = None,
    instrument: str = "gdqs",
    enrolment: Enrolment | None = None,
    consent: Consent | None = None,
    roster: Mapping[str, str] | None = None,
) -> State:
    """A new interview's state. `previous` is the last interview at the same address, whose language is kept.

    `consent` is her own from an earlier visit, which is not asked again while its text is unchanged.
    """
    if language is None and previous and previous.language_chosen:
        language = previous.language
    return State(
        id=id,
        instrument=instrument,
        enrolment=enrolment,
        earlier_consent=consent,
        roster=dict(roster or {}),
        age=enrolment.age if enrolment else None,
        channel=channel,
        country=country,
        timezone=timezone,
        recalled_day=yesterday(now, timezone),
        started_at=now,
        updated_at=now,
        language=language or "",
        language_chosen=language is not None,
        follows_expired=bool(previous and instrument_of(previous).has_begun(previous) and not previous.finished_at),
    )


def needs_new_interview(context: Context, state: State, event: Input, now: datetime) -> bool:
    if not isinstance(event, Text | Tap) or (state.is_live and not _is_stale(state, now)):
        return False
    command = command_in(context, state, tidied(event.text)) if isinstance(event, Text) else None
    if command == "stop":
        return False
    if state.status == "stopped":
        return command == "start" and (state.status_before_stop not in ("open", "paused") or _is_stale(state, now))
    if state.status == "expired" or state.is_live:
        return True
    if isinstance(event, Tap) or (_may_reopen(state, now) and command not in ("start", "restart", "greeting")):
        return False
    is_new_day = yesterday(now, state.timezone) != state.recalled_day
    return is_new_day or command in ("start", "restart") or (command == "greeting" and state.status == "declined")


def step(context: Context, state: State, event: Input, now: datetime) -> tuple[State, tuple[Message, ...]]:
    turn = Turn(context, state, state.working_copy(), now, (now - state.updated_at).total_seconds())
    turn.state.language = turn.voice.wording.language
    turn.state.deadline = state.deadline or state.started_at + context.options.expires_after
    message = _respond(turn, replace(event, text=tidied(event.text)) if isinstance(event, Text) else event)
    if message and state.enrolment and state.mode == "enumerator" and turn.state.status != "stopped":
        heading = turn.say("read_aloud.heading", id=state.enrolment.respondent_id)
        message = replace(message, text=lines(heading, message.text))
    if message and (voice := turn.voice).wording.is_right_to_left:
        options = tuple(replace(each, label=voice.directed(each.label)) for each in message.options)
        message = replace(message, text=voice.directed(message.text), options=options)
    turn.state.turns += 1
    if not isinstance(event, Timeout):
        turn.state.updated_at = now
    return turn.state, (message,) if message else ()


def _respond(turn: Turn, event: Input) -> Message | None:
    state = turn.state
    if state.is_live and _is_stale(state, turn.now):
        state.status = "finished" if state.only_own_left else "expired"
    if isinstance(event, Timeout):
        return None
    command = command_in(turn.context, state, event.text) if isinstance(event, Text) else None
    if isinstance(event, OptOut) or command == "stop":
        return _stop(turn, event)
    if state.status == "stopped":
        if command != "start":
            return None
        state.status, state.status_before_stop = state.status_before_stop or "open", None
    if state.is_live:
        return _when_live(turn, event, command)
    return _when_closed(turn, event, command)


def _stop(turn: Turn, event: Input) -> Message | None:
    state = turn.state
    if state.status == "stopped":
        return None
    state.status_before_stop, state.status = state.status, "stopped"
    if not isinstance(event, Text) or (state.channel == "sms" and CARRIER_STOP_WORDS.is_all_of(event.text)):
        # The carrier confirms such an opt-out itself, and refuses whatever we send next.
        return None
    return Message(turn.say("command.stopped"))


def _when_live(turn: Turn, event: Input, command: Command | None) -> Message:
    state = turn.state
    if not isinstance(event, Continuation):
        state.token_seen, state.may_go_on = state.token, False
    if state.token is None:
        _take_first_message(turn, event)
    elif command == "pause":
        state.status = "paused"
        return Message(turn.say("command.paused"))
    elif command == "back":
        _go_back(turn)
    else:
        if command:
            state.last_reply = None
            _take_command(turn, command)
        elif question := open_question(turn):
            take_reply(turn, question, event)
        undo.remember(turn.before, state)
    if state.status not in ("open", turn.before.status):
        # The answer has closed or paused the interview.
        return Message(_notes(turn))
    return _ask(turn)


def _when_closed(turn: Turn, event: Input, command: Command | None) -> Message | None:
    state = turn.state
    if _may_reopen(state, turn.now):
        if command == "back" and state.undo:
            _go_back(turn)
            return _ask(turn)
        if not command and isinstance(event, Text) and take_late_correction(turn, event.text):
            undo.remember(turn.before, state)
            return _ask(turn)
    state.misses += 1
    is_courtesy = isinstance(event, Text) and turn.words("thanks", "yes").is_all_of(event.text)
    if is_courtesy or (state.misses > _REPLIES_WHEN_CLOSED and command is None):
        return None
    return Message(turn.say("ending.already_finished" if state.status == "finished" else "ending.closed"))


def _is_stale(state: State, now: datetime) -> bool:
    return state.deadline is not None and now >= state.deadline


def _may_reopen(state: State, now: datetime) -> bool:
    declined_at = state.screened_at if state.screened_out else state.consent_at
    closing_times = {"finished": state.finished_at, "declined": declined_at, "incomplete": state.updated_at}
    closed_at = closing_times.get(state.status)
    return closed_at is not None and now - closed_at <= LATE_CORRECTIONS and not _is_stale(state, now)


def _take_first_message(turn: Turn, event: Input) -> None:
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


def _take_command(turn: Turn, command: Command) -> None:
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
    if question.is_own and not question.comes_first:
        state.only_own_left, state.finished_at = True, turn.now
    elif state.only_own_left:
        # Changing the language leaves the instrument done, but a correction may reopen it.
        state.only_own_left = question.name == "language" and not instrument_of(state).next_question(turn)
    state.status, state.question, state.token = "open", question.name, token_of(turn, question)
    # The progress shown never falls, even when an answer raises new questions.
    state.progress = max(state.progress, question.progress() if question.progress else 0)
    progress = "" if question.progress is None else turn.say("common.progress", percent=5 * round(20 * state.progress))
    letters = map(turn.voice.letter, question.letters)
    return Message(
        lines(_notes(turn), f"{progress} {question.text}".lstrip()),
        options=tuple(Option(n, each.label, each.alone, next(letters, "")) for n, each in question.numbered.items()),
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
        ending = turn.context.options.ages.ending if state.consent == "under_age" else "ending.refused"
        return Message(turn.say("ending.ineligible" if state.screened_out else ending))
    if not instrument_of(state).can_be_scored(state):
        state.status = "incomplete"
        return Message(turn.say("ending.incomplete"))
    state.status, state.finished_at = "finished", turn.now
    feedback = instrument_of(state).closing_words(turn) if state.mode == "self" else None
    earned = turn.say("airtime.earned", amount=state.promise) if state.promise else None
    return Message(lines(_notes(turn), earned, turn.say("ending.thanks"), feedback))
