"""How long `dietchat roster import` takes for 100,000 people, from CSV and Excel, into SQLite and PostgreSQL.

Run: python -m benchmarks.studies.roster_import. Exits with 1 if an import takes over a minute or a refusal over 10 s.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from openpyxl import Workbook

from study.roster.importing import MOST_PEOPLE
from testkit.servers import PostgresServer

IMPORT_SECONDS, REFUSAL_SECONDS = 60, 10
HEADER = ("ID", "Phone number", "Language", "Channel", "Age", "Site", "Stratum", "Cluster", "Weight", "Arm")
PHONES = ("07{:08}", "+221 77{:07}", "2547{:08}", "0022178{:07}")
COMMAND = (sys.executable, "-c", "from bot.cli.main import main; main()", "roster", "import", "--country=KE", "--json")


def rows(people: int, first_number: int) -> Iterator[tuple[object, ...]]:
    yield HEADER
    for n in range(people):
        phone = PHONES[n % 4].format(first_number + n)
        language, channel = ("English", "fr")[n % 2], ("SMS", "WhatsApp")[n % 3 == 0]
        yield f"{n:06}", phone, language, channel, 18 + n % 32, f"Site {n % 40}", n % 8, n // 25, 1 + n % 97 / 8, n % 2


def write(path: Path, table: Iterator[tuple[object, ...]]) -> Path:
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(table)
        return path
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table:
        sheet.append(row)
    book.save(path)
    return path


def run(file: Path, url: str) -> tuple[float, float, subprocess.CompletedProcess[str]]:
    """Seconds on the clock and on the processor. None of the user's own settings apply."""
    settings = {name: value for name, value in os.environ.items() if not name.upper().startswith("DIETCHAT_")}
    settings["DIETCHAT_DATABASE_URL"] = url
    start, before = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run([*COMMAND, file], env=settings, cwd=file.parent, capture_output=True, text=True, check=False)
    return time.perf_counter() - start, sum(os.times()[2:4]) - before, done


def report(label: str, seconds: float, busy: float, passed: bool) -> bool:
    print(f"{label:<34}{seconds:6.1f} s, of which processor {busy:5.1f} s{'' if passed else '  MISSED'}", flush=True)
    return passed


def measure(folder: Path, postgres: PostgresServer, people: int) -> Iterator[bool]:
    moved = write(folder / "moved.csv", rows(people, 2_000_000))
    for suffix in ("csv", "xlsx"):
        file = write(folder / f"roster.{suffix}", rows(people, 1_000_000))
        for name, url in (("SQLite", f"sqlite:///{folder / suffix}.sqlite3"), ("PostgreSQL", postgres.new_database())):
            for source, outcome in [(file, "added"), (moved, "changed")][: 2 if suffix == "csv" else 1]:
                seconds, busy, done = run(source, url)
                whole = done.returncode == 0 and len(json.loads(done.stdout)[outcome]) == people
                yield report(f"{suffix}, {name}, all {outcome}", seconds, busy, whole and seconds <= IMPORT_SECONDS)
        long = write(folder / f"long.{suffix}", (row[:2] for row in rows(MOST_PEOPLE + 1000, 1_000_000)))
        seconds, busy, done = run(long, f"sqlite:///{folder}/refused.sqlite3")
        refused = f"over {MOST_PEOPLE:,} rows" in done.stderr
        yield report(f"{suffix}, too long, refused", seconds, busy, refused and seconds <= REFUSAL_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=100_000)
    people = parser.parse_args().people
    postgres = PostgresServer(durable=True).start()
    try:
        with tempfile.TemporaryDirectory() as folder:
            passed = list(measure(Path(folder), postgres, people))
    finally:
        postgres.remove()
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
