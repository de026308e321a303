"""What an erasure takes, what it leaves, and what can no longer come back."""

import asyncio
import random
import re

import pytest
from sqlalchemy import select

from bot.conversation.model import Conversation
from bot.errors import UserError
from bot.operations import erasure
from bot.operations.erasure import Who, preview_erasure
from bot.store.archive import decode_event, encode_event
from bot.store.base import Commit
from study.database import add_missing
from study.events import Delivery, Undelivered
from study.privacy.erasing import begin_erasure, rows_of
from study.privacy.subject import Subject, find_subject
from study.review.examining import catch_up
from study.roster.importing import import_people
from study.saving import save_events
from study.tables import announcements, flags, metadata
from testkit.enumerator import joined, phoned
from testkit.live import ask
from testkit.rounds import TODAY, TOMORROW, Field, utc, write_study
from testkit.traces import AMINA, GRACE, HERS, PHONE, bytes_in, erase, let_finish, places_with, tell_breakfast

NOT_ABOUT_A_RESPONDENT = {
    "audit": "staff, and for a respondent only the hash that an erasure leaves too",
    "catalogues": "foods",
    "decisions": "a food's name and its group, with nothing of who ate it",
    "enumerators": "staff",
    "erasures": "hashes, which docs/privacy.md describes",
    "file_versions": "the study, foods and translations",
    "logins": "staff",
    "saved_settings": "the providers' settings",
    "pending_erasures": "emptied as each erasure ends",
    "roster_imports": "a file's name and a time",
    "whatsapp_users": "a hash and a masked number, which tell nothing without the user id",
    "study_notes": "the study's own state",
}


def test_every_table_is_erased_or_declared_free_of_respondents():
    erased = {table.name for table in rows_of(Subject())}
    assert set(metadata.tables) - erased == set(NOT_ABOUT_A_RESPONDENT)


def fill_other_tables(connection, ids, now):
    """Gives her a row in every table that this study has not, including any that is added later."""
    samples = {"TEXT": "zorblat", "INTEGER": 1, "BIGINT": 1, "BOOLEAN": False, "DATETIME": now}
    for table in rows_of(Subject()):
        if connection.execute(table.select()).first() is None:
            needed = {column.name: samples[str(column.type)] for column in table.c if not column.nullable}
            add_missing(connection, table, [needed | {name: id for name, id in ids.items() if name in table.c}])


async def test_nothing_of_her_is_left_in_either_store(live, storage):
    write_study((TOMORROW, TOMORROW), ("2026-03-09", "2026-03-09"), channel="sms")
    async with live.running(**storage):
        field, sms, telegram = Field(live), live.phone("sms"), live.phone("telegram", 987654321)
        field.enrol(AMINA, GRACE)
        await field.say(telegram, f"/start {field.code_of('HER-0417')}")
        await field.run(utc("03-05T15:00"))
        await field.say(sms, "hi")
        await field.finish(sms)
        await field.run(utc("03-09T15:00"))
        for phone, words in ((sms, "zorblat"), (live.phone("sms", GRACE["phone"]), "quuxle")):
            await field.say(phone, "hi")
            await field.say(phone, "1")
            await field.say(phone, words)
        await field.say(live.phone("whatsapp"), "STOP")
        catch_up(live.worker.database)
        ids = [row.id for row in (*field.interviews(), *field.contacts()) if row.respondent_id == "HER-0417"]
        field.sql(fill_other_tables, {"respondent_id": "HER-0417", "interview_id": ids[0]}, live.clock())
        traces, others = (*HERS, "987654321", *ids), await places_with(live, "OTHER-22", "quuxle")
        assert await places_with(live, *traces) == {table.name for table in rows_of(Subject())} | {"conversation"}

        preview = await erase(live, "0712 345678")

        assert (preview.rows["interviews"], preview.conversations) == (3, 3)
        # The id of her finished interview waits for the webhook, which this study seems to have used.
        ((kind, told),) = field.sql(lambda db: db.execute(select(*announcements.c["kind", "interview_id"])).all())
        traces = [word for word in traces if word != told]
        assert (kind, await places_with(live, told)) == ("interview.erased", {"announcements"})
        assert await places_with(live, *traces) == set()
        assert await places_with(live, "OTHER-22", "quuxle") == others
        files = bytes_in(live.worker.settings.data_dir)
        assert [word for word in traces if word.encode() in files] == []
        assert storage or b"quuxle" in files
        assert all(sent.to != PHONE for sent in await field.run(utc("03-11T00:00")))


def begin_only(field):
    field.sql(begin_erasure, "cut off", field.sql(find_subject, "HER-0417"), field.bot.clock())


async def finish_erasures(bot):
    await asyncio.to_thread(erasure.erase, bot.worker.settings, Who(""), None)


async def test_sqlite_keeps_no_scraps_of_pages_that_it_rearranged(field):
    numbers = random.Random(1).sample(range(2000), 2000)
    field.enrol(*({"id": f"ID{n:04}X", "note": "x" * (n % 300)} for n in numbers))
    field.enrol(*({"id": f"ID{n:04}X", "note": "y" * (n * 7 % 900)} for n in numbers))
    gone = {f"ID{n:04}X" for n in range(500)}
    field.sql(begin_erasure, "many", Subject(people=gone), field.bot.clock())
    await finish_erasures(field.bot)
    files = bytes_in(field.bot.worker.settings.data_dir)
    assert set(re.findall(r"ID\d{4}X", files.decode("latin-1"))) == {f"ID{n:04}X" for n in range(500, 2000)}


async def test_what_waits_or_comes_late_is_dropped(either):
    live, store, phone = either.bot, either.bot.worker.store, either.bot.phone("sms")
    await store.lease("archive", "nobody", 60)
    for text in ("hi", "1", "1", "zorblat"):
        await ask(phone, text)
    await live.worker.sender.drain(5)
    events = [decode_event(each) async for each in store.every_event()]
    stored, interview = await store.load(f"sms:{PHONE}"), events[0].record.id
    replies = Conversation.decode(stored.conversation).replies
    unsent = replies.outgoing(Conversation.decode(stored.conversation).address, None, live.clock())
    outbox = tuple(each.model_dump_json().encode() for each in unsent)
    await store.commit(Commit(f"sms:{PHONE}", stored.revision, stored.conversation, None, None, outbox), 2**39)
    assert {"event", "outbox"} <= await places_with(live, "zorblat")

    await erase(live, PHONE)

    about = {"id": "m-0-0", "interview_id": interview, "at": live.clock()}
    late = [*events, Delivery(**about, status="read"), Undelivered(**about, kind="failed", reason="")]
    save_events(live.worker.database, map(decode_event, map(encode_event, late)))
    assert await live.twilio.receipt(PHONE, "delivered") == 200
    assert await either.say(phone, "zorblat again") is None
    assert await places_with(live, *HERS, interview) == set()


async def test_a_bot_finishes_an_erasure_that_was_cut_off(either):
    either.enrol(AMINA, GRACE)
    await tell_breakfast(either, either.bot.phone("whatsapp"))
    await either.bot.quiet()
    begin_only(either)
    await let_finish(either.bot)
    assert await places_with(either.bot, *HERS) == set()
    assert await asyncio.to_thread(preview_erasure, either.bot.worker.settings, Who("HER-0417")) is None


async def test_an_erasure_does_not_end_while_the_scheduler_may_have_her_in_hand(field):
    field.enrol(AMINA, GRACE)
    worker = field.bot.worker
    await worker.store.lease("rounds", "scheduler", 60)
    begin_only(field)
    assert not await worker.eraser.finish()
    late = {"id": "c", "respondent_id": "HER-0417", "round": "r1", "visit": 1, "status": "planned"}
    field.sql(add_missing, metadata.tables["contacts"], [late])
    await worker.store.lease("rounds", "scheduler", 0)
    await finish_erasures(field.bot)
    assert await places_with(field.bot, *HERS) == set()


async def test_on_a_shared_phone_only_she_goes_and_a_stop_stays(either):
    live, phone = either.bot, either.bot.phone("sms")
    either.enrol(AMINA, GRACE | {"phone": PHONE})
    for text in ("hi", "Aminata", "1", "zorblat", "STOP"):
        await either.say(phone, text)
    with pytest.raises(UserError, match="shared by HER-0417, OTHER-22"):
        await erase(live, PHONE)
    await erase(live, "HER-0417")
    assert await places_with(live, "HER-0417", "Aminata", "zorblat") == set()
    assert await either.say(phone, "hi") is None
    assert "agree" in await either.say(phone, "START")
    assert [row.respondent_id for row in either.interviews()] == ["OTHER-22"]


@pytest.mark.parametrize("is_parked", [False, True])
async def test_she_goes_from_her_enumerators_desk(live, storage, is_parked):
    write_study((TODAY, TODAY))
    async with live.running(**storage):
        field = Field(live)
        field.enrol(*phoned("HER-0417", phone=PHONE, name="Aminata"), *phoned("OTHER-22"))
        enumerator = await joined(field)
        for id, words in sorted([("HER-0417", "zorblat"), ("OTHER-22", "quuxle")], reverse=not is_parked):
            await enumerator.say("park")
            await enumerator.begin(id)
            await enumerator.say("1")
            await enumerator.say(words)
        assert {"conversation", "calls", "transcripts"} <= await places_with(live, *HERS)
        await erase(live, "HER-0417")
        await enumerator.say("1")
        assert await enumerator.due() == ["OTHER-22"]
        assert await places_with(live, *HERS) == set()
        assert {"conversation", "transcripts"} <= await places_with(live, "quuxle")


async def test_another_interview_is_no_longer_flagged_as_a_copy_of_hers(field):
    field.enrol(*phoned("HER-0417", "OTHER-22"))
    enumerator = await joined(field)
    for id in ("HER-0417", "OTHER-22"):
        await enumerator.interview(id)
    catch_up(field.bot.worker.database)
    hers = field.interviews()[0].id
    assert any(hers in row.detail for row in await field.bot.rows(flags))
    await erase(field.bot, hers)
    assert await places_with(field.bot, hers, "HER-0417", "copied_day") == set()


async def test_both_forms_of_her_number_and_her_former_one_go(field):
    live = field.bot
    field.enrol(AMINA, GRACE)
    await tell_breakfast(field, live.phone("sms"))
    field.enrol(AMINA | {"phone": "+525512345678"})
    await tell_breakfast(field, live.phone("whatsapp", "+5215512345678"))
    await erase(live, "+52 1 55 1234 5678")
    assert await places_with(live, *HERS, "5512345678") == set()
    assert "invitation only" in await field.say(live.phone("sms"), "hi")


async def test_a_roster_takes_her_back_only_after_her_start(either):
    live, phone = either.bot, either.bot.phone("whatsapp")
    either.enrol(AMINA, GRACE)
    await erase(live, "HER-0417")
    again = [GRACE, AMINA | {"phone": "+254733000000"}, AMINA | {"id": "NEW"}, GRACE | {"id": "OTHER-23"}]
    outcome = either.sql(import_people, again, live.clock())
    assert (outcome.erased, outcome.added) == ({"HER-0417": 1, "NEW": 2}, ["OTHER-23"])
    assert either.sql(import_people, [GRACE | {"phone": PHONE}], live.clock()).erased == {"OTHER-22": 0}
    assert await either.say(phone, "hi") is None
    assert "take part again" in await either.say(phone, "START")
    either.enrol(AMINA)
    await tell_breakfast(either, phone)
    await let_finish(live)
    assert {"conversation", "transcripts"} <= await places_with(live, "zorblat")


@pytest.mark.parametrize("is_rostered", [True, False])
async def test_erasing_the_only_person_neither_opens_nor_closes_the_bot(either, is_rostered):
    either.enrol(*[AMINA] * is_rostered)
    await tell_breakfast(either, either.bot.phone("sms"))
    await erase(either.bot, PHONE)
    reply = await either.say(either.bot.phone("sms", GRACE["phone"]), "hi")
    assert ("invitation only" in reply, len(either.interviews())) == (is_rostered, not is_rostered)
