"""The dashboard beside the enumerator's own list, in a running study."""

from datetime import timedelta
from pathlib import Path

import pytest

from study.monitoring.callbacks import read_callbacks
from study.monitoring.progress import count_contacts, total_of
from study.notes import pause
from testkit.enumerator import joined, phoned
from testkit.rounds import TODAY, utc, write_study

TYPES = {"id": "T1", "phone": "+254712345678", "language": "en", "enumerator": "e1"}


def call_backs(field):
    config = field.bot.worker.config
    listed = field.sql(read_callbacks, config.plan if config.has_rounds else None, field.bot.clock()).listed
    return {each.person.id: (each.reason, each.tries) for each in listed}


async def agreed_list(field, enumerator):
    await field.settle()
    listed = await enumerator.due()
    assert sorted(call_backs(field)) == sorted(listed)
    return listed


async def test_both_lists_agree_on_each_day_of_three_recalls_with_a_blackout(field):
    write_study((TODAY, "2026-03-17", "three_recalls"), blackout=[])
    field.enrol(*phoned("A1", "A2"), TYPES)
    enumerator, seen = await joined(field), []
    for day in range(14):
        if day == 6:
            add_blackout(field.bot.clock().date())
        seen.append(listed := await agreed_list(field, enumerator))
        if "A1" in listed:
            await enumerator.interview("A1")
        await field.run(field.bot.clock() + timedelta(days=1))
    assert seen[6] == [] and {id for listed in seen for id in listed} == {"A1", "A2", "T1"}


def add_blackout(day):
    Path("study.toml").write_text(Path("study.toml").read_text().replace("blackout = []", f"blackout = [{day}]"))


@pytest.mark.parametrize("rounds", [(), ((TODAY, TODAY),)])
async def test_both_lists_agree_after_a_call_and_during_a_pause(field, rounds):
    write_study(*rounds)
    field.enrol(*phoned("A1", "A2", "A3"))
    enumerator = await joined(field)
    await enumerator.interview("A1")
    await enumerator.say("A2 not reached")
    assert await agreed_list(field, enumerator) == ["A3"]
    await field.bot.wait(hours=3)
    assert await agreed_list(field, enumerator) == ["A3", "A2"]
    assert call_backs(field) == {"A2": ("not_reached", 1), "A3": ("planned", 0)}
    field.sql(pause, field.bot.clock())
    assert await agreed_list(field, enumerator) == []


async def test_a_long_list_comes_in_parts_with_appointments_in_the_first(field, monkeypatch):
    monkeypatch.setattr("study.monitoring.callbacks.IN_A_PART", 2)
    field.enrol(*phoned("A1", "A2", "A3"))
    await (await joined(field)).say("A3 appt in 5 minutes")
    parts = [field.sql(read_callbacks, field.bot.worker.config.plan, field.bot.clock(), part) for part in (1, 2)]
    assert [[each.person.id for each in part.listed] for part in parts] == [["A3", "A1"], ["A2"]]


async def test_tries_are_messages_and_calls_and_a_phoned_call_back_counts_as_phoned(field):
    write_study((TODAY, "2026-03-17"))
    field.enrol(TYPES)
    enumerator = await joined(field, "telegram")
    for _ in range(2):
        await field.next_message()
    await enumerator.say("T1 not reached")
    await field.bot.wait(hours=2)
    assert call_backs(field) == {"T1": ("not_reached", 3)}
    await enumerator.interview("T1")
    assert {name: each.finished for name, each in field.sql(count_contacts, "channel", "").items()} == {"enumerator": 1}


async def test_failed_keeps_its_count_when_the_round_closes(field):
    field.enrol(*phoned("away", "later", "untried"))
    enumerator = await joined(field)
    for id in ("away", "later"):
        await enumerator.say(f"{id} not reached")
    await enumerator.begin("later")
    before = total_of(field.sql(count_contacts, "round", "").values())
    await field.run(utc("03-07T12:00"))
    assert field.statuses() == ["missed"] * 3
    assert (before.failed, total_of(field.sql(count_contacts, "round", "").values())) == (1, before)
