from unittest.mock import AsyncMock

import pytest

from bot.jobs.paying import Payer
from testkit.airtime import FakeAirtime, write_paying_study
from testkit.rounds import Field


@pytest.fixture
async def airtime(live, monkeypatch):
    """The bot's own job is off, so that each test says when paying happens."""
    monkeypatch.setattr("bot.jobs.worker.Payer.follow_up_in_turn", AsyncMock(return_value=None))
    monkeypatch.setattr("bot.jobs.worker.PAY_SECONDS", 3600)
    async with FakeAirtime() as fake:
        yield live.add(fake)
    assert fake.broken_rules == []


@pytest.fixture
async def field(live, airtime):
    write_paying_study()
    async with live.running():
        yield Field(live)


@pytest.fixture
def pay(live):
    async def pay_all():
        payer = Payer(live.worker)
        while await payer.pay_next():
            pass

    return pay_all
