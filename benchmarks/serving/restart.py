"""How soon unsent replies go out when the whole server is killed in the middle of sending them.

Run: python -m benchmarks.serving.restart. Exits with 1 if it takes over a minute.
"""

import argparse
import asyncio
import time
from unittest.mock import patch

import uvloop

from testkit.serving.people import Person, crowd, deliver_once, play_flat_out
from testkit.serving.scripts import mixed_scripts
from testkit.serving.stack import running

LONGEST_RUN = 300


async def main(people: int, store: str) -> bool:
    async def hang(request: object) -> None:
        await asyncio.sleep(LONGEST_RUN)

    async def write(person: Person) -> None:
        await deliver_once(person, person.webhook())

    async def seconds_to_reply(person: Person) -> float:
        await person.read_replies()
        return time.perf_counter() - restarted

    scripts = mixed_scripts(9)
    async with asyncio.timeout(LONGEST_RUN), running(store, 2 if store == "redis" else 1) as stack:
        everyone = crowd(people, scripts, stack.telegram, stack.twilio)
        with patch.object(stack.telegram, "answer", hang), patch.object(stack.twilio, "answer", hang):
            await play_flat_out(everyone, write)
            stack.server.kill()
        restarted = time.perf_counter()
        stack.server.launch()
        seconds = await asyncio.gather(*map(seconds_to_reply, everyone))
    print(f"{people} unsent replies went out from {min(seconds):.1f} to {max(seconds):.1f} s after the restart")
    return max(seconds) < 60


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--store", choices=("redis", "sqlite"), default="redis")
    raise SystemExit(not uvloop.run(main(**vars(parser.parse_args()))))
