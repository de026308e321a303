"""Goes through the people whose time has come: updates their contacts, and sends what is due."""

import asyncio
import hashlib
import logging
import secrets
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from pydantic import BaseModel
from sqlalchemy import Connection

from bot.conversation.model import Change, Conversation
from bot.invitations.inviting import LATER, Inviter, Wait
from bot.runtime import Runtime
from bot.store.base import StoreUnavailable
from bot.store.leases import SCHEDULER_LEASE, leased, renewing
from study.database import DatabaseUnavailable
from study.notes import PAUSED, read_notes
from study.roster.lookup import usable_addresses
from study.roster.people import roster_mark
from study.rounds.case import Case, Contact, Visit
from study.rounds.plan import Plan
from study.rounds.reading import read_cases
from study.rounds.writing import people_after, people_due, write_contacts

log = logging.getLogger(__name__)

BATCH = 200
# The store's note of the study and roster for which everyone was last planned.
PLANNED_NOTE = "rounds-planned"


class Scheduler:
    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._replanning = _Replanning(bot)
        self._working = asyncio.Lock()
        self._owner = secrets.token_hex(8)

    async def run_in_turn(self) -> None:
        """Does the due work if this worker gets the lease. Two workers at once would still invite nobody twice."""
        await self._bot.config.reread_study()
        if self._bot.config.study:
            async with leased(self._bot.store, SCHEDULER_LEASE, self._owner) as lease:
                if lease:
                    await renewing(self._work(), lease)

    async def run_due(self) -> bool:
        """Does all that is due by the clock, without the lease. True if there was anything."""
        await self._bot.config.reread_study()
        return self._bot.config.study is not None and await self._work()

    async def _work(self) -> bool:
        async with self._working:
            batches = 0
            while await self._batch():
                batches += 1
            return batches > 0

    async def _batch(self) -> bool:
        notes = await self._bot.records.run(read_notes)
        replanned = await self._replanning.people(notes.get(PAUSED), BATCH)
        ids = list(dict.fromkeys([*await self._bot.records.run(people_due, self._bot.clock(), BATCH), *replanned]))
        if not ids:
            return False
        plans = await self._bot.records.run(self._plans, ids)
        rows = [row for plan in plans for row in await self._advance_safely(plan, notes)]
        await self._bot.records.run(
            write_contacts, [visit.contact for plan in plans for visit in plan.case.visits], rows
        )
        self._replanning.done(replanned)
        return True

    def _plans(self, connection: Connection, ids: list[str]) -> list[Plan]:
        return [self._bot.config.plan(case, self._bot.clock()) for case in read_cases(connection, ids)]

    async def _advance_safely(self, plan: Plan, notes: Mapping[str, str]) -> list[Contact]:
        # Planning is all computation, so it yields to the webhooks between people.
        await asyncio.sleep(0)
        try:
            return await self._advance(plan, notes)
        except (StoreUnavailable, DatabaseUnavailable):
            raise
        except Exception:
            log.exception("One person's contacts could not be planned, and wait for an hour")
            return [replace(visit.contact, next_at=plan.now + LATER) for visit in plan.case.visits]

    async def _advance(self, plan: Plan, notes: Mapping[str, str]) -> list[Contact]:
        await _end_abandoned(self._bot, plan.case)
        if PAUSED in notes:
            return plan.contacts_while_paused()
        if plan.due is None or plan.has_new_contacts:
            return plan.contacts()
        if wait := await self._wait_for_room(plan):
            return plan.contacts_waiting(wait)
        live = await self._bot.cases.find(plan.case)
        plan = self._bot.config.plan(live.case, self._bot.clock())
        if (round_plan := plan.due) is None:
            return plan.contacts()
        assert round_plan.step
        sent = await Inviter(self._bot, live, round_plan, round_plan.step.visit, notes).send_due()
        if isinstance(sent, Wait):
            return plan.contacts_waiting(sent.until, is_unreachable=sent.is_unreachable)
        await count_this_minute(self._bot, "sent", 1, plan.now)
        case = plan.case.changing(sent.contact_id, partial(Visit.attempting, attempt=sent.attempt))
        return replace(plan, case=case).contacts()

    async def _wait_for_room(self, plan: Plan) -> datetime | None:
        """When to try again, if this minute's limit is reached. Those who wait are spread over the next minutes."""
        most = plan.study.sending.per_minute
        if await count_this_minute(self._bot, "sent", 0, plan.now) < most:
            return None
        minutes = 1 + (await count_this_minute(self._bot, "waiting", 1, plan.now) - 1) // most
        return plan.now.replace(second=0, microsecond=0) + timedelta(minutes=minutes)


async def count_this_minute(bot: Runtime, name: str, amount: int, now: datetime) -> int:
    return await bot.store.count(f"rounds:{name}:{int(now.timestamp() // 60)}", amount, 120)


async def _end_abandoned(bot: Runtime, case: Case) -> None:
    """Ends an interview that the person has begun anew elsewhere, or that is open at a number no longer theirs."""
    unfinished = [(visit, interview) for visit in case.visits for interview in visit.interviews if interview.is_open]
    addresses = await bot.records.run(usable_addresses, case.person) if unfinished else []
    for visit, interview in unfinished:
        is_replaced = visit.finished or interview is not visit.interviews[-1]
        if interview.address and (is_replaced or interview.address not in addresses):
            await bot.conversations.change(interview.address, partial(_expire, bot, interview.id))


async def _expire(bot: Runtime, id: str, conversation: Conversation, now: datetime) -> Change | None:
    state = conversation.state
    if state is None or state.id != id or not state.is_live or state.mode != "self":
        return None
    return bot.stepper.expire(conversation, state, now)


class PlannedFor(BaseModel):
    """A hash of the study's rules, with the roster's size and the time of its last change."""

    version: int = 1
    study: str = ""
    size: int = 0
    changed_at: datetime | None = None


class _Replanning:
    """After a change to the study or its roster, goes once through the people whom it concerns.

    A pass that is cut off begins again, as the note is written only at its end.
    """

    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._goal: PlannedFor | None = None
        self._since: datetime | None = None
        self._after = ""

    async def people(self, paused: str | None, most: int) -> list[str]:
        """The next ids to replan, to be passed to `done` afterwards. Empty once all are planned."""
        assert self._bot.config.study
        keys = {"rounds", "sending", "countries", "by_country", "min_age", "max_age"}
        rules = self._bot.config.study.model_dump_json(include=keys)
        study = hashlib.sha256(f"{rules}{paused}".encode()).hexdigest()
        if self._goal is None or self._goal.study != study:
            size, changed_at = await self._bot.records.run(roster_mark)
            goal = PlannedFor(study=study, size=size, changed_at=changed_at)
            last = PlannedFor.model_validate_json(await self._bot.store.note(PLANNED_NOTE) or "{}")
            if goal == last:
                self._goal = None
                return []
            if last.study != study:
                # Should the study be changed back halfway, the old note must not pass for current.
                await self._bot.store.put_note(PLANNED_NOTE, PlannedFor().model_dump_json())
            self._goal, self._since, self._after = goal, last.changed_at if last.study == study else None, ""
        ids = await self._bot.records.run(people_after, self._after, self._since, most)
        if not ids:
            await self._bot.store.put_note(PLANNED_NOTE, self._goal.model_dump_json())
            self._goal = None
        return ids

    def done(self, ids: list[str]) -> None:
        self._after = ids[-1] if ids else self._after
