"""Reception in a study with a roster: finds out who is writing."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.conversation import notices as texts
from bot.conversation.arrival import Arrival, Entry
from bot.conversation.cases import Roll
from bot.conversation.model import Conversation
from bot.conversation.parts import AdmissionState
from bot.conversation.replies import Replies
from bot.conversation.repository import Change
from bot.inbound.members import Members
from bot.outbound.limits import Limits, OverLimit
from bot.store.roster_check import RosterCheck
from dialogues.engine.context import Context
from dialogues.engine.messages import Input, Message, Tap, Text
from dialogues.engine.turn import LATE_CORRECTIONS
from dialogues.reading.commands import command_in
from dialogues.wording.voice import Voice
from study.roster.codes import code_in
from study.roster.lookup import link, people_at
from study.roster.people import Respondent
from study.rounds.timing import SHORT_BREAK

# In a day, from one address.
MOST_WRONG_CODES = 5
# It answers no question, and keeps her code out of the transcript.
_NO_ANSWER = Text("/start")


class Door:
    def __init__(self, roll: Roll, check: RosterCheck, limits: Limits) -> None:
        self._roll = roll
        self._check = check
        self._members = Members(roll)
        self._notices = Notices(roll.context, limits)

    def wants(self, conversation: Conversation, said: Input, now: datetime) -> bool:
        state, doorstep, text = conversation.state, conversation.doorstep, _text(said)
        if state is None or (doorstep and doorstep.asked_who):
            return True
        is_shared = doorstep is not None and doorstep.is_shared
        if state.is_live:
            # After a break, a shared phone may be in other hands.
            return (is_shared and now > state.updated_at + SHORT_BREAK) or bool(
                text.startswith("/start ") and code_in(text)
            )
        if state.status == "stopped":
            # Nobody was let in to the blank interview that holds an opt-out.
            return state.enrolment is None or is_shared or code_in(text) is not None
        if (doorstep and doorstep.awaits_reply) or code_in(text):
            return True
        if not (is_shared or (state.enrolment and state.enrolment.round)):
            return False
        return now > state.updated_at + LATE_CORRECTIONS or command_in(self._roll.context, state, text) == "greeting"

    async def admit(self, arrival: Arrival) -> Entry | Change | None:
        if not await self._check.has_roster():
            return None
        await self._roll.reread_study()
        doorstep, code = doorstep_of(arrival), code_in(_text(arrival.said))
        joined = await self._join(arrival, code) if code else None
        people = await self._roll.sql(people_at, str(arrival.conversation.address))
        doorstep.is_shared = len(people) > 1
        if joined:
            doorstep.turned_away, doorstep.notices, doorstep.unplaced = False, 0, None
            return await self._receive(replace(arrival, said=_NO_ANSWER, command="start"), joined, "reception.joined")
        if doorstep.is_shared:
            return await self._find_out_who(arrival, people)
        if people:
            return await self._receive(arrival, people[0])
        doorstep.asked_who = []
        if code:
            return await self._notices.tell(arrival, [], "reception.wrong_code")
        was_told, doorstep.turned_away = doorstep.turned_away, True
        return Change() if was_told else await self._notices.tell(arrival, [], "reception.stranger")

    async def _join(self, arrival: Arrival, code: str) -> Respondent | None:
        doorstep = doorstep_of(arrival)
        if doorstep.wrong_codes >= MOST_WRONG_CODES:
            return None
        person = await self._roll.sql(link, code, str(arrival.conversation.address), arrival.now)
        doorstep.wrong_codes += person is None
        return person

    async def _receive(self, arrival: Arrival, person: Respondent, *first: str) -> Entry | Change:
        doorstep, state = doorstep_of(arrival), arrival.under_way
        doorstep.asked_who = []
        if state and state.token:
            if state.enrolment and state.enrolment.respondent_id != person.id:
                return await self._notices.tell(arrival, [person], *first, "reception.in_use")
        elif isinstance(outcome := await self._members.begin(arrival, person), str):
            return await self._notices.tell(arrival, [person], *first, outcome)
        elif (state := outcome) is None:
            return Change()
        doorstep.clear()
        return Entry(state, arrival.said)

    async def _find_out_who(self, arrival: Arrival, people: list[Respondent]) -> Entry | Change:
        """Whoever was invited, anyone may have picked up the phone. What she sent waits until we know."""
        doorstep, ids, said = doorstep_of(arrival), [person.id for person in people], arrival.said
        # One that we had to fetch may have been sent before she was asked.
        sent_at, asked_at = arrival.conversation.heard_at or arrival.now, doorstep.asked_at or arrival.now
        if (
            doorstep.asked_who == ids
            and sent_at >= asked_at.replace(microsecond=0)
            and (number := texts.chosen(said, people))
        ):
            arrival = replace(arrival, said=doorstep.unplaced or _NO_ANSWER, command=doorstep.asked_after)
            doorstep.asked_who, doorstep.unplaced = [], None
            if number > len(people):
                return await self._notices.tell(arrival, people, "reception.stranger")
            return await self._receive(arrival, people[number - 1])
        is_wanted = arrival.under_way or arrival.command == "start" or len(people) > texts.MOST_LISTED
        if not (is_wanted or any([await self._members.is_due(arrival, person) for person in people])):
            doorstep.asked_who = []
            return await self._notices.tell(arrival, people, "reception.nothing_due")
        if not doorstep.asked_who:
            doorstep.asked_after, doorstep.unplaced = arrival.command, said if isinstance(said, Text | Tap) else None
        doorstep.asked_who, doorstep.asked_at = ids, arrival.now
        return await self._notices.ask_who(arrival, people)


def _text(said: Input) -> str:
    return said.text if isinstance(said, Text) else ""


# In a day. After these we are silent, so that two bots cannot keep each other talking.
MOST_NOTICES, MOST_QUESTIONS = 3, 10


class Notices:
    def __init__(self, context: Context, limits: Limits) -> None:
        self._context = context
        self._limits = limits

    async def tell(self, arrival: Arrival, people: Sequence[Respondent], *keys: str) -> Change:
        """Her thanks need no answer."""
        doorstep, voices, said = doorstep_of(arrival), self._voices(arrival, people), arrival.said
        if people and isinstance(said, Text) and any(voice.words("thanks").is_all_of(said.text) for voice in voices):
            return Change()
        doorstep.notices += 1
        return await self._reply(arrival, texts.notice(voices, *keys)) if doorstep.notices <= MOST_NOTICES else Change()

    async def ask_who(self, arrival: Arrival, people: Sequence[Respondent]) -> Change:
        doorstep, question = doorstep_of(arrival), texts.who_is_writing(self._voices(arrival, people), people)
        doorstep.questions += 1
        return await self._reply(arrival, question) if doorstep.questions <= MOST_QUESTIONS else Change()

    async def _reply(self, arrival: Arrival, message: Message) -> Change:
        conversation, now = arrival.conversation, arrival.now
        if not arrival.under_way and (limit := await self._limits.against_writing(conversation.address, now)):
            raise OverLimit(limit)
        replies = Replies(turn=uuid.uuid4().hex, interview_id="", at=now, messages=(message,))
        return Change(outgoing=replies.outgoing(conversation.address, conversation.base_url, now))

    def _voices(self, arrival: Arrival, people: Sequence[Respondent]) -> list[Voice]:
        state = arrival.conversation.state
        spoken = {state.enrolment.respondent_id: state.language} if state and state.enrolment else {}
        languages = [spoken.get(person.id, person.language) for person in people] or [None]
        return texts.voices(self._context, arrival.conversation.address.channel, languages)


def doorstep_of(arrival: Arrival) -> AdmissionState:
    doorstep = arrival.conversation.doorstep = arrival.conversation.doorstep or AdmissionState()
    doorstep.turn_to(arrival.now)
    return doorstep
