"""What the scheduler costs with a large roster: planning it, a beat with nothing due, and each invitation.

Run it from the project's folder: python -m benchmarks.rounds_speed --people 100000
"""

import argparse
import asyncio
import contextlib
import tempfile
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import func, select

from bot.config.context import load_context
from bot.config.settings import Settings
from bot.jobs.worker import Worker
from bot.providers.registry import Providers
from bot.store.connect import open_store
from study.database import open_database
from study.roster.codes import new_code
from study.roster.people import Respondent
from study.roster.writing import add_people
from study.tables import contacts
from testkit.twilio import FakeTwilio

STUDY = """
version = 1
name = "Speed"
countries = { KE = "Africa/Nairobi" }
sending = { per_minute = 100000 }
rounds = [{ id = "one", opens = 2027-03-01, closes = 2027-03-30, schedule = "three_recalls" }]
"""
BEATS = 20


async def cpu_seconds(work: Callable[[], Awaitable[object]], times: int = 1) -> float:
    start = time.process_time()
    for _ in range(times):
        await work()
    return (time.process_time() - start) / times


async def measure(people: int) -> None:
    now = datetime(2027, 2, 20, tzinfo=UTC)
    async with FakeTwilio() as twilio:
        settings = Settings(**twilio.settings, twilio_catch_up=False)
        with open_database(settings.records_url) as database:
            roster = [
                Respondent(f"P{n}", new_code(), f"+25471{n:07}", language="en", country="KE") for n in range(people)
            ]
            with database.begin() as connection:
                add_people(connection, roster, now)
            async with open_store(settings) as store:
                worker = Worker(settings, load_context(settings), Providers(settings), store, database, lambda: now)
                worker.providers.all[0].start(worker)
                planning = await cpu_seconds(worker.scheduler.run_due)
                beat = await cpu_seconds(worker.scheduler.run_in_turn, BEATS)
                now += timedelta(days=9, hours=6)

                async def invite() -> None:
                    await worker.scheduler.run_due()
                    await worker.sender.drain(600)

                inviting = await cpu_seconds(invite)
                await worker.stop()
            with database.connect() as connection:
                planned = connection.scalar(select(func.count(contacts.c.due_on)))
    sent = twilio.calls.count("Messages")
    print(f"CPU time with {people:,} people, on SQLite")
    print(f"planning {planned:,} visits: {planning:.1f} s")
    print(f"a beat with nothing due: {1000 * beat:.1f} ms")
    print(f"each of {sent:,} invitations, with the fake provider's share: {1000 * inviting / sent:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100_000)
    people = parser.parse_args().people
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("study.toml").write_text(STUDY)
        asyncio.run(measure(people))


if __name__ == "__main__":
    main()
