import shutil

import pytest
from playwright.sync_api import sync_playwright

from testkit.live import LiveBot
from testkit.servers import RedisServer, free_port, join_cluster
from testkit.telegram import FakeTelegram
from testkit.turns import default_context
from testkit.twilio import FakeTwilio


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
