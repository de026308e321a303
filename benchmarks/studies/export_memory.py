"""Peak memory and processor time of `dietchat export` on a large simulated study.

Run: python -m benchmarks.studies.export_memory. Exits with 1 if a CSV export takes 300 MB or more.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from sqlalchemy import Engine, func, select, update

from study.database import open_database
from study.results import count_results
from study.tables import contacts, interviews, respondents
from testkit.servers import PostgresServer
from testkit.synthetic.study import simulate_study

ROOT = Path(__file__).parents[2]
MOST_MEGABYTES = 300
FINISHED_A_PERSON = 2.2
IDS = ("id", "join_code", "respondent_id", "contact_id", "interview_id")
# Its own reading, because the system's count for a child starts from its parent's size.
EXPORT = """
import atexit, sys
from bot.cli.main import main
peak = lambda: next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
atexit.register(lambda: print(peak()))
main()
"""
RUNS = {
    "csv": ("--output", "interviews.csv"),
    "all-csv": ("--all", "--output", "csv"),
    "stata": ("--output", "interviews.dta"),
    "foods-stata": ("--table", "foods", "--output", "foods.dta"),
    "spss": ("--output", "interviews.sav"),
    "excel": ("--table", "interviews", "--output", "interviews.xlsx"),
}
CSV_RUNS = ("csv", "all-csv")


@contextmanager
def empty_database(kind: str, folder: Path) -> Iterator[str]:
    if kind == "sqlite":
        yield f"sqlite:///{folder / 'records.sqlite3'}"
        return
    server = PostgresServer().start()
    try:
        yield server.new_database()
    finally:
        server.remove()


def fill(database: Engine, finished: int, copies: int) -> None:
    """Simulates a part of the study and copies it under new ids. It counts as examined, as under a running bot."""
    simulate_study(database, round(finished / copies / FINISHED_A_PERSON))
    with database.begin() as connection:
        connection.execute(update(interviews).values(examined=True))
        for table, copy in product((respondents, contacts, interviews), range(1, copies)):
            changed = {name: table.c[name] + f"+{copy}" for name in IDS if name in table.c}
            if table is interviews:
                changed["record"] = func.replace(table.c.record, table.c.id, changed["id"])
            rows = select(*(changed.get(column.name, column) for column in table.c)).where(~table.c.id.contains("+"))
            connection.execute(table.insert().from_select(table.c.keys(), rows))


def measure(url: str, folder: Path, options: tuple[str, ...]) -> tuple[float, float, float]:
    """Megabytes, processor seconds and seconds on the clock."""
    settings = {"PYTHONPATH": str(ROOT), "DIETCHAT_DATABASE_URL": url}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DIETCHAT_")} | settings
    command = [sys.executable, "-c", EXPORT, "export", *options]
    before, start = os.times(), time.perf_counter()
    kilobytes = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return int(kilobytes) * 1024 / 1e6, processor, time.perf_counter() - start


def run(kind: str, finished: int, copies: int, runs: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as name, empty_database(kind, folder := Path(name)) as url:
        with open_database(url) as database:
            fill(database, finished, copies)
            stored = count_results(database)
        print(f"{kind}: {stored:,} finished interviews")
        is_met = True
        for each in dict.fromkeys(("csv", *runs)):
            megabytes, processor, clock = measure(url, folder, RUNS[each])
            print(f"  {each:12} {megabytes:5.0f} MB {processor:5.0f} s of processor {clock:5.0f} s in all", flush=True)
            is_met &= each not in CSV_RUNS or megabytes < MOST_MEGABYTES
        with (folder / "interviews.csv").open(encoding="utf-8-sig", newline="") as file:
            written = sum(1 for _ in csv.DictReader(file))
        print(f"  interviews.csv has {written:,} rows and {(folder / 'interviews.csv').stat().st_size / 1e6:.0f} MB")
        return is_met and written == stored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interviews", type=int, default=100_000)
    parser.add_argument("--copies", type=int, default=20, help="1 simulates every interview, which is slower")
    parser.add_argument("--databases", nargs="+", choices=("sqlite", "postgres"), default=["sqlite", "postgres"])
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=list(RUNS))
    given = parser.parse_args()
    results = [run(kind, given.interviews, given.copies, given.runs) for kind in given.databases]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
