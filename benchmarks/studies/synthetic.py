"""Fills a database with a simulated study of any size. Nobody in it is real, and a seed always gives the same one.

Its phone numbers are made up, but someone may own them: never serve it with a real provider.

Run: python -m benchmarks.studies.synthetic sqlite:///simulated.sqlite3 --people 2000
"""

import argparse

from study.database import open_database
from testkit.synthetic.study import simulate_study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="an empty database")
    parser.add_argument("--people", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--instrument", choices=("gdqs", "calcium", "mesa"), default="gdqs")
    parser.add_argument("--transcripts", action="store_true")
    given = parser.parse_args()
    with open_database(given.url) as database:
        simulate_study(
            database, given.people, seed=given.seed, instrument=given.instrument, with_transcripts=given.transcripts
        )


if __name__ == "__main__":
    main()
