import os
import uuid

import pytest

from testkit.servers import PostgresServer, RedisServer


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
