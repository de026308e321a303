import gc
import os
import shutil
import uuid

import pytest
from playwright.sync_api import sync_playwright

from testkit.live import LiveBot
from testkit.servers import PostgresServer, RedisServer, free_port, join_cluster
from testkit.telegram import FakeTelegram
from testkit.turns import default_context
from testkit.twilio import FakeTwilio

# Fixtures, and the parameters with which other fixtures ask for them.
SERVERS = {
    *("chromium", "redis_server", "start_redis", "postgres_server", "cluster", "redis", "postgres", "postgresql"),
    *("live", "site", "fake", "field"),
}


def pytest_addoption(parser):
    parser.addoption(
        "--record", action="store_true", help="Rewrite the bot's side of the files in tests/conversations."
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped_in_ci((yield))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that needs a browser or a server is slow, without having to say so."""
    for item in items:
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if SERVERS.intersection([*item.fixturenames, *(value for value in values if isinstance(value, str))]):
            item.add_marker("slow")


def pytest_collection_finish():
    """The catalogues are millions of lasting objects, and walking them for garbage took a fifth of the tests' time."""
    gc.freeze()
    gc.set_threshold(50_000)


def fail_if_skipped_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI", "").lower() == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI. {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path_factory):
    """Neither the developer's variables nor her .env may point a test at a real provider or database."""
    for name in [name for name in os.environ if name.upper().startswith(("DIETCHAT_", "TWILIO_"))]:
        monkeypatch.delenv(name)
    # Replies go out at once, but in the tests of bursts.
    monkeypatch.setenv("DIETCHAT_BURST_SECONDS", "0")
    monkeypatch.chdir(tmp_path_factory.mktemp(uuid.uuid4().hex, numbered=False))


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield server
    server.kill()


@pytest.fixture
def redis_url(redis_server):
    redis_server.call("FLUSHALL")
    return redis_server.url


@pytest.fixture(scope="session")
def postgres_server():
    server = PostgresServer().start()
    yield server
    server.remove()


@pytest.fixture
def postgres_url(postgres_server):
    return postgres_server.new_database()


@pytest.fixture
async def telegram():
    async with FakeTelegram() as provider:
        yield provider
    assert provider.broken_rules == []


@pytest.fixture
async def twilio():
    async with FakeTwilio() as provider:
        yield provider
    assert provider.broken_rules == []


@pytest.fixture
def live(telegram, twilio):
    """The bot, not yet started."""
    return LiveBot(default_context(), telegram, twilio)


@pytest.fixture
async def bot(live):
    async with live.running():
        yield live


@pytest.fixture(params=["sqlite", "redis"])
def storage(request):
    if request.param == "sqlite":
        return {}
    return {"redis_url": request.getfixturevalue("redis_url"), "database_url": request.getfixturevalue("postgres_url")}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    buses = [str(free_port()) for _ in range(3)]
    options = ("--cluster-enabled", "yes", "--cluster-port")
    nodes = [RedisServer(tmp_path_factory.mktemp("node"), *options, bus).start() for bus in buses]
    try:
        join_cluster(nodes, buses)
        yield nodes
    finally:
        for node in nodes:
            node.kill()


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
