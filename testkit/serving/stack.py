"""The real processes of a run: the server under test, Redis and PostgreSQL."""

import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import aiohttp
import psutil
from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.store.base import Store
from bot.store.connect import open_store
from study.database import open_database
from testkit.provider import FakeProvider, settings_of
from testkit.servers import PostgresServer, RedisServer, free_port
from testkit.serving.scripts import COUNTRY
from testkit.telegram import FakeTelegram
from testkit.twilio import FakeTwilio

ROOT = Path(__file__).parents[2]
DIETCHAT = ("-c", "from bot.cli.main import main; main()", "serve")
PUBLIC_URL = "https://bot.example.org"
START_SECONDS = 120
# Raised so that they never bind. They are still counted on every turn.
LIMITS = (
    "new_conversations_per_day",
    "paid_messages_per_day",
    "telegram_sends_per_second",
    "whatsapp_sends_per_second",
)


class Server:
    def __init__(self, program: tuple[str, ...], workers: int, settings: dict[str, str], folder: Path) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.log = folder / f"server-{port}.log"
        self._workers = workers
        self._command = [sys.executable, *program, "--port", str(port), "--workers", str(workers)]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DIETCHAT_", "TWILIO_"))}
        ours = {f"DIETCHAT_{name.upper()}": value for name, value in settings.items()}
        self._environment = inherited | ours | {"PYTHONPATH": str(ROOT)}

    def launch(self) -> None:
        with self.log.open("a") as log:
            self.process = psutil.Popen(self._command, env=self._environment, cwd=self.log.parent, stderr=log)

    async def ready(self) -> None:
        async with asyncio.timeout(START_SECONDS), aiohttp.ClientSession() as http:
            while self.process.poll() is None:
                with suppress(aiohttp.ClientError):
                    async with http.get(f"{self.url}/healthz"):
                        return
                await asyncio.sleep(0.05)
        raise RuntimeError(f"The server stopped:\n{self.log.read_text()[-3000:]}")

    def workers(self) -> list[psutil.Process]:
        if self._workers == 1:
            return [self.process]
        return [child for child in self.process.children() if _serves(child)]

    @contextmanager
    def paused(self) -> Iterator[None]:
        """So that its periodic jobs, such as catching up on Twilio, fall in its own time and in no other server's."""
        workers = self.workers()
        for worker in workers:
            worker.suspend()
        try:
            yield
        finally:
            for worker in workers:
                worker.resume()

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in (self.process, *self.process.children()):
                process.kill()
        self.process.wait()


class Stack:
    """With `redis` and `postgres` None, everything is in SQLite. The first two fakes are Telegram and Twilio."""

    def __init__(self, folder: Path, fakes: Sequence[FakeProvider]) -> None:
        self.folder, self.fakes = folder, fakes
        self.telegram, self.twilio, *_ = fakes
        self.redis: RedisServer | None = None
        self.postgres: PostgresServer | None = None
        self.settings = settings_of(fakes) | dict.fromkeys(LIMITS, str(10**9))
        self.settings |= {"data_dir": str(folder), "public_url": PUBLIC_URL, "country": COUNTRY}
        # The wait for a burst would hide the time that a turn takes.
        self.settings |= {"burst_seconds": "0"}
        self.server: Server
        self.store: Store
        self.database: Engine

    async def drained(self) -> None:
        """Returns once nothing waits to be sent or to be saved in SQL."""
        while any((await self.store.backlog()).values()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    def processor_seconds(self) -> float:
        """Used so far by the server, Redis and PostgreSQL."""
        roots = [self.server.process, *(psutil.Process(part.pid) for part in (self.redis, self.postgres) if part)]
        return sum(_seconds_used(process) for root in roots for process in (root, *root.children()))


@asynccontextmanager
async def running(
    store: str,
    workers: int,
    program: tuple[str, ...] = DIETCHAT,
    fakes: Sequence[FakeProvider] = (),
) -> AsyncIterator[Stack]:
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="dietchat-run-")))
        stack = Stack(folder, [await exits.enter_async_context(f) for f in fakes or (FakeTelegram(), FakeTwilio())])
        if store == "redis":
            stack.redis = RedisServer(folder).start()
            exits.callback(stack.redis.kill)
            stack.postgres = PostgresServer(durable=True).start()
            exits.callback(stack.postgres.remove)
            stack.settings |= {"redis_url": stack.redis.url, "database_url": stack.postgres.new_database()}
        settings = Settings(_env_file=None, **{"redis_url": None, "database_url": None} | stack.settings)
        stack.database = exits.enter_context(open_database(settings.records_url))
        stack.store = await exits.enter_async_context(open_store(settings))
        stack.server = Server(program, workers, stack.settings, folder)
        for fake in stack.fakes:
            fake.bot_url, fake.public_url = stack.server.url, PUBLIC_URL
        stack.twilio.largest_page = 1000
        stack.server.launch()
        exits.callback(stack.server.kill)
        await stack.server.ready()
        yield stack


def _seconds_used(process: psutil.Process) -> float:
    """A child that has just ended is counted in its parent's time."""
    with suppress(psutil.NoSuchProcess):
        return float(sum(process.cpu_times()[:4]))
    return 0


def _serves(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE and "resource_tracker" not in " ".join(process.cmdline())
    return False
