"""The study of benchmarks/studies/whole_study.py, with 200 people."""

import pytest

from testkit.whole_study.run import misses_in, run_study, what_happened

pytestmark = pytest.mark.slow

CHANNELS = ("sms", "whatsapp", "telegram")
STAGED = {
    *(f"{kind} by {channel}" for kind in ("invitation", "reminder", "nudge") for channel in CHANNELS),
    *(f"stopped on {channel}" for channel in CHANNELS),
    *(f"interview, {mode}, {channel}" for mode in ("self", "enumerator") for channel in CHANNELS),
    *(f"contact {status}" for status in ("finished", "missed", "failed", "refused", "opted_out")),
    *("late", "wrote too late", "reminded", "pauses", "drops_out", "refused consent", "stranger"),
    *("parked", "not reached", "refused on a call", "template", "undelivered", "throttled", "restart"),
}


async def test_three_rounds_go_from_an_untidy_roster_to_the_exports():
    seen = await run_study(200)
    assert misses_in(seen) == {}
    assert STAGED - what_happened(seen).keys() == set()
