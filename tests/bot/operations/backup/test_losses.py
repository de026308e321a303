"""A backup that is the only copy of something is never replaced, and a merge brings back nothing that was removed."""

import asyncio
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest
from redis import Redis

from bot.errors import UserError
from bot.operations.logins import read_logins, remove_login, set_login
from bot.operations.roster import undo_last_import
from study.notes import PAUSED, pause, read_notes, resume
from study.roster.importing import import_people
from study.roster.people import read_roster
from testkit.backups import FILE
from testkit.rounds import Field
from testkit.traces import AMINA, GRACE, erase, tell_breakfast


async def back_up_a_study(live, source):
    field = Field(live)
    async with live.running(**source.values):
        field.enrol(AMINA, GRACE)
        await tell_breakfast(field, live.phone("sms"))
        for text in ("hi", "STOP"):
            await field.say(live.phone("sms", GRACE["phone"]), text)
    await source.backup(live.clock())
    return FILE.read_bytes()


def backups_beside():
    return list(Path().glob(f"*-{FILE}"))


async def test_after_redis_is_emptied_the_good_backup_stays_until_it_is_merged(live, stores):
    source = stores("redis")
    good, before = await back_up_a_study(live, source), await source.conversations()
    with Redis.from_url(source.values["redis_url"]) as redis:
        redis.flushall()
    with pytest.raises(UserError, match=r"no longer have \(conversations: \d"):
        await source.backup(live.clock())
    assert FILE.read_bytes() == good and len(backups_beside()) == 1
    await source.restore(live.clock(), merge=True)
    assert (await source.backup(live.clock()))["conversations"] == len(before)


async def test_so_does_it_after_the_records_are_lost(live, stores):
    source = stores()
    good = await back_up_a_study(live, source)
    source.settings.records_file.unlink()
    with pytest.raises(UserError, match="interviews: 2, people on the roster: 2"):
        await source.backup(live.clock())
    assert FILE.read_bytes() == good
    await stores().restore(live.clock())


async def test_what_has_expired_or_was_erased_is_no_loss(live, stores):
    source = stores()
    await back_up_a_study(live, source)
    async with live.running(**source.values):
        await erase(live, GRACE["id"])
    assert (await source.backup(live.clock()))["rows of respondents"] == 1
    source.settings.conversations_file.unlink()
    assert (await source.backup(live.clock() + timedelta(days=31)))["conversations"] == 0


async def test_a_removed_login_an_ended_pause_and_an_undone_import_stay_so(live, stores):
    source, field = stores(), Field(live)
    async with live.running(**source.values):
        database = live.worker.database
        for name in ("kept", "removed"):
            set_login(database, name, "a long password")
        field.enrol(AMINA)
        field.sql(partial(import_people, file="wrong.csv"), [GRACE], live.clock())
        field.sql(pause, live.clock())
        await source.backup(live.clock())
        earlier = FILE.read_bytes()
        remove_login(database, "removed")
        field.sql(resume)
        await asyncio.to_thread(undo_last_import, source.settings)
        await source.backup(live.clock())
    FILE.write_bytes(earlier)
    await source.restore(live.clock(), merge=True)
    async with live.running(**source.values):
        assert list(read_logins(live.worker.database)) == ["kept"]
        assert PAUSED not in field.sql(read_notes)
        assert [person.id for person in field.sql(read_roster)] == [AMINA["id"]]
