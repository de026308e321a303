"""Interviews through a real server, while workers, stores and providers fail, compared with an undisturbed run."""

import asyncio
import random
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import psutil
from sqlalchemy import func, select

from dialogues.record import Record
from study.tables import addresses, interviews, transcripts, undelivered
from testkit.serving.people import Person, crowd, play_flat_out, round_robin, whole_turn
from testkit.serving.providers import BadDay
from testkit.serving.scripts import Script, mixed_scripts
from testkit.serving.stack import Stack, running

MOST_SCRIPTS = 150
SECONDS_BETWEEN_KILLS = (2, 6)
OUTAGE_SECONDS = 3
IDS_AND_TIMES = {"id", "recalled_day", "started_at", "updated_at", "finished_at", "consent_at"}


@dataclass
class Outcome:
    counts: Counter[str]
    problems: list[str] = field(default_factory=list)


async def fault_run(people: int, store: str, seed: int, most_seconds: float) -> Outcome:
    scripts = mixed_scripts(min(people, MOST_SCRIPTS), seed)
    expected = await _undisturbed(scripts, store, most_seconds)
    day = BadDay(seed)
    async with running(store, 2 if store == "redis" else 1, fakes=day.fakes) as stack:
        everyone, started = crowd(people, scripts, *day.fakes), time.monotonic()
        outcome = Outcome(day.counts, await _interview_all(stack, everyone, day, most_seconds))
        outcome.counts["seconds"] = round(time.monotonic() - started)
        _check(stack, everyone, expected, outcome)
    return outcome


async def _undisturbed(scripts: Sequence[Script], store: str, most_seconds: float) -> dict[str, Any]:
    """Through Telegram and Twilio alone, so the comparison also shows that the provider changes no record."""
    async with asyncio.timeout(most_seconds), running(store, 1) as stack:
        everyone = crowd(len(scripts), scripts, stack.telegram, stack.twilio)
        await play_flat_out(round_robin(everyone), whole_turn)
        await stack.drained()
        stored = _stored(stack)
        return {person.script.id: stored[person.address] for person in everyone}


async def _interview_all(stack: Stack, everyone: list[Person], day: BadDay, most_seconds: float) -> list[str]:
    async def interview(person: Person, delay: float) -> None:
        await asyncio.sleep(delay)
        while person.lines_left:
            await person.take_turn(partial(day.deliver, stack.store))

    # Ten begin each second.
    talks = [asyncio.create_task(interview(person, number / 10)) for number, person in enumerate(everyone)]
    done = asyncio.Event()
    havoc = asyncio.gather(_kill_workers(stack, day, done), _restart_stores(stack, everyone, day.counts, done))
    await asyncio.wait(
        [havoc, asyncio.gather(*talks, return_exceptions=True)], timeout=most_seconds, return_when="FIRST_COMPLETED"
    )
    problems = [repr(talk.exception()) for talk in talks if talk.done() and talk.exception()]
    for talk in talks:
        talk.cancel()
    done.set()
    await havoc
    async with asyncio.timeout(most_seconds):
        await day.finish()
        await stack.drained()
    return problems


async def _kill_workers(stack: Stack, day: BadDay, done: asyncio.Event) -> None:
    server, chance = stack.server, random.Random(day.chance.random())
    while not done.is_set():
        await asyncio.sleep(chance.uniform(*SECONDS_BETWEEN_KILLS))
        for worker in chance.sample(server.workers(), k=min(1, len(server.workers()))):
            with suppress(psutil.NoSuchProcess):
                worker.kill()
                day.counts["workers killed"] += 1
            if worker is server.process:
                worker.wait()
                server.launch()
                await server.ready()


async def _restart_stores(stack: Stack, everyone: list[Person], counts: Counter[str], done: asyncio.Event) -> None:
    """Each is cut off without warning: Redis after a third of all turns, and PostgreSQL after two thirds."""
    if not (stack.redis and stack.postgres):
        return
    total = sum(len(person.script.lines) for person in everyone)
    outages = [
        ("Redis", stack.redis.kill, stack.redis.start),
        ("PostgreSQL", stack.postgres.stop, stack.postgres.start),
    ]
    for thirds, (name, stop, start) in enumerate(outages, start=1):
        while sum(person.turns for person in everyone) < total * thirds / 3 and not done.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await asyncio.to_thread(stop)
        await asyncio.sleep(OUTAGE_SECONDS)
        await asyncio.to_thread(start)
        counts[f"{name} restarts"] += 1


def _stored(stack: Stack) -> dict[str, list[dict[str, Any]]]:
    """For each address, the record of every interview in SQL, with the length of its transcript."""
    lines = select(func.count()).where(transcripts.c.interview_id == interviews.c.id).scalar_subquery()
    query = select(addresses.c.address, interviews.c.record, lines).where(addresses.c.interview_id == interviews.c.id)
    stored = defaultdict(list)
    with stack.database.connect() as connection:
        for address, record, length in connection.execute(query):
            stored[address].append(
                Record.model_validate_json(record).model_dump(exclude=IDS_AND_TIMES) | {"lines": length}
            )
    return stored


def _difference(records: list[dict[str, Any]], expected: dict[str, Any]) -> str:
    fields = [name for record in records for name in record if record[name] != expected[name]]
    return f"has {len(records)} records, which differ in {fields}"


def _check(stack: Stack, everyone: list[Person], expected: dict[str, Any], outcome: Outcome) -> None:
    stored = _stored(stack)
    for person in everyone:
        if person.lines_left:
            outcome.problems.append(f"{person.script.id} was left waiting at turn {person.turns + 1}")
            continue
        person.read_leftovers()
        records = stored[person.address]
        if records == expected[person.script.id] and [record["status"] for record in records] == ["finished"]:
            outcome.counts["interviews finished, stored once and unchanged"] += 1
            outcome.counts[f"interviews through {person.phone.provider.name}"] += 1
        else:
            outcome.problems.append(f"{person.script.id} {_difference(records, expected[person.script.id][0])}")
    outcome.counts["replies"] = sum(len(person.received) for person in everyone)
    outcome.counts["replies repeated"] = sum(person.repeats for person in everyone)
    with stack.database.connect() as connection:
        outcome.problems += [f"Undelivered: {reason}" for reason in connection.scalars(select(undelivered.c.reason))]
    outcome.problems += [f"Refused: {rule}" for fake in stack.fakes for rule in fake.broken_rules]
    outcome.problems += [
        line for line in stack.server.log.read_text().splitlines() if '"errors"' in line or "Traceback" in line
    ]
