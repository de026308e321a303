from unittest.mock import AsyncMock

import pytest

from bot.invitations.scheduler import Scheduler
from testkit.rounds import TODAY, Field, write_study


@pytest.fixture
async def field(live, monkeypatch):
    """Everyone who is phoned is due today."""
    write_study((TODAY, TODAY))
    # The Field drives the scheduler. On its own beat it could invite by this study, just as a test writes another.
    monkeypatch.setattr(Scheduler, "run_in_turn", AsyncMock(return_value=None))
    async with live.running():
        yield Field(live)
