"""Interviews through every provider while everything fails, checked against the same interviews undisturbed.

Kannel is run as it comes, with no retries. A message that it brings while the server is down is lost and counted, and
the respondent types it again.

Run: python -m benchmarks.serving.faults [--store sqlite]. Exits with 1 if anything is lost, doubled or changed.
"""

import argparse

import uvloop

from testkit.serving.fault_run import fault_run

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=2000)
    parser.add_argument("--store", choices=("redis", "sqlite"), default="redis")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--most-seconds", type=float, default=1200, help="after this, whoever still waits has failed")
    result = uvloop.run(fault_run(**vars(parser.parse_args())))
    for name, count in sorted(result.counts.items()):
        print(f"{name}: {count}")
    print(f"problems: {len(result.problems)}", *result.problems[:10], sep="\n")
    raise SystemExit(bool(result.problems))
