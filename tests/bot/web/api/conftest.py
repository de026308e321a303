import pytest

from testkit.api import Receiver, calling


@pytest.fixture
async def api(live):
    async with calling(live) as caller:
        yield caller


@pytest.fixture
async def api_on_each_storage(live, storage):
    async with calling(live, **storage) as caller:
        yield caller


@pytest.fixture
async def receiver():
    async with Receiver() as receiver:
        yield receiver
