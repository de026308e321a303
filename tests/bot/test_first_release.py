"""What the first release stored opens in every later one. Its files are never to be rewritten."""

import json
import shutil
import zlib
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import MetaData, select

from analysis.mesa.scale import read_scale
from bot.config.calcium_table import read_calcium_table
from bot.operations.backup.file import reading
from bot.operations.backup.tables import load_rows
from bot.operations.logins import login_if_right
from bot.operations.storage import database_of
from bot.simulation.child import Child, ChildDay
from bot.simulation.week import Eaten, WeekRespondent, voice_at
from bot.store.base import Commit
from bot.store.connect import open_store
from catalog.workbook.reading import read_workbook
from study.database import connect_database, migrate, revision_of, revisions
from study.results import read_results
from study.roster.importing import import_people
from study.tables import invitations
from testkit.backups import FILE, Stores
from testkit.live import ask
from testkit.records import read_records
from testkit.rounds import Field

STORED = Path(__file__).parent / "stored" / "release-1"
PHONES = {
    name: f"+25470000001{number}"
    for number, name in enumerate(("calcium", "mesa", "desk", "invited", "stopped", "erased"))
}
# The milk and the breakfast were told before the files were stored.
WEEK = {"milk": Eaten(3, "b"), "beef": Eaten(7, "a")}
DAY = ChildDay("child", {"breakfast": ("bread", "soda")})


async def restore(stores):
    """Returns the time of the restore, just after the backup."""
    shutil.copy(STORED / "backup.jsonl.gz", FILE)
    shutil.copy(STORED / "study.toml", "study.toml")
    with reading(FILE) as file:
        now = file.header.taken_at + timedelta(minutes=1)
    await stores.restore(now)
    return now


async def put_as_stored(stores, now):
    """As an upgrade finds them, and not as a restore has rewritten them."""
    async with open_store(stores.settings) as store:
        for line in (STORED / "conversations.jsonl").read_bytes().splitlines():
            address = "{channel}:{id}".format(**json.loads(line)["address"])
            revision = (await store.load(address)).revision
            assert await store.commit(Commit(address, revision, zlib.compress(line), None), now.timestamp())


async def finish(field, name, respondent):
    phone = field.bot.phone("sms", PHONES[name])
    message = await ask(phone, "continue")
    while reply := respondent.reply([message]):
        field.bot.clock.advance(seconds=10)
        message = await ask(phone, reply.text)
    await field.bot.quiet()
    (record,) = (r for r in read_records(field.bot.worker.database, unfinished=True) if r.instrument == name)
    assert record.status == "finished"
    return record


def interview_of(field, id):
    (row,) = (row for row in field.interviews() if row.respondent_id == id)
    return row


@pytest.mark.parametrize("is_upgrade", [True, False], ids=["upgraded", "restored"])
async def test_every_kind_of_conversation_goes_on(live, is_upgrade):
    stores, field = Stores({"data_dir": "data"}), Field(live)
    now = await restore(stores)
    if is_upgrade:
        await put_as_stored(stores, now)
    live.clock.advance(seconds=(now - live.clock()).total_seconds())
    phones = {name: live.phone("sms", number) for name, number in PHONES.items()}
    async with live.running(**stores.values):
        assert {sent.to for sent in await field.settle()} == {PHONES["desk"], PHONES["mesa"]}

        voice = voice_at(30, live.context, "en", "sms")
        rest = WeekRespondent({"beef": WEEK["beef"]}, 30, voice, Random(1))
        calcium = (await finish(field, "calcium", rest)).calcium
        assert {each.item: each.portion for each in calcium.items if each.portion} == {
            id: e.portion for id, e in WEEK.items()
        }
        assert (await finish(field, "mesa", Child(ChildDay("child", {}), live.context, "sms"))).mesa.items == DAY.items

        parked = interview_of(field, "PARKED")
        assert await field.say(phones["desk"], "PARKED")
        resumed = interview_of(field, "PARKED")
        assert (resumed.id, resumed.status, resumed.turns) == (parked.id, "open", parked.turns + 1)
        assert "banana" in resumed.record

        assert await field.say(phones["invited"], "hi")
        assert field.statuses("INVITED") == ["started"]
        assert len(await live.rows(invitations)) == 1
        assert [await field.say(phones[name], "hi") for name in ("stopped", "erased")] == [None, None]


async def test_the_backup_keeps_its_rows_results_and_login(storage):
    stores = Stores({"data_dir": "data"} | storage)
    await restore(stores)
    with reading(FILE) as file:
        tables = {item.table for item in file.items() if item.kind == "rows"}
    # The restore has seen that erasure through.
    assert tables - {table for table, _ in stores.rows()} == {"pending_erasures"}
    with database_of(stores.settings) as database:
        results = {result.record.id: result for result in read_results(database)}
        assert login_if_right(database, "supervisor", "a stored password").role == "administrator"
    reviewed = results.pop("reviewed")
    assert (reviewed.gdqs_low, reviewed.gdqs_high) == (14, 18)
    assert sorted((r.record.mode, r.record.score.gdqs) for r in results.values()) == [
        ("enumerator", 26.25),
        ("self", 26.25),
    ]


def test_its_database_is_migrated_with_every_row_as_it_was(storage):
    stores, tables = Stores({"data_dir": "data"} | storage), MetaData()

    def rows(connection):
        return {name: set(connection.execute(select(table))) for name, table in tables.tables.items()}

    with connect_database(stores.settings.records_url) as database, reading(STORED / "backup.jsonl.gz") as file:
        migrate(database, file.header.migration)
        with database.begin() as connection:
            tables.reflect(connection, only=lambda name, _: name != "alembic_version")
            for item in (item for item in file.items() if item.kind == "rows"):
                load_rows(connection, tables.tables[item.table], item.rows)
            before = rows(connection)
    with database_of(stores.settings) as database, database.connect() as connection:
        assert revision_of(connection) == revisions()[-1] != file.header.migration
        assert rows(connection) == before and before["respondents"]
        assert len(list(read_results(database))) == 3


async def test_the_list_of_erasures_still_bars_her(live):
    shutil.copy(STORED / "erasures.json", ".")
    field = Field(live)
    async with live.running(data_dir="."):
        await live.worker.eraser.copy_list()
        assert await field.say(live.phone("whatsapp", PHONES["erased"]), "hi") is None
        people = [{"id": "ERASED", "phone": PHONES["invited"]}, {"id": "NEW", "phone": PHONES["erased"]}]
        assert set(field.sql(import_people, people, live.clock()).erased) == {"ERASED", "NEW"}


def test_the_calcium_table_keeps_its_version():
    assert read_calcium_table(STORED / "calcium.csv").version == "6943b97f9590"


def test_the_mesa_scale_keeps_its_made_up_parameters():
    items = {each.item: (each.a, each.b, each.t) for each in read_scale(STORED / "mesa-scale.json").items}
    assert (len(items), items["breakfast_upf"]) == (18, (1, 1.5, 1))


def test_the_workbook_adds_its_foods():
    foods = read_workbook(STORED / "foods.xlsx").catalogue.foods
    assert (foods["zukwezu"].group, list(foods["zukwezu_stew"].ingredients)) == ("legumes", ["zukwezu"])
