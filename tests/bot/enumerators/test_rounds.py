"""The desk among the rounds, and the respondents who also type."""

from datetime import timedelta
from itertools import pairwise

from study.notes import pause
from testkit.enumerator import joined, phoned
from testkit.rounds import TODAY, add_to_study, utc, write_study

TYPES = {"id": "T1", "phone": "+254712345678", "language": "en", "enumerator": "E1"}
FORTNIGHT = (TODAY, "2026-03-17")


async def invited(field, **sending):
    write_study(FORTNIGHT, **sending)
    field.enrol(TYPES)
    her = await joined(field, "telegram")
    assert her.listed == []
    await field.next_message()
    assert await her.due() == ["T1"] and "call-back" in her.last.text
    return her, field.bot.phone("sms")


async def test_nobody_is_reminded_or_nudged_while_the_enumerator_has_her_open(field):
    her, _ = await invited(field, reminder_hours=1)
    await her.begin("T1")
    await her.say("1")
    assert await field.run(field.bot.clock() + timedelta(hours=23)) == []
    await her.finish()
    assert await field.run(utc("03-19T12:00")) == []
    assert field.statuses() == ["finished"]


async def test_three_recalls_keep_their_rule_however_keen_she_is(field):
    write_study((TODAY, "2026-03-24", "three_recalls"))
    field.enrol(*phoned("A1"))
    her, asked = await joined(field), []
    for _ in range(21):
        while await her.due():
            asked.append("18 or over" in await her.begin("A1"))
            await her.finish()
        await field.run(field.bot.clock() + timedelta(days=1))
    days = [row.recalled_day for row in field.interviews()]
    assert field.statuses() == ["finished"] * 3 and asked == [True, False, False]
    assert sum(day.weekday() >= 5 for day in days) == 1
    assert all((later - earlier).days > 1 for earlier, later in pairwise(days))


async def test_her_list_holds_in_the_evening_and_is_empty_while_the_study_is_paused(field):
    field.enrol(*phoned("A1"))
    her = await joined(field)
    await field.run(utc("03-04T17:30"))
    assert await her.due() == ["A1"]
    field.sql(pause, field.bot.clock())
    assert await her.due() == []


async def test_without_rounds_she_has_those_not_yet_interviewed(field):
    write_study()
    field.enrol(*phoned("A1", "A2"), TYPES)
    her, phone = await joined(field), field.bot.phone("sms")
    assert her.listed == ["A1", "A2", "T1"]
    await field.say(phone, "hi")
    await field.finish(phone)
    await her.interview("A1")
    await her.say("A2 not reached")
    await field.bot.wait(days=2)
    assert await her.due() == ["A2"] and "calls: 1" in her.last.text


async def test_no_invitation_goes_to_an_enumerators_own_phone(field):
    await joined(field, "sms", TYPES["phone"])
    field.enrol(TYPES)
    assert await field.run(field.bot.clock() + timedelta(hours=8)) == []


async def test_another_rounds_invitation_waits_while_she_is_on_the_phone(field):
    her, _ = await invited(field, quiet_from="00:00", quiet_until="00:00", reminders=0)
    await her.begin("T1")
    today = field.bot.clock().date()
    add_to_study(f'[[rounds]]\nid = "r2"\nopens = {today}\ncloses = {today}')
    while field.bot.clock().hour < 15:
        assert await field.run(field.bot.clock() + timedelta(hours=2)) == []
        await her.say("continue")
    await her.finish()
    await field.run(field.bot.clock() + timedelta(hours=1))
    assert field.statuses() == ["finished", "invited"]


async def test_a_call_that_she_missed_does_not_turn_her_reminder_into_a_second_invitation(field):
    her, _ = await invited(field)
    await her.say("T1 not reached")
    assert "would still like to hear" in (await field.next_message()).message.text
