"""Three rounds in Kenya and Senegal by a simulated clock, from an untidy Excel roster to the exports.

The bot, its SDKs and its commands are real. The providers and the people are simulated. It exits with 1 on a miss.
Run it from the project's folder: python -m benchmarks.studies.whole_study --people 2000 --store redis
"""

import argparse
import asyncio
import contextlib
import logging
import tempfile
import time

from testkit.servers import PostgresServer, RedisServer
from testkit.whole_study.checks import CHECKS
from testkit.whole_study.run import misses_in, run_study, what_happened

MISSES_SHOWN = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=2000)
    parser.add_argument("--store", choices=("sqlite", "redis"), default="sqlite", help="redis is with PostgreSQL")
    parser.add_argument("--seed", type=int, default=1)
    options, began = parser.parse_args(), time.monotonic()
    # The failures that the study stages are each logged as a warning.
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.ExitStack() as stack:
        storage = {}
        if options.store == "redis":
            stack.callback((redis := RedisServer(folder).start()).kill)
            stack.callback((postgres := PostgresServer().start()).remove)
            storage = {"redis_url": redis.url, "database_url": postgres.new_database()}
        seen = asyncio.run(run_study(options.people, options.seed, **storage))
    print(f"{options.people:,} people on {options.store}: {time.monotonic() - began:.0f} s", end=", ")
    print(f"of which {time.process_time():.0f} s were this process's processor time")
    print("\n".join(f"{count:8,} {name}" for name, count in sorted(what_happened(seen).items())))
    misses = misses_in(seen)
    for name in (check.__name__ for check in CHECKS):
        found = misses.get(name, [])
        print(f"{len(found):8,} misses: {name.replace('_', ' ')}", *found[:MISSES_SHOWN], sep="\n           ")
    raise SystemExit(1 if misses else 0)


if __name__ == "__main__":
    main()
