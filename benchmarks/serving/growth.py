"""What open conversations cost: time a turn with few and with many, Redis memory for each, and a worker's memory.

Run: python -m benchmarks.serving.growth. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import time
from dataclasses import replace
from itertools import cycle, islice

import uvloop
from sqlalchemy import Text, cast, column, func, insert, literal, select, true

from benchmarks.serving.throughput import Meter, alternate
from bot.conversation.model import Conversation
from bot.store.base import Commit
from study.tables import addresses, interviews, transcripts
from testkit.serving.people import crowd, play_flat_out, round_robin, whole_turn
from testkit.serving.scripts import Script, mixed_scripts
from testkit.serving.stack import Stack, running

ORIGINALS, AT_ONCE, LONGEST_RUN = 100, 500, 3600


async def fill(stack: Stack, count: int, scripts: list[Script]) -> float:
    """Plays some interviews to their last question, where they are largest, and copies them. Returns bytes a copy."""
    originals = crowd(ORIGINALS, scripts, stack.telegram, stack.twilio)
    await play_flat_out(round_robin(originals, leave=1), whole_turn)
    await stack.drained()
    commits = []
    for person in originals:
        stored = (await stack.store.load(person.address)).conversation
        conversation = Conversation.decode(stored)
        commits.append(Commit(person.address, "", stored, conversation.keep_seconds, conversation.wake_at))
    before = _redis_bytes(stack)
    copies = (replace(c, address=f"{c.address}-{n}") for n, c in enumerate(islice(cycle(commits), count - ORIGINALS)))
    while batch := list(islice(copies, AT_ONCE)):
        await asyncio.gather(*(stack.store.commit(commit, time.time()) for commit in batch))
    size = (_redis_bytes(stack) - before) / (count - ORIGINALS)
    await asyncio.to_thread(_copy_rows, stack, count // ORIGINALS - 1)
    return size


def _copy_rows(stack: Stack, times: int) -> None:
    numbers = func.generate_series(1, times).table_valued(column("n")).render_derived()
    with stack.database.begin() as connection:
        for table in (interviews, addresses, transcripts):
            suffix = literal("-") + cast(numbers.c.n, Text)
            values = [func.md5(c + suffix) if c.name in ("id", "interview_id", "address") else c for c in table.c]
            rows = select(*values).select_from(table.join(numbers, true()))
            connection.execute(insert(table).from_select(table.c.keys(), rows))
    with stack.database.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        # Or PostgreSQL would do both during the measurement.
        connection.exec_driver_sql("VACUUM ANALYZE")
        connection.exec_driver_sql("CHECKPOINT")


def _redis_bytes(stack: Stack) -> int:
    return stack.redis.call("INFO")["used_memory"]


async def main(few: int, many: int, people: int, rounds: int) -> bool:
    scripts = mixed_scripts(90)
    gc.freeze()
    async with asyncio.timeout(LONGEST_RUN), running("redis", 1) as small, running("redis", 1) as large:
        await fill(small, few - people, scripts)
        size = await fill(large, many, scripts)
        meters = Meter(small, whole_turn), Meter(large, whole_turn)
        await alternate(meters, people, rounds, scripts)
        megabytes = large.server.process.memory_info().rss / 1e6
        with large.database.connect() as connection:
            disk = connection.scalar(select(func.pg_database_size(func.current_database()))) / (many + people * rounds)
    for count, meter in zip((few, many), meters, strict=True):
        print(f"{count} open: {meter.rate:.0f} turns/s, {meter.milliseconds:.2f} ms of processor time a turn")
    ratios = meters[0].rate / meters[1].rate, meters[1].milliseconds / meters[0].milliseconds
    print(f"A turn costs {ratios[0]:.2f} times as much by the clock, and {ratios[1]:.2f} by processor time")
    print(
        f"Redis: {size:.0f} bytes an open conversation. PostgreSQL: {disk:.0f} an interview. Worker: {megabytes:.0f} MB"
    )
    return max(ratios) <= 1.2 and size < 10_000 and megabytes < 300


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--few", type=int, default=1000)
    parser.add_argument("--many", type=int, default=100_000)
    parser.add_argument("--people", type=int, default=200, help="whole interviews in a round, all open together")
    parser.add_argument("--rounds", type=int, default=3)
    raise SystemExit(not uvloop.run(main(**vars(parser.parse_args()))))
