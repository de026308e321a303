"""An enumerator's working day."""

import pytest

from bot.conversation.parts import MOST_PARKED
from bot.enumerators.commands import MOST_MISSES
from bot.enumerators.screens import PAGE
from bot.store.archive import decode_event
from dialogues.record import Record
from dialogues.wording.gsm import is_gsm
from study.saving import save_events
from study.tables import transcripts
from testkit.enumerator import joined, phoned
from testkit.rounds import TODAY, Field, write_study
from testkit.turns import sample_day


def foods(field):
    records = (Record.model_validate_json(row.record) for row in field.interviews())
    return {r.enrolment.respondent_id: [food.words for food in r.foods] for r in records}


@pytest.mark.parametrize("channel", ["sms", "whatsapp", "telegram"])
async def test_an_interview_in_the_respondents_language_ends_at_her_own_list(live, storage, channel):
    write_study((TODAY, TODAY))
    async with live.running(**storage):
        field = Field(live)
        field.enrol(*phoned("S1", language="fr", phone="+221771234567"), *phoned("K1", name="Njeri"))
        her = await joined(field, channel)
        last = await her.interview("S1", sample_day("fr"))
        assert "Your people due: 1" in last and her.listed == ["K1"]
        (row,) = field.interviews()
        assert (row.status, row.mode, row.enumerator_id, row.language) == ("finished", "enumerator", "E1", "fr")
        assert Record.model_validate_json(row.record).timezone == "Africa/Dakar"
        assert [(each.status, each.calls) for each in field.contacts()] == [("planned", 0), ("finished", 1)]
        assert not [line for line in await live.rows(transcripts) if "Njeri" in line.replies or "+2" in line.replies]
        assert "not the id" in await her.say("S1")


@pytest.mark.parametrize("channel", ["sms", "whatsapp", "telegram"])
async def test_the_pages_hold_everyone_and_a_number_is_always_an_id(field, channel):
    ids = ["007", "7", *map(str, range(20, 32))]
    field.enrol(*phoned(*ids, name="Ndèye Fatoumata Bintou Aïssatou Diop Ndiaye"))
    her = await joined(field, channel)
    seen = []
    while len(seen) < len(ids):
        assert len(her.listed) <= PAGE[channel]
        assert is_gsm(her.last.text) if channel == "sms" else len(her.last.buttons) == len(her.listed) + 1
        seen += her.listed
        await (her.say("more") if channel == "sms" else her.tap("More"))
    assert sorted(seen) == sorted(ids)
    assert "not the id" in await her.say("1")
    for id in ("007", "7"):
        assert (await her.say(id)).startswith(f"{id} Nd")
    await her.say("2")
    assert "First send" in await her.say("begin")


async def test_parked_interviews_go_on_where_they_were_after_a_restart(live, storage):
    write_study((TODAY, TODAY))
    field = Field(live)
    async with live.running(**storage):
        field.enrol(*phoned("1", "2"))
        her = await joined(field)
        for words in ("1", "begin", "1", "mango", "pause", "2", "begin", "1", "rice", "egg", "list"):
            await her.hurry(words)
        assert her.last.text.count(", parked") == 2
    async with live.running(**storage):
        assert "for lunch and" in await her.hurry("1")
        await her.hurry("avocado")
        assert "in the evening" in await her.hurry("park 2")
        await her.say("back")
        assert foods(field) == {"1": ["mango", "avocado"], "2": ["rice"]}


async def test_each_interview_expires_on_its_own_timer(live, storage):
    async with live.running(**storage):
        field = Field(live)
        field.enrol(*phoned("1", "2"))
        her = await joined(field)
        await her.begin("1")
        await her.hurry("park")
        await live.wait(hours=10)
        await her.begin("2")
        await live.wait(hours=15)
        assert [row.status for row in field.interviews()] == ["expired", "open"]
        await live.wait(hours=10)
        assert [row.status for row in field.interviews()] == ["expired", "expired"]
        assert await live.unread(her.phone) == 0
        assert "with 2 has expired" in await her.say("1")
        assert her.listed == ["1", "2"]


async def test_the_oldest_parked_interview_makes_room_after_a_warning(field):
    ids = [f"A{number}" for number in range(MOST_PARKED + 1)]
    field.enrol(*phoned(*ids))
    her = await joined(field)
    for id in ids[:-1]:
        assert "closes" not in await her.hurry(id)
        await her.hurry("begin")
        await her.hurry("park")
    assert "closes the interview with A0" in await her.hurry(ids[-1])
    await her.say("begin")
    assert [row.status for row in field.interviews()] == ["expired"] + ["open"] * MOST_PARKED


@pytest.mark.parametrize("channel", ["whatsapp", "telegram"])
async def test_an_old_button_never_acts_on_another_person(field, channel):
    field.enrol(*phoned("A1", "A2", "A3"))
    her = await joined(field, channel)
    first_list = her.last
    await her.tap("A1")
    card = her.last
    await her.tap("Not reached")
    assert "did nothing" in await her.tap("A1", first_list)
    await her.tap("A2")
    assert "did nothing" in await her.tap("Not reached", card)
    await her.tap("Begin")
    consent = her.last
    await her.hurry("park A3")
    await her.tap("Begin")
    assert "18 or over" in await her.tap("Refuses", consent)
    assert "waking up" in await her.tap("Agrees")
    assert field.statuses() == ["not_reached", "started", "started"]


async def test_someone_not_reached_is_counted_once_and_due_again_later(field, monkeypatch):
    field.enrol(*phoned("A1", "A2"))
    her, events = await joined(field), []
    monkeypatch.setattr("bot.store.archive.decode_event", lambda data: events.append(decode_event(data)) or events[-1])
    await her.hurry("A1")
    await her.say("no answer")
    assert her.listed == ["A2"] and field.interviews() == []
    save_events(field.bot.worker.database, events * 2)
    assert [(row.status, row.calls) for row in field.contacts("A1")] == [("not_reached", 1)]
    await field.bot.wait(hours=2)
    assert await her.due() == ["A2", "A1"] and "calls: 1" in her.last.text
    await her.interview("A1")
    assert [(row.status, row.calls) for row in field.contacts("A1")] == [("finished", 2)]


async def test_the_list_is_right_before_sql_has_heard(field, monkeypatch):
    field.enrol(*phoned("A1", "A2", "A3", "A4"))
    her = await joined(field)

    async def nothing():
        return []

    monkeypatch.setattr(field.bot.worker.store, "events", nothing)
    await her.interview("A1")
    for words in ("A2", "begin", "2", "A3 refusal", "confirm"):
        await her.hurry(words)
    await field.bot.wait(hours=3)
    assert await her.due() == ["A4"] and field.interviews() == []


async def test_another_bot_cannot_keep_the_desk_talking(field):
    her = await joined(field)
    for _ in range(MOST_MISSES):
        await her.hurry("Thank you for your message")
    assert await her.say("Thank you for your message") is None
    assert await her.say("people")
