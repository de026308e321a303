"""An invitation at a supervisor's request, and what the supervisor is told beforehand."""

import asyncio

import pytest

from bot.invitations.send_now import outlook_of, send_now
from bot.operations.rounds import invite_one
from study.export.contacts import read_contacts
from study.notes import pause
from study.results import Filters, count_results
from study.rounds.pilot import PILOT
from study.rounds.reading import read_cases
from testkit.rounds import TODAY, utc, write_study

NUMBER = "+254712345678"
HER = {"id": "A1", "phone": NUMBER, "language": "en"}


async def enrolled(field, *rounds, person=HER, **sending):
    write_study(*rounds, **sending)
    field.enrol(person)
    assert await field.settle() == []
    return field.bot.worker, field.bot.phone("sms", NUMBER)


async def outlook(field):
    return await outlook_of(field.bot.worker, field.sql(read_cases, ["A1"])[0], {})


async def test_it_passes_over_the_day_and_the_quiet_hours_but_goes_once(field):
    worker, phone = await enrolled(field, (TODAY, "2026-03-31"), quiet_from="11:00", quiet_until="09:00")
    before = await outlook(field)
    assert (before.why, before.offer) == ("planned_day", "invitation") and before.at > utc("03-05T00:00")
    outcomes = await asyncio.gather(*(send_now(worker, "A1") for _ in range(3)))
    assert outcomes.count("sent") == 1 and len(await field.settle()) == 1
    assert await send_now(worker, "A1") == "already"
    reminder = await outlook(field)
    assert (reminder.kind, reminder.why, reminder.offer) == ("reminder", "reminder_gap", None)
    await field.say(phone, "hi")
    await field.finish(phone)
    assert field.statuses() == ["finished"] and await send_now(worker, "A1") == "done"
    assert await field.run(utc("04-02T00:00"), step=utc("04-02T00:00") - utc("03-04T00:00")) == []


async def test_before_the_round_it_is_a_pilot_that_leaves_the_round_as_it_was(field):
    worker, phone = await enrolled(field, ("2026-03-09", "2026-03-12"))
    planned, before = field.contacts(), await outlook(field)
    assert (before.why, before.offer) == ("opening", "pilot")
    outcomes = await asyncio.gather(*(send_now(worker, "A1") for _ in range(3)))
    assert outcomes.count("pilot_sent") == 1 and len(await field.settle()) == 1
    assert await send_now(worker, "A1") == "already"
    await field.say(phone, "hi")
    await field.finish(phone)
    assert [row for row in field.contacts() if row.round != PILOT] == planned
    assert [count_results(worker.database, Filters(rounds=rounds)) for rounds in ((), [PILOT])] == [0, 1]
    assert field.sql(lambda db: len(list(read_contacts(db, Filters())))) == 1
    invitation = await field.next_message()
    assert invitation.at.replace(microsecond=0) == before.at and "invites you" in invitation.message.text
    await field.say(phone, "hi")
    assert [row.round for row in field.interviews()] == [PILOT, "r1"]


async def test_an_unanswered_pilot_lapses_and_another_may_follow(field):
    worker, _ = await enrolled(field, ("2026-03-20", "2026-03-22"), reminders=0)
    assert await asyncio.to_thread(invite_one, worker.settings, "A1", field.bot.clock) == "pilot_sent"
    assert len(await field.run(utc("03-07T09:00"))) == 1
    assert await send_now(worker, "A1") == "pilot_sent" and len(await field.settle()) == 1
    assert field.statuses() == ["missed", "invited", "planned"]


@pytest.mark.parametrize("outcome", ["opted_out", "paused", "daily_cap", "needs_template", "phoned", "blackout"])
async def test_every_other_rule_holds(field, outcome):
    channel = {"needs_template": "whatsapp", "phoned": "enumerator"}.get(outcome, "sms")
    worker, phone = await enrolled(
        field,
        (TODAY, "2026-03-31"),
        person=HER | {"channel": channel, "enumerator": "E1"},
        fall_back_to_sms=False,
        blackout=[TODAY] * (outcome == "blackout"),
    )
    if outcome == "opted_out":
        await field.say(phone, "stop")
    if outcome == "paused":
        field.sql(pause, field.bot.clock())
    if outcome == "daily_cap":
        await worker.store.count(f"paid:{int(field.bot.clock().timestamp() // 86400)}", 10**9, 60)
    assert await send_now(worker, "A1") == outcome and await field.settle() == []


async def test_it_counts_against_the_limit_for_a_minute(field):
    worker, _ = await enrolled(field, ("2026-03-09", "2026-03-12"), per_minute=1)
    field.enrol({"id": "A2", "phone": "+254722000111"})
    assert [await send_now(worker, id) for id in ("A1", "A2", "A3")] == ["pilot_sent", "per_minute", "unknown"]
