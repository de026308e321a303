"""Whole turns a second against the bare handler, and how fast webhooks are acknowledged at half of that.

Run: python -m benchmarks.serving.throughput. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from statistics import quantiles

import uvloop

from testkit.serving.people import Person, Webhook, crowd, deliver_once, play_flat_out, round_robin, whole_turn
from testkit.serving.scripts import CHANNELS, Script, mixed_scripts, scripts_for
from testkit.serving.stack import Stack, running

RECEIPTS = {"sms": ("sent", "delivered"), "whatsapp": ("sent", "delivered", "read"), "telegram": ()}
SCRIPTS, STRETCH, LONGEST_RUN = 30, 400, 1800
LEAST_SHARE = 0.2


@dataclass
class Meter:
    """Adds up stretches of work."""

    stack: Stack
    take_turn: Callable[[Person], Awaitable[None]]
    turns: int = 0
    seconds: float = 0
    processor_seconds: float = 0

    async def play(self, turns: Sequence[Person], *, is_last: bool = True) -> None:
        """The last stretch of a round ends only when all is sent and saved in SQL."""
        started, used = time.perf_counter(), self.stack.processor_seconds()
        await play_flat_out(turns, self.take_turn)
        if is_last:
            await self.stack.drained()
        self.turns += len(turns)
        self.seconds += time.perf_counter() - started
        self.processor_seconds += self.stack.processor_seconds() - used

    @property
    def rate(self) -> float:
        return self.turns / self.seconds

    @property
    def milliseconds(self) -> float:
        return 1000 * self.processor_seconds / self.turns


async def turn_with_receipts(person: Person) -> None:
    await whole_turn(person)
    for status in RECEIPTS[person.script.channel]:
        if await person.phone.provider.receipt(person.phone.id, status) != 200:
            raise RuntimeError("A receipt was refused.")


async def bare_turn(person: Person) -> None:
    await deliver_once(person, person.phone.text(person.lines_left[0].text))
    await person.inbox.get()
    person.turns += 1


def turns_on(stack: Stack, people: int, scripts: Sequence[Script]) -> list[Person]:
    return round_robin(crowd(people, scripts, stack.telegram, stack.twilio))


async def alternate(meters: Sequence[Meter], people: int, rounds: int, scripts: Sequence[Script]) -> None:
    """The servers take the same interviews by turns of a second or two, so that a busy machine slows both alike."""
    for _ in range(rounds):
        plans = [turns_on(meter.stack, people, scripts) for meter in meters]
        for start, (meter, turns) in product(range(0, len(plans[0]), STRETCH), zip(meters, plans, strict=True)):
            with ExitStack() as others:
                for other in (other for other in meters if other is not meter):
                    others.enter_context(other.stack.server.paused())
                await meter.play(turns[start : start + STRETCH], is_last=start + STRETCH >= len(turns))


async def acknowledgements(turns: Sequence[Person], rate: float) -> list[float]:
    """Messages arrive at random. Each is timed from when it was due, so a stall counts against all that it delays."""
    chance, waits, due = random.Random(1), [], time.perf_counter()
    latest: dict[int, asyncio.Task[None]] = {}

    async def take_turn(person: Person, due: float, earlier: asyncio.Task[None] | None) -> None:
        async def deliver(person: Person, webhook: Webhook) -> None:
            await deliver_once(person, webhook)
            waits.append(time.perf_counter() - due)

        if earlier:
            await earlier
        await person.take_turn(deliver)

    for person in turns:
        due += chance.expovariate(rate)
        await asyncio.sleep(due - time.perf_counter())
        latest[id(person)] = asyncio.create_task(take_turn(person, due, latest.get(id(person))))
    await asyncio.gather(*latest.values())
    return waits


async def main(people: int, rounds: int, workers: int, store: str, loads: list[str], receipts: bool) -> bool:
    scripts = {load: mixed_scripts(3 * SCRIPTS) if load == "mixed" else scripts_for(load, SCRIPTS, 1) for load in loads}
    gc.freeze()
    met, program = True, ("-m", "benchmarks.serving.bare")
    async with asyncio.timeout(LONGEST_RUN), running(store, workers) as bot, running("redis", workers, program) as bare:
        for load in loads:
            await alternate([Meter(bot, whole_turn), Meter(bare, bare_turn)], 12, 1, scripts[load])
            ours, baseline = Meter(bot, turn_with_receipts if receipts else whole_turn), Meter(bare, bare_turn)
            await alternate([ours, baseline], people, rounds, scripts[load])
            met &= ours.rate >= LEAST_SHARE * baseline.rate
            print(
                f"{load}: {ours.rate:.0f} turns/s against {baseline.rate:.0f} bare, {ours.rate / baseline.rate:.0%};"
                f" {ours.milliseconds:.2f} ms of processor time a turn against {baseline.milliseconds:.2f};"
                f" {ours.turns} turns",
                flush=True,
            )
        waits = await acknowledgements(turns_on(bot, people, scripts[load]), ours.rate / 2)
        median, slowest = (1000 * quantiles(waits, n=100)[place] for place in (49, 98))
        print(
            f"{load} at {ours.rate / 2:.0f} turns/s: acknowledged in {median:.1f} ms (median), {slowest:.1f} ms (p99)"
        )
    return met and slowest < 100


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=200, help="whole interviews in a round, all open together")
    parser.add_argument("--rounds", type=int, default=5, help="enough for each load to span Twilio's catch-up")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--store", choices=("redis", "sqlite"), default="redis")
    parser.add_argument("--loads", nargs="+", choices=(*CHANNELS, "mixed"), default=[*CHANNELS, "mixed"])
    parser.add_argument("--receipts", action="store_true", help="the bot alone also gets Twilio's receipts")
    raise SystemExit(not uvloop.run(main(**vars(parser.parse_args()))))
