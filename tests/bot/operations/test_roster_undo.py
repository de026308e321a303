import asyncio
from dataclasses import replace
from functools import partial

import pytest

from bot.errors import UserError
from bot.operations.roster import undo_last_import
from study.roster.importing import import_people
from study.roster.people import find_respondent, read_roster
from study.roster.writing import update_people
from testkit.rounds import TOMORROW, Field, utc, write_study
from testkit.traces import AMINA, GRACE, places_with


def load(field, *people):
    field.bot.clock.advance(seconds=1)
    field.sql(partial(import_people, confirmed=True, file="women.xlsx"), people, field.bot.clock())


async def undo(live):
    return await asyncio.to_thread(undo_last_import, live.worker.settings)


async def test_imports_are_undone_from_the_last_and_nobody_of_theirs_is_invited(live, storage):
    write_study((TOMORROW, TOMORROW), channel="sms", reminders=0)
    field = Field(live)
    async with live.running(**storage):
        load(field, AMINA | {"arm": "A"})
        before = field.sql(read_roster)
        load(field, AMINA | {"phone": "+254733000222", "name": "Joyce", "arm": "", "village": "X"}, GRACE)
        await field.settle()
        assert (await undo(live)).endswith("1 removed, 1 changed back.")
        assert field.sql(read_roster) == before
        assert await places_with(live, GRACE["id"], "Joyce") == set()
        assert [sent.to for sent in await field.run(utc("03-06T00:00"))] == [AMINA["phone"]]
        with pytest.raises(UserError, match=f"contacted since: {AMINA['id']}"):
            await undo(live)
        assert field.sql(read_roster) == before


async def test_an_interview_that_has_begun_prevents_it(live):
    field = Field(live)
    async with live.running():
        load(field, AMINA, GRACE)
        await field.say(live.phone("sms"), "hi")
        with pytest.raises(UserError, match="cannot be undone"):
            await undo(live)


async def test_a_later_withdrawal_stays(live):
    field = Field(live)
    async with live.running():
        field.enrol(AMINA)
        load(field, AMINA | {"age": 30})
        her = field.sql(find_respondent, AMINA["id"])
        field.sql(update_people, [(her, replace(her, active=False))], live.clock())
        await undo(live)
        assert field.sql(read_roster) == [replace(her, age=None, active=False)]
        with pytest.raises(UserError, match="no import to undo"):
            await undo(live)
