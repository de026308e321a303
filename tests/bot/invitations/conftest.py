import pytest

from testkit.rounds import Field


@pytest.fixture
async def field(live):
    async with live.running():
        yield Field(live)
