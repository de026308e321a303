"""One turn: a stored interview and one input give the next state and what to send."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from dialogues.engine import conversation
from dialogues.engine.clock import yesterday
from dialogues.engine.context import Context
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.messages import Channel, Input, Message, OptOut, Tap, Text, Timeout
from dialogues.engine.question import Turn, lines
from dialogues.engine.state import State
from dialogues.instruments import instrument_of
from dialogues.opening.consent import Consent
from dialogues.reading.commands import CARRIER_STOP_WORDS, Command, command_in
from dialogues.reading.phrases import tidied

LATE_CORRECTIONS = timedelta(hours=1)
# After this many replies, a closed interview stays quiet, so that two bots cannot keep each other talking.
_REPLIES_WHEN_CLOSED = 2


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
        return conversation.carry_on(turn, event, command)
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


def _when_closed(turn: Turn, event: Input, command: Command | None) -> Message | None:
    state = turn.state
    may_reopen = _may_reopen(state, turn.now)
    if may_reopen and (message := conversation.reopen(turn, event, command)):
        return message
    state.misses += 1
    is_courtesy = isinstance(event, Text) and turn.words("thanks", "yes").is_all_of(event.text)
    if is_courtesy or (state.misses > _REPLIES_WHEN_CLOSED and command is None):
        return None
    return Message(turn.say("ending.already_finished" if state.status == "finished" else "ending.closed"))


def _is_stale(state: State, now: datetime) -> bool:
    return state.deadline is not None and now >= state.deadline


def _may_reopen(state: State, now: datetime) -> bool:
    declined_at = state.screened_at if state.screened_out else state.consent_at
    closed_at = {"finished": state.finished_at, "declined": declined_at, "incomplete": state.updated_at}.get(
        state.status
    )
    return closed_at is not None and now - closed_at <= LATE_CORRECTIONS and not _is_stale(state, now)
