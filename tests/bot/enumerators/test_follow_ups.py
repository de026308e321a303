"""Appointments, notes and wrong numbers, beyond the enumerator's own chat."""

import asyncio
from datetime import timedelta

from sqlalchemy import select

from bot.operations.erasure import Who, erase, preview_erasure
from dialogues.wording.gsm import segments
from study.export.tables import open_export
from study.tables import calls
from testkit.enumerator import joined, phoned
from testkit.exports import dicts_of
from testkit.rounds import TODAY, write_study


def exported(field, **options):
    with open_export(field.bot.worker.database, **options) as export:
        return {name: dicts_of(table) for name, table in export.tables.items()}


async def test_an_appointment_holds_overnight_and_through_an_early_try(field):
    field.enrol(*phoned(*(f"A{n}" for n in range(1, 6))))
    enumerator, id = await joined(field), "A3"
    write_study((TODAY, "2026-03-05"))
    await enumerator.say(f"{id} appt tomorrow 3pm")
    await field.run(field.bot.clock() + timedelta(days=1))
    await enumerator.say(f"{id} not reached")
    assert enumerator.listed[-1] == id and len(enumerator.listed) == 5
    await field.bot.wait(hours=3)
    assert (await enumerator.due())[0] == id
    await enumerator.say(f"{id} not reached")
    assert id not in enumerator.listed and field.contacts(id)[0].calls == 3


async def test_a_call_counts_once_however_it_ends(field):
    field.enrol(*phoned("A1", "A2", "A3"))
    enumerator = await joined(field)
    for id, *endings in (("A1", "not reached"), ("A2", "refusal", "confirm"), ("A3", "appt 3pm", "A3 appt 4pm")):
        await enumerator.begin(id)
        for ending in endings:
            await enumerator.say(ending)
    assert [row.calls for row in field.contacts()] == [1, 1, 1]
    await enumerator.say("A1 not reached")
    assert field.contacts("A1")[0].calls == 2


async def test_a_note_leaves_only_with_the_phones_and_goes_with_an_erasure(field):
    field.enrol(*phoned("A1"))
    enumerator = await joined(field)
    await enumerator.begin("A1")
    assert "up to 200" in await enumerator.say("note " + "Njeri " * 40)
    assert "Note: Ask Njeri" in await enumerator.say("Ask Njeri")
    await enumerator.say("wrong number")
    await enumerator.say("confirm")
    usual = exported(field)
    assert "Njeri" not in str(usual) and usual["contacts"][0]["wrong_number"] is True
    assert exported(field, with_phones=True)["contacts"][0]["enumerator_notes"] == "Ask Njeri"
    worker, who = field.bot.worker, Who("A1")
    await asyncio.to_thread(lambda: erase(worker.settings, who, preview_erasure(worker.settings, who), worker.clock))
    assert field.sql(lambda db: db.execute(select(calls)).all()) == []
    assert "Njeri" not in (await worker.conversations.load("sms:+254799000001")).model_dump_json()


async def test_a_strangers_consent_does_not_pass_to_the_respondent(field):
    field.enrol(*phoned("A1"))
    enumerator = await joined(field)
    await enumerator.begin("A1")
    for words in ("1", "wrong number", "confirm"):
        await enumerator.say(words)
    field.enrol({"id": "A1", "phone": "+254722000111"})
    assert await enumerator.due() == ["A1"] and "do you agree" in await enumerator.begin("A1")


async def test_the_rarer_keywords_cost_no_segment_on_a_card(field):
    field.enrol(*phoned("A1", name="Jo"), *phoned("A2", name="Wanjiru Wambui Kamau Njoroge"))
    enumerator = await joined(field)
    cards = [await enumerator.say(id) for id in ("A1", "A2")]
    assert [(segments(card), "NOTE" in card) for card in cards] == [(1, True), (1, False)]
