import pytest

from testkit.rounds import Field


@pytest.fixture
async def field(live):
    async with live.running():
        yield Field(live)


@pytest.fixture
async def either(live, storage):
    """The same on each kind of store."""
    async with live.running(**storage):
        yield Field(live)
