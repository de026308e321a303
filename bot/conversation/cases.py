"""A roster member's case as it stands now: what SQL has, and what the conversations know that SQL does not yet."""

import asyncio
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from bot.config.configuration import Configuration
from bot.conversation.arrival import Arrival
from bot.conversation.model import Conversation
from bot.conversation.repository import Conversations
from bot.store.records import Records
from dialogues.engine.enrolment import Enrolment
from dialogues.engine.incentive import Promise
from dialogues.engine.state import State
from dialogues.engine.turn import begin
from dialogues.own_questions.definition import roster_columns_in
from dialogues.record import consent_of
from study.payments.budget import promise
from study.payments.states import payment_id
from study.roster.lookup import usable_addresses
from study.roster.people import cells_of
from study.rounds.case import Case, InterviewOutline, Visit, participation_in
from study.rounds.reading import last_record


@dataclass(frozen=True)
class LiveCase:
    """A case, the person's addresses, and the conversations at those addresses."""

    case: Case
    addresses: list[str]
    conversations: dict[str, Conversation]


class Cases:
    def __init__(self, config: Configuration, records: Records, conversations: Conversations) -> None:
        self._config = config
        self._records = records
        self._conversations = conversations

    async def find(self, case: Case, here: Conversation | None = None) -> LiveCase:
        """Brings the case up to date. `here` stands in for the stored conversation at its address."""
        addresses = await self._records.run(usable_addresses, case.person)
        loaded = zip(addresses, await asyncio.gather(*map(self._conversations.load, addresses)), strict=True)
        conversations = {address: each for address, each in loaded if each}
        if here:
            conversations[str(here.address)] = here
        return LiveCase(_with_unsaved(case, conversations.values()), addresses, conversations)

    async def new_interview(self, arrival: Arrival, case: Case, enrolment: Enrolment, instrument: str) -> State:
        """Begins an interview for the case's person, with nothing carried over from others at the same address."""
        conversation, place = arrival.conversation, self._config.place_of(case.person)
        record, previous = await self._records.run(last_record, case.person.id), conversation.state
        is_same_person = previous and previous.enrolment and previous.enrolment.respondent_id == case.person.id
        promised = await self._promise(conversation, case, enrolment, place.country, arrival.now)
        cells, named = cells_of(case.person, place.country), roster_columns_in(self._config.context.options.questions)
        return begin(
            uuid.uuid4().hex,
            channel=conversation.address.channel,
            country=place.country,
            timezone=place.timezone,
            now=arrival.now,
            language=case.language or (record.language if record and record.consent else None),
            previous=previous if is_same_person else None,
            instrument=instrument,
            enrolment=enrolment.model_copy(update={"promise": promised}),
            consent=consent_of(record) if record else None,
            roster={key: cell for key, cell in cells.items() if key in named},
        )

    async def _promise(
        self, here: Conversation, case: Case, enrolment: Enrolment, country: str | None, now: datetime
    ) -> Promise | None:
        """Holds this visit's airtime for as long as the interview may last. Doing so again holds no more."""
        if not (country and (incentive := self._config.incentive_in(country))):
            return None
        id = payment_id(case.person.id, enrolment.contact_id)
        # SQL learns of a finished interview a moment late.
        for conversation in (await self.find(case, here)).conversations.values():
            if any(state.is_finished and _payment_of(state) == id for state in conversation.interviews.values()):
                return None
        until = now + self._config.context.options.expires_after
        return await self._records.run(promise, id, case.person.id, country, incentive, until)


def _payment_of(state: State) -> str | None:
    return (
        payment_id(state.enrolment.respondent_id, state.enrolment.contact_id)
        if state.enrolment and state.promise
        else None
    )


def _with_unsaved(case: Case, conversations: Iterable[Conversation]) -> Case:
    for conversation in conversations:
        if conversation.state and conversation.stopped_here:
            case = case.with_participation("stop", conversation.state.updated_at)
        for invitation in conversation.invitations:
            case = case.changing(invitation.contact_id, partial(Visit.attempting, attempt=invitation.attempt))
        for state in conversation.interviews.values():
            if state.enrolment and state.enrolment.respondent_id == case.person.id:
                interview = InterviewOutline.of(state, str(conversation.address))
                case = case.changing(state.enrolment.contact_id, partial(Visit.including, interview=interview))
                for kind, at in participation_in(state):
                    case = case.with_participation(kind, at)
    return case
