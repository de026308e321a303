"""How long each page of the dashboard takes, with 100,000 simulated interviews stored.

Run: python -m benchmarks.studies.dashboard_speed [--postgres] [--people 40500]
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import AsyncMock, patch

from sqlalchemy import Engine, func, select, update

from bot.config.settings import Settings
from bot.invitations.scheduler import Scheduler
from bot.operations.logins import set_login
from bot.operations.roles import Role
from study.database import open_database
from study.review.decisions import decide
from study.review.examining import catch_up, count_waiting
from study.review.rulings import EVERYWHERE, as_group
from study.scope import Scope
from study.tables import contacts, interviews
from testkit.dashboard import PASSWORD, Visitor, serving
from testkit.servers import PostgresServer
from testkit.synthetic.study import ROUNDS, simulate_study

TARGET_SECONDS, TRIES, LAST = 1, 5, 1_000_000
NOW = datetime.combine(ROUNDS[-1].closes, datetime.min.time(), UTC).replace(hour=12)
STUDY = f"""version = 1
name = "Simulated study"
countries = {{ KE = "Africa/Nairobi", SN = "Africa/Dakar" }}
rounds = [{{ id = "{ROUNDS[-1].id}", opens = {ROUNDS[-1].opens}, closes = {ROUNDS[-1].closes} }}]
"""
PAGES = (
    "./",
    *(f"./?by={by}" for by in ("site", "language", "enumerator", "country", "column.arm")),
    "./?by=site&round=endline",
    "people",
    f"people?page={LAST}",
    "people?id=nobody",
    "people?id=0700+000",
    "dropout",
    "callbacks",
    f"callbacks?page={LAST}",
    "interviews",
    f"interviews?page={LAST}",
    "interviews?id=000123",
    "interviews?id=0",
    "interviews?left_at=occasion.lunch",
    "interviews?term=tunda+pori",
    "flagged",
    f"flagged?page={LAST}",
    "review",
    "food?term=tunda+pori",
    "decisions",
    *("links", "payments", "inbox", "failed", "downloads"),
)
ADMINISTRATORS_PAGES = (
    *("setup", "study", "roster", "channels", "forecast"),
    *("enumerators", "history", "audit", "logins", "files"),
)


def fill(database: Engine, people: int) -> None:
    simulate_study(database, people, with_transcripts=True)
    with database.begin() as connection:
        # As on the last day of the last round, with thousands still to answer.
        waiting = update(contacts).where(contacts.c.round == ROUNDS[-1].id, contacts.c.status == "missed")
        connection.execute(waiting.values(status="not_reached", next_at=datetime(2100, 1, 1, tzinfo=UTC)))
    timed_catch_up(database, "Examined")
    decide(database, "kdf special", EVERYWHERE, as_group("refined_grains"), "supervisor", datetime.now(UTC))
    timed_catch_up(database, "Scored again")
    if database.name == "postgresql":
        # Its own housekeeping would have done this as the rows came in.
        with database.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def timed_catch_up(database: Engine, done: str) -> None:
    with database.connect() as connection:
        count, start = count_waiting(connection), time.perf_counter()
    catch_up(database)
    print(f"{done}: {count:,} interviews in {time.perf_counter() - start:.1f} s", flush=True)


def measure(settings: Settings, database: Engine) -> float:
    set_login(database, "administrator", PASSWORD, Role.ADMINISTRATOR)
    # A limit makes every query slower.
    set_login(database, "supervisor", PASSWORD, Role.SUPERVISOR, Scope(countries=("KE",)))
    with database.connect() as connection:
        count, one = connection.execute(select(func.count(), func.max(interviews.c.id))).one()
    print(f"{count:,} interviews on {database.name}. Seconds, median and slowest of {TRIES}:")
    # The scheduler would plan the simulated contacts anew.
    idle = patch.object(Scheduler, "run_in_turn", AsyncMock(return_value=None))
    with idle, serving(settings, lambda: NOW) as (url, _):
        return max(
            slowest_page(url, "administrator", (*ADMINISTRATORS_PAGES, *PAGES, f"interview?id={one}")),
            slowest_page(url, "supervisor", PAGES),
        )


def slowest_page(url: str, login: str, pages: tuple[str, ...]) -> float:
    print(f"As the {login}:")
    slowest = 0.0
    with Visitor(url) as visitor:
        visitor.log_in(login)
        for page in pages:
            responses = [visitor.get(page).raise_for_status() for _ in range(TRIES)]
            assert not any(response.url.path.endswith("/login") for response in responses), "not logged in"
            seconds = [response.elapsed.total_seconds() for response in responses]
            print(f"  {statistics.median(seconds):.2f}  {max(seconds):.2f}  {page}", flush=True)
            slowest = max(slowest, *seconds)
    return slowest


@contextmanager
def postgres() -> Iterator[str]:
    server = PostgresServer().start()
    try:
        yield server.new_database()
    finally:
        server.remove()


def run(url: str | None, people: int) -> float:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("study.toml").write_text(STUDY)
        settings = Settings(_env_file=None, data_dir=Path(folder), database_url=url)
        with open_database(settings.records_url) as database:
            fill(database, people)
            return measure(settings, database)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=40_500)
    parser.add_argument("--postgres", action="store_true", help="on a server that it starts, not on SQLite")
    given = parser.parse_args()
    # No setting of this shell may point the bot at a real provider or store.
    for name in [name for name in os.environ if name.upper().startswith("DIETCHAT_")]:
        del os.environ[name]
    if given.postgres:
        with postgres() as url:
            slowest = run(url, given.people)
    else:
        slowest = run(None, given.people)
    if slowest > TARGET_SECONDS:
        raise SystemExit(f"The slowest page took {slowest:.2f} s, over the target of {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
