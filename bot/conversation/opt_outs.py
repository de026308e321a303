"""Opting out and back in. No other module decides these things.

An opt-out is an interview with the status "stopped", which is a blank one if there was no other. It covers the whole
phone: the same number on the other channel, its twin, is marked `stopped_elsewhere`. After it nothing is sent, and
nothing that the address writes is kept, until it sends START.
"""

import uuid
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from bot.conversation.model import Change, Conversation
from bot.conversation.stepper import Stepper
from bot.providers.messages import Address
from dialogues.engine.context import Context
from dialogues.engine.messages import OptOut
from dialogues.engine.state import State
from dialogues.engine.turn import begin
from dialogues.reading.commands import command_in
from study.roster.lookup import people_at
from study.rounds.case import ParticipationKind
from study.rounds.events import ParticipationEvent
from study.rounds.reading import read_cases
from study.tables import addresses, interviews, transcripts

# Each address's last line in the transcripts: its time, kind and text, and its interview's language.
LastLines = Mapping[str, Any]

_line = transcripts.c
_place = func.row_number().over(partition_by=addresses.c.address, order_by=(_line.at.desc(), _line.turn.desc()))
_lines = (
    select(addresses.c.address, _line.at, _line.kind, _line.said, interviews.c.language, _place.label("place"))
    .join_from(addresses, transcripts, _line.interview_id == addresses.c.interview_id)
    .join(interviews, interviews.c.id == _line.interview_id)
    .where(addresses.c.address.in_(bindparam("wanted")), _line.kind != "timeout")
    .subquery()
)
# Built once, as building it takes longer than running it.
_LAST_LINES = select(_lines).where(_lines.c.place == 1)


def blank_interview(conversation: Conversation, now: datetime) -> State:
    """Stands in where an address has no interview: to read a command in its language, or to hold its opt-out."""
    part, channel = conversation.enumerator or conversation.admission, conversation.address.channel
    language = part.language if part else None
    return begin(uuid.uuid4().hex, channel=channel, country=None, timezone="UTC", now=now, language=language)


def opt_out(stepper: Stepper, conversation: Conversation, now: datetime) -> Change | None:
    """Opts out with no reply, as when the provider reports a block. None if the address has opted out already."""
    if conversation.stopped_here:
        return None
    return stepper.step(conversation, conversation.state or blank_interview(conversation, now), OptOut(), now)


def keep_opted_out(conversation: Conversation, at: datetime) -> None:
    """Moves the opt-out to a blank interview, when the interview that held it is gone."""
    conversation.point_at(blank_interview(conversation, at).model_copy(update={"status": "stopped"}))


def opt_in(conversation: Conversation) -> None:
    """Opts in without a dialogue step. An enumerator's open interview can go on later; a respondent's own expires."""
    conversation.stopped_elsewhere = False
    if (state := conversation.state) and state.status == "stopped":
        before = state.status_before_stop
        is_over = before is None or (before in ("open", "paused") and state.mode == "self")
        status = "expired" if is_over else before
        conversation.point_at(state.model_copy(update={"status": status, "status_before_stop": None}))


class Effects(NamedTuple):
    events: tuple[ParticipationEvent, ...]
    twins: list[Address]
    discards_unsent: bool


def effects_of(before: Conversation, after: Conversation, now: datetime) -> Effects:
    """What else a commit must do, if the conversation has just opted out or in."""
    if after.stopped:
        after.held.clear()
    # A newly learnt phone number must also be told of an earlier opt-out.
    has_stopped = after.stopped_here and (not before.stopped_here or after.number != before.number)
    kind: ParticipationKind | None = (
        "stop" if has_stopped else "start" if before.stopped and not after.stopped else None
    )
    known_as = filter(None, (after.address, after.number))
    return Effects(
        tuple(ParticipationEvent(kind=kind, at=now, address=str(each)) for each in known_as) if kind else (),
        after.twins if has_stopped or (before.stopped_here and not after.stopped_here) else [],
        after.stopped and not before.stopped,
    )


async def follow_twin(stopped: bool, conversation: Conversation, now: datetime) -> Change:
    conversation.stopped_elsewhere = stopped
    return Change()


def is_opt_out_line(context: Context, address: Address, line: Any) -> bool:
    """Whether a transcript line, read in its interview's language, is an opt-out."""
    state = blank_interview(Conversation(address=address), line.at)
    state.language = line.language or ""
    return bool(line.kind == "optout" or (line.kind == "text" and command_in(context, state, line.said) == "stop"))


def read_last_lines(connection: Connection, phones: Iterable[Address]) -> LastLines:
    """The last line that the transcripts have from each of these addresses, and from their twins."""
    wanted = [str(each) for address in phones for each in (address, *address.twins)]
    return {line.address: line for line in connection.execute(_LAST_LINES, {"wanted": wanted})}


def where_stopped(context: Context, address: Address, last_lines: LastLines) -> str | None:
    """The address at which this phone opted out, by the transcripts. The store may have lost it.

    Nothing is kept after an opt-out, so one that still holds is the last thing that the phone sent.
    """
    lines = {each: line for each in (address, *address.twins) if (line := last_lines.get(str(each)))}
    latest = max(lines, key=lambda each: lines[each].at, default=None)
    stopped = (each for each in lines if each in (latest, address) and is_opt_out_line(context, each, lines[each]))
    return next(map(str, stopped), None)


def has_opted_back_in(connection: Connection, address: Address) -> bool:
    """Whether someone on the roster has sent START since. If no interview was due, no transcript shows that."""
    cases = read_cases(connection, [person.id for person in people_at(connection, str(address))])
    return any(case.objection != "opted_out" and "start" in case.participation for case in cases)
