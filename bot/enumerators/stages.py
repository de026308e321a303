"""Lets enumerators in by their codes, and takes every message of theirs from then on."""

import uuid
from datetime import datetime

from bot.conversation.arrival import Arrival
from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.conversation.parts import EnumeratorSession
from bot.conversation.repository import Change
from bot.conversation.stepper import Stepper
from bot.enumerators.actions import Actions
from bot.enumerators.commands import CommandReader
from bot.enumerators.interviews import EnumeratorTurn
from bot.enumerators.screens import Screens
from bot.outbound.limits import Limits, OverLimit
from dialogues.engine.messages import Input, Message, OptOut, Text
from dialogues.engine.state import State
from dialogues.engine.turn import begin
from dialogues.reading.commands import command_in
from study.enumerators.staff import invited_with, join, works_at
from study.roster.codes import code_in


class Desk:
    def __init__(self, roll: Roll, stepper: Stepper, limits: Limits) -> None:
        self._roll = roll
        self._stepper = stepper
        self._limits = limits

    def wants(self, conversation: Conversation, said: Input, now: datetime) -> bool:
        """In someone's own interview, a code counts only as a link would send it."""
        text = said.text if isinstance(said, Text) else ""
        may_be_code = not conversation.is_live or text.startswith("/start ") or text.count("-") == 2
        return may_be_code and code_in(text) is not None

    async def admit(self, arrival: Arrival) -> Change | None:
        conversation, address = arrival.conversation, str(arrival.conversation.address)
        code = code_in(arrival.said.text) if isinstance(arrival.said, Text) else None
        if code is None or (enumerator := await self._roll.sql(invited_with, code)) is None:
            return None
        if limit := await self._limits.against_writing(conversation.address, arrival.now):
            raise OverLimit(limit)
        seat, before = EnumeratorSession(enumerator_id=enumerator.id, language=enumerator.language), conversation.desk
        tray = EnumeratorTurn(self._stepper, conversation, seat, arrival.now)
        if not await self._roll.sql(join, code, address, arrival.now):
            return tray.change(self._notice(conversation, seat, "used_code"))
        if before and before.enumerator_id == enumerator.id:
            seat.traces, seat.calls = before.traces, before.calls
        if before and (before.enumerator_id, address) == (enumerator.id, enumerator.address):
            tray.opt_in()
        else:
            tray.close_all()
        conversation.desk, actions = seat, Actions(self._roll, self._limits, arrival, seat, tray)
        actions.note("welcome", id=enumerator.id)
        return tray.change(await actions.show_list())

    async def answer(
        self, conversation: Conversation, said: Input, limit: str | None, unusable: str | None, now: datetime
    ) -> Change:
        """For an address that has a desk. `unusable` says why the message may answer no question."""
        seat = conversation.desk
        assert seat
        tray, blank = EnumeratorTurn(self._stepper, conversation, seat, now), _blank(conversation, seat, now)
        speaker = conversation.state or blank
        command = command_in(self._roll.context, speaker, said.text) if isinstance(said, Text) else None
        if (command == "stop" or isinstance(said, OptOut)) and not conversation.stopped_here:
            # A blank interview holds her opt-out, which is not the respondent's.
            tray.step(blank, OptOut() if limit or conversation.stopped else said)
            return tray.change()
        if conversation.stopped and (command != "start" or unusable == "late"):
            return Change()
        if limit:
            raise OverLimit(limit)
        arrival = Arrival(conversation, said, command, now, None)
        if self.wants(conversation, said, now) and (joined := await self.admit(arrival)):
            return joined
        if not await self._roll.sql(works_at, seat.enumerator_id, str(conversation.address)):
            tray.close_all()
            conversation.desk = None
            return tray.change(self._notice(conversation, seat, "revoked"))
        return tray.change(await self._serve(arrival, seat, tray, unusable))

    def wake(self, conversation: Conversation, now: datetime) -> Change | None:
        """Ends the interviews whose time has come, parked or not."""
        assert conversation.desk
        tray = EnumeratorTurn(self._stepper, conversation, conversation.desk, now)
        tray.close_expired()
        return tray.change() if tray.events else None

    async def _serve(
        self, arrival: Arrival, seat: EnumeratorSession, tray: EnumeratorTurn, unusable: str | None
    ) -> Message | None:
        conversation, actions = arrival.conversation, Actions(self._roll, self._limits, arrival, seat, tray)
        tray.close_expired()
        if conversation.stopped:
            tray.opt_in()
            return await actions.show_list()
        if unusable and conversation.is_live:
            tray.take(self._stepper.set_aside(conversation, arrival.said, unusable, arrival.now))
            return None
        if unusable == "late":
            return None
        return await CommandReader(self._roll.context, arrival, seat, tray, actions).serve()

    def _notice(self, conversation: Conversation, seat: EnumeratorSession, key: str) -> Message:
        return Message(Screens(self._roll.context, seat.language, conversation.address.channel).say(key))


def _blank(conversation: Conversation, seat: EnumeratorSession, now: datetime) -> State:
    channel = conversation.address.channel
    return begin(uuid.uuid4().hex, channel=channel, country=None, timezone="UTC", now=now, language=seat.language)
