from datetime import UTC, datetime
from unittest.mock import AsyncMock

import pytest

from bot.config.settings import Settings
from bot.invitations.scheduler import Scheduler
from bot.operations.logins import set_login
from bot.operations.roles import Role
from testkit.dashboard import PASSWORD, Visitor, serving


@pytest.fixture(autouse=True)
def no_scheduler(monkeypatch):
    """It would plan anew the contacts that a test has laid out."""
    monkeypatch.setattr(Scheduler, "run_in_turn", AsyncMock(return_value=None))


@pytest.fixture
def clock():
    """In Nairobi it is already the 5th."""
    return lambda: datetime(2026, 3, 4, 22, tzinfo=UTC)


@pytest.fixture
def site(clock):
    with serving(Settings(), clock) as (url, worker):
        set_login(worker.database, "supervisor", PASSWORD, Role.ADMINISTRATOR)
        yield url, worker


@pytest.fixture
def visitor(site):
    with Visitor(site[0]) as visitor:
        yield visitor


@pytest.fixture
def admin(visitor):
    visitor.log_in()
    return visitor


@pytest.fixture(autouse=True)
def no_analysis(monkeypatch):
    """With the extra, each overview would start a process for its headline."""
    monkeypatch.setattr("bot.operations.headline.has_analysis", lambda: False)
