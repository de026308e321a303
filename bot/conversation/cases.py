"""The study and its people, as the scheduler, the sender and reception all see them."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Engine

from bot.config.places import Place, country_at, locate, main_zone
from bot.config.study_file import LARGEST_FILE_BYTES, read_study, study_path
from bot.conversation.model import Conversation
from bot.errors import UserError
from bot.providers.messages import Address
from bot.store.base import Store
from dialogues.engine.context import Context
from study.database import LOCK_SECONDS, DatabaseUnavailable, limit_lock_waits, reaching_database
from study.protocol import Study
from study.roster.lookup import addresses_of
from study.roster.people import Respondent
from study.rounds.case import PARTICIPATION_BY_CONSENT, Case, InterviewOutline, Visit
from study.rounds.plan import Plan

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")

CONNECTIONS = 4
# How long a query that a message can do without is waited for, and for how long after a failure none is tried.
PATIENCE_SECONDS, REST_SECONDS = 2, 5
# A server that answers no call for this long is away. The driver would wait a minute, or for ever if it is frozen.
SILENCE_SECONDS = 8


@dataclass(frozen=True)
class LiveCase:
    """Her case with what SQL has not heard yet, her addresses, and the conversations at them."""

    case: Case
    addresses: list[str]
    conversations: dict[str, Conversation]


class Roll:
    def __init__(self, context: Context, store: Store, database: Engine, place: Place) -> None:
        self.context = context
        self.study: Study | None = None
        self._store = store
        self._database = database
        self._place = place
        self._seen = b""
        # Its own, so that a database that hangs holds up no other work.
        self._threads = ThreadPoolExecutor(CONNECTIONS)
        self._answered_at = self._timed_out_at = self._resting_until = float("-inf")
        self._read_study()

    async def reread_study(self) -> None:
        await asyncio.to_thread(self._read_study)

    def _read_study(self) -> None:
        """While the file is faulty or gone, the last good one holds."""
        content = b""
        try:
            if path := study_path():
                with path.open("rb") as file:
                    content = file.read(LARGEST_FILE_BYTES)
                if content != self._seen:
                    self.study = read_study(path)
        except (UserError, OSError) as error:
            if content != self._seen:
                log.error("The study file is not used as it is now: %s", error)
        self._seen = content

    async def sql(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """When one call times out, all that wait for a thread fail with it, rather than each in its turn."""
        asked_at = time.monotonic()

        def in_transaction() -> T:
            if asked_at < self._timed_out_at:
                raise DatabaseUnavailable("The database does not answer in time.")
            began_at = time.monotonic()
            try:
                with reaching_database(), self._database.begin() as connection:
                    limit_lock_waits(connection)
                    self._answered_at = time.monotonic()
                    return work(connection, *args, **kwargs)
            except DatabaseUnavailable:
                if time.monotonic() - began_at >= LOCK_SECONDS:
                    self._timed_out_at = time.monotonic()
                raise

        call = asyncio.get_running_loop().run_in_executor(self._threads, in_transaction)
        try:
            while not (await asyncio.wait([call], timeout=SILENCE_SECONDS))[0]:
                if time.monotonic() - self._answered_at >= SILENCE_SECONDS:
                    raise DatabaseUnavailable("The database is silent.")
            return call.result()
        finally:
            call.cancel()

    async def sql_unless_away(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """For what an interview or an opt-out must not wait for."""
        if time.monotonic() >= self._resting_until:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    return await self.sql(work, *args, **kwargs)
            except (DatabaseUnavailable, TimeoutError):
                self._resting_until = time.monotonic() + REST_SECONDS
        return None

    async def close(self) -> None:
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)

    def place_of(self, person: Respondent) -> Place:
        return place_of(person, self.study, self._place)

    @property
    def place(self) -> Place:
        """For people whose address does not tell."""
        return study_place(self.study, self._place)

    def place_at(self, address: Address) -> Place:
        """Of someone who is on no roster."""
        return place_of(Respondent("", "", phone=address.id, country=country_at(address)), self.study, self._place)

    def plan(self, case: Case, now: datetime) -> Plan:
        assert self.study
        return Plan(self.study, case, self.place_of(case.person).timezone, self.context.options.expires_after, now)

    async def find(self, case: Case, here: Conversation | None = None) -> LiveCase:
        """`here` stands in for the stored conversation at its address."""
        addresses = await self.sql(addresses_of, case.person)
        stored = zip(addresses, await asyncio.gather(*map(self._store.load, addresses)), strict=True)
        conversations = {address: Conversation.decode(each.conversation) for address, each in stored if each}
        if here:
            conversations[str(here.address)] = here
        return LiveCase(_with_news(case, conversations.values()), addresses, conversations)


def study_place(study: Study | None, default: Place) -> Place:
    """`default` is what the settings say. Of several countries, any one's zone is likelier than UTC."""
    zones = study.countries if study else {}
    if len(zones) == 1:
        return Place(*next(iter(zones.items())))
    unset = next(iter(zones.values()), "UTC") if default == Place(None, "UTC") else default.timezone
    return Place(default.country, zones.get(default.country or "", unset))


def place_of(person: Respondent, study: Study | None, default: Place) -> Place:
    """The roster outranks the study file, and that her number."""
    zones, default = study.countries if study else {}, study_place(study, default)
    if person.country and (zone := person.timezone or zones.get(person.country)):
        return Place(person.country, zone)
    found = locate(person.phone or "", default)
    country = person.country or found.country
    guess = found.timezone if country == found.country else main_zone(country) or found.timezone
    return Place(country, person.timezone or zones.get(country or "") or guess)


def _with_news(case: Case, conversations: Iterable[Conversation]) -> Case:
    for conversation in conversations:
        if conversation.state and conversation.stopped_here:
            case = case.wishing("stop", conversation.state.updated_at)
        for invitation in conversation.doorstep.invitations if conversation.doorstep else ():
            case = case.changing(invitation.contact_id, partial(Visit.attempting, attempt=invitation.attempt))
        for state in conversation.interviews.values():
            if state.enrolment and state.enrolment.respondent_id == case.person.id:
                sitting = InterviewOutline.of(state, str(conversation.address))
                case = case.changing(state.enrolment.contact_id, partial(Visit.including, sitting=sitting))
                if state.consent and state.consent_at:
                    case = case.wishing(PARTICIPATION_BY_CONSENT[state.consent], state.consent_at)
    return case
