"""A small version of the fault run in docs/server.md."""

import pytest

from bot.providers.registry import PROVIDERS
from testkit.serving.fault_run import fault_run

pytestmark = pytest.mark.slow

PEOPLE = 18


@pytest.mark.parametrize("store", ["redis", "sqlite"])
async def test_every_interview_is_stored_once_and_unchanged_while_all_fails(store):
    outcome = await fault_run(PEOPLE, store, seed=1, most_seconds=600)
    assert not outcome.problems, "\n".join(outcome.problems)
    assert outcome.counts["interviews finished, stored once and unchanged"] == PEOPLE
    assert [kind.name for kind in PROVIDERS if not outcome.counts[f"interviews through {kind.name}"]] == []
    faults = ["webhooks duplicated", "sends failed or throttled", "workers killed"]
    faults += ["Redis restarts", "PostgreSQL restarts"] if store == "redis" else []
    assert [fault for fault in faults if not outcome.counts[fault]] == []
