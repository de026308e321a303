"""Lets enumerators in by their codes, and takes every message of theirs from then on."""

from bot.conversation.arrival import Arrival
from bot.conversation.model import Change
from bot.conversation.parts import EnumeratorSession
from bot.enumerators.actions import Actions
from bot.enumerators.commands import CommandReader
from bot.enumerators.interviews import EnumeratorTurn
from bot.errors import OverLimit
from bot.runtime import Runtime
from dialogues.engine.messages import Message
from study.enumerators.staff import invited_with, join, works_at
from study.roster.codes import code_in


def may_be_joining(arrival: Arrival) -> bool:
    """Whether the message may hold a join code. In an interview, only a link's form or the printed form counts."""
    text = arrival.text
    may_be_code = not arrival.conversation.is_live or text.startswith("/start ") or text.count("-") == 2
    return may_be_code and code_in(text) is not None


async def join_as_enumerator(bot: Runtime, arrival: Arrival) -> Change | None:
    """None if the message holds no enumerator's code."""
    conversation, address, code = arrival.conversation, str(arrival.conversation.address), code_in(arrival.text)
    if code is None or (enumerator := await bot.records.run(invited_with, code)) is None:
        return None
    if limit := await bot.limits.barring_limit(conversation.address, arrival.now):
        raise OverLimit(limit)
    session = EnumeratorSession(enumerator_id=enumerator.id, language=enumerator.language)
    turn, before = EnumeratorTurn(bot.stepper, conversation, session, arrival.now), conversation.enumerator
    actions = Actions(bot, arrival, turn)
    if not await bot.records.run(join, code, address, arrival.now):
        return turn.change(Message(actions.screens.say("used_code")))
    if before and before.enumerator_id == enumerator.id:
        session.traces, session.calls = before.traces, before.calls
    if before and (before.enumerator_id, address) == (enumerator.id, enumerator.address):
        turn.opt_in()
    else:
        turn.close_all()
    conversation.enumerator = session
    actions.note("welcome", id=enumerator.id)
    return turn.change(await actions.show_list())


async def serve_enumerator(bot: Runtime, arrival: Arrival) -> Change | None:
    conversation, session = arrival.conversation, arrival.conversation.enumerator
    if session is None:
        return None
    if may_be_joining(arrival) and (joined := await join_as_enumerator(bot, arrival)):
        return joined
    turn = EnumeratorTurn(bot.stepper, conversation, session, arrival.now)
    actions = Actions(bot, arrival, turn)
    if not await bot.records.run(works_at, session.enumerator_id, str(conversation.address)):
        turn.close_all()
        conversation.enumerator = None
        return turn.change(Message(actions.screens.say("revoked")))
    turn.close_expired()
    if conversation.stopped:
        turn.opt_in()
        return turn.change(await actions.show_list())
    if arrival.mistiming and conversation.is_live:
        turn.take(bot.stepper.set_aside(conversation, arrival.said, arrival.mistiming, arrival.now))
        return turn.change()
    return turn.change(
        None if arrival.mistiming == "late" else await CommandReader(bot.context, arrival, turn, actions).serve()
    )
