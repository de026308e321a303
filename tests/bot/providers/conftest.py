from contextlib import AsyncExitStack

import pytest

from testkit.live import LiveBot
from testkit.turns import default_context


@pytest.fixture
async def bot_with():
    """Starts the bot with just these fakes, and these changes to its settings."""
    fakes = []
    async with AsyncExitStack() as stack:

        async def start(*new, **changes):
            fakes.extend([await stack.enter_async_context(fake) for fake in new])
            return await stack.enter_async_context(LiveBot(default_context(), *new).running(**changes))

        yield start
    assert [rule for fake in fakes for rule in fake.broken_rules] == []
