"""A restore brings back nobody who was erased, and forgets nothing that the other store knows."""

import asyncio
import shutil
from contextlib import suppress

import pytest

from bot.erasure.lists import list_beside, read_list
from bot.errors import UserError
from bot.operations.backup.restoring import ErasuresUnknown
from study.roster.lookup import people_at
from study.roster.people import find_respondent
from study.roster.writing import renew_code
from study.rounds.reading import read_cases
from testkit.backups import FILE
from testkit.enumerator import joined, phoned
from testkit.live import eventually
from testkit.rounds import TODAY, TOMORROW, Field, utc, write_study
from testkit.traces import AMINA, GRACE, HERS, erase, let_finish, places_with, tell_breakfast


async def backed_up_then_erased(live, source):
    field = Field(live)
    async with live.running(**source.values):
        field.enrol(AMINA, GRACE, *phoned("K1"))
        await tell_breakfast(field, live.phone("sms"))
        await tell_breakfast(field, live.phone("sms", GRACE["phone"]), "quuxle")
        await source.backup(live.clock())
        await erase(live, "HER-0417")
    return field


async def check_only_she_is_gone(field, target):
    assert [word for word in HERS if word in repr((target.rows(), await target.conversations()))] == []
    async with field.bot.running(**target.values):
        assert await field.say(field.bot.phone("whatsapp"), "hi") is None
        field.enrol(AMINA)
        assert await places_with(field.bot, *HERS) == set()
        assert {"conversation", "transcripts"} <= await places_with(field.bot, "quuxle")


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_an_older_backup_is_merged_without_her(live, stores, kind):
    source = stores(kind)
    field = await backed_up_then_erased(live, source)
    source.settings.erasures_file.unlink()
    list_beside(FILE).unlink()
    await source.restore(live.clock(), merge=True)
    await check_only_she_is_gone(field, source)


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_empty_stores_are_restored_without_her_by_the_file(live, stores, kind):
    source, target = stores(), stores(kind)
    field = await backed_up_then_erased(live, source)
    list_beside(FILE).unlink()
    shutil.copy(source.settings.erasures_file, target.settings.erasures_file)
    async with live.running(**target.values):
        await let_finish(live)
    assert (await target.restore(live.clock()))["erasures known, and upheld"] == 1
    await check_only_she_is_gone(field, target)


async def test_a_new_folder_is_restored_without_her_though_the_old_one_is_gone(live, stores):
    source, target = stores(), stores()
    field = await backed_up_then_erased(live, source)
    shutil.rmtree(source.settings.data_dir)
    await target.restore(live.clock())
    await check_only_she_is_gone(field, target)


async def test_on_another_machine_nothing_is_restored_until_the_list_is_given(live, stores, monkeypatch, tmp_path):
    source, target = stores(), stores()
    field = await backed_up_then_erased(live, source)
    for file in (FILE, list_beside(FILE)):
        shutil.move(file, tmp_path)
    monkeypatch.chdir(tmp_path)
    for merge in (False, True):
        with pytest.raises(ErasuresUnknown):
            await target.restore(live.clock(), merge)
    assert (target.rows(), await target.conversations()) == ([], {})
    await target.restore(live.clock(), erased=read_list(source.settings.erasures_file))
    await check_only_she_is_gone(field, target)


async def test_a_list_that_was_copied_away_and_put_back_is_not_trusted(live, stores, monkeypatch):
    source, target = stores(), stores()
    monkeypatch.setattr("bot.erasure.lists._SECONDS_TO_WRITE", 0.2)
    async with live.running(**source.values):
        Field(live).enrol(AMINA)
        await source.backup(live.clock())
        shutil.copy2(list_beside(FILE), "off-site.json")
        await erase(live, "HER-0417")
    await asyncio.sleep(0.3)
    shutil.copy2("off-site.json", list_beside(FILE))
    with pytest.raises(ErasuresUnknown):
        await target.restore(live.clock())


async def test_another_study_that_takes_the_file_name_gets_no_erasures_of_ours(live, stores):
    ours, theirs, field = stores(), stores(), Field(live)
    async with live.running(**ours.values):
        field.enrol(AMINA)
        await ours.backup(live.clock())
        FILE.unlink()
        await theirs.backup(live.clock())
        await erase(live, "HER-0417")
    assert read_list(list_beside(FILE)) == []


async def test_a_later_backup_erases_her_from_stores_that_had_not_heard(live, stores):
    source, target = stores(), stores()
    field = await backed_up_then_erased(live, source)
    list_beside(FILE).unlink()
    await target.restore(live.clock(), erased=[])
    assert "zorblat" in repr(target.rows())
    await source.backup(live.clock())
    await target.restore(live.clock(), merge=True)
    await check_only_she_is_gone(field, target)


async def test_what_she_says_after_opting_back_in_is_restored_and_nothing_earlier(live, stores):
    source, target = stores(), stores()
    field = await backed_up_then_erased(live, source)
    old = FILE.read_bytes()
    async with live.running(**source.values):
        await field.say(live.phone("sms"), "START")
        field.enrol(AMINA)
        await tell_breakfast(field, live.phone("sms"), "wibble")
    await source.backup(live.clock())
    await target.restore(live.clock())
    FILE.write_bytes(old)
    await target.restore(live.clock(), merge=True)
    for held in (repr(target.rows()), repr(await target.conversations())):
        assert "wibble" in held and "HER-0417" in held and "zorblat" not in held


async def test_a_damaged_list_stops_a_restore(live, stores):
    source, target = stores(), stores()
    await backed_up_then_erased(live, source)
    target.settings.erasures_file.write_bytes(source.settings.erasures_file.read_bytes()[:-20])
    with pytest.raises(UserError, match="is damaged"):
        await target.restore(live.clock())
    assert target.rows() == []


async def test_a_study_with_a_desk_and_an_open_request_is_restored_whole(live, stores):
    source, target, field = stores(), stores("redis"), Field(live)
    write_study((TODAY, TODAY), channel="sms")
    async with live.running(**source.values):
        field.enrol(AMINA, *phoned("K1", "K2"))
        await field.next_message()
        enumerator = await joined(field)
        await enumerator.interview("K1")
        await enumerator.begin("K2")
        for text in ("STOP", "START"):
            await enumerator.say(text)
        await field.say(live.phone("sms"), "delete my data")
    await source.backup(live.clock())
    await target.restore(live.clock())
    assert {"calls", "contacts", "enumerators", "invitations"} <= {table for table, _ in target.rows()}
    assert (target.rows(), await target.conversations()) == (source.rows(), await source.conversations())


@pytest.mark.parametrize("lost", ["records", "conversations"])
async def test_with_one_store_left_nobody_is_invited_twice_or_after_a_stop(live, stores, lost):
    source, field = stores(), Field(live)
    write_study((TOMORROW, TOMORROW), ("2026-03-09", "2026-03-09"), channel="sms", reminders=0)
    async with live.running(**source.values):
        field.enrol(AMINA, GRACE)
        await source.backup(live.clock())
        assert len(await field.run(utc("03-05T15:00"))) == 2
        await field.say(live.phone("whatsapp"), "STOP")
    getattr(source.settings, f"{lost}_file").unlink()
    await source.restore(live.clock(), merge=True)
    async with live.running(**source.values):
        assert [(each.to, each.at.day) for each in await field.run(utc("03-10T00:00"))] == [(GRACE["phone"], 9)]


async def test_a_merge_takes_the_later_wish_and_no_chat_that_was_cut_off(live, stores):
    source, target, field, phone = stores(), stores(), Field(live), live.phone("telegram")
    async with live.running(**source.values):
        field.enrol(AMINA)
        for text in (f"/start {field.code_of('HER-0417')}", "STOP", "START"):
            await field.say(phone, text)
        await source.backup(live.clock())
        await target.restore(live.clock())
        await field.say(phone, "STOP")
        await source.backup(live.clock())
    async with live.running(**target.values):
        field.sql(renew_code, field.sql(find_respondent, "HER-0417"), live.clock())
    await target.restore(live.clock(), merge=True)
    async with live.running(**target.values):
        assert field.sql(read_cases, ["HER-0417"])[0].objection == "opted_out"
        assert field.sql(people_at, "telegram:4242") == []


@pytest.mark.parametrize("kind", ["redis", "cluster"])
async def test_she_leaves_the_files_of_redis_too(live, stores, kind, tmp_path_factory):
    def folders():
        return set(tmp_path_factory.getbasetemp().glob("redis*"))

    def on_disk():
        with suppress(FileNotFoundError):
            return b"".join(file.read_bytes() for folder in own for file in folder.rglob("*") if file.is_file())

    others, source, field = folders(), stores(kind), Field(live)
    own = folders() - others
    async with live.running(**source.values):
        field.enrol(AMINA)
        await tell_breakfast(field, live.phone("sms"))
        assert b"712345678" in on_disk()
        await erase(live, "HER-0417")
        await eventually(lambda: (held := on_disk()) and b"712345678" not in held)
