import asyncio
import gzip
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text
from typer.testing import CliRunner

from bot.cli.main import app
from bot.config.settings import Settings
from bot.conversation.model import Conversation
from bot.errors import UserError
from bot.operations.storage import database_of
from bot.providers.messages import Address
from bot.store import redis_store, sqlite_store
from bot.store.archive import encode_event
from bot.store.base import Commit
from bot.store.connect import open_store
from study import database
from study.tables import metadata
from testkit.backups import FILE
from testkit.servers import free_port
from testkit.turns import NOW, default_context, turns_of

LATER_MIGRATION = """
from alembic import op
from study.tables import metadata

revision, down_revision = "later", {head!r}

def upgrade():
    metadata.tables["added"].create(op.get_bind())
"""


@pytest.fixture(autouse=True)
def context_loaded_once(monkeypatch):
    monkeypatch.setattr("bot.cli.backup.load_context", lambda _: default_context())


def dietchat(*arguments, **env):
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False).stdout


async def leave_events(settings, people=1):
    async with open_store(settings) as store:
        for number in range(people):
            address = Address("telegram", str(number))
            events = tuple(map(encode_event, turns_of(f"interview{number}", ["hi", "1", "1", "bœuf 🍚\u2028"])))
            assert await store.commit(
                Commit(str(address), "", Conversation(address=address).encode(), 60, events=events), 0
            )


@pytest.fixture
def taken():
    asyncio.run(leave_events(Settings()))
    assert "4  waiting events" in dietchat("backup", FILE)
    return FILE.read_bytes()


def test_the_commands_and_the_files_permissions(taken):
    assert os.name != "posix" or FILE.stat().st_mode & 0o777 == 0o600
    assert "Restored" in dietchat("restore", FILE, DIETCHAT_DATA_DIR="new")
    export = ("export", "--json", "--unfinished")
    assert dietchat(*export, DIETCHAT_DATA_DIR="new") == dietchat(*export) != ""


def test_a_backup_without_its_list_is_restored_only_on_the_users_word(taken):
    Path(f"{FILE}.erasures.json").unlink()
    with pytest.raises(UserError, match="Nothing was restored"):
        dietchat("restore", FILE, DIETCHAT_DATA_DIR="new")
    assert "Restored" in dietchat("restore", FILE, "--yes", DIETCHAT_DATA_DIR="new")


def edited(old, new):
    return lambda packed: gzip.compress(gzip.decompress(packed).replace(old, new, 1))


def without_line(number):
    def remove(packed):
        lines = gzip.decompress(packed).splitlines(keepends=True)
        del lines[number]
        return gzip.compress(b"".join(lines))

    return remove


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda packed: b"", "not a dietchat backup"),
        (lambda packed: b"id,phone\n", "not a dietchat backup"),
        (lambda packed: packed[:-1], "damaged"),
        (lambda packed: packed[: len(packed) // 2], "damaged"),
        (lambda packed: packed[:-8] + bytes(4) + packed[-4:], "damaged"),
        (lambda packed: packed + packed, "damaged"),
        (without_line(2), "lines are missing"),
        (without_line(-1), "lines are missing"),
        (edited(b'"version":1', b'"version":2'), "newer dietchat"),
        (edited(b'"migration":"', b'"migration":"9'), "newer dietchat"),
        (edited(b'"conversation":{"version":1', b'"conversation":{"version":2'), "newer dietchat"),
        (edited(b'"kind":"event"', b'"kind":"rows","table":"interviews","rows":[{"id":"1"}]'), "do not fit"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_made(taken, damage, words):
    FILE.write_bytes(damage(taken))
    with pytest.raises(UserError, match=words):
        dietchat("restore", FILE, DIETCHAT_DATA_DIR="new")
    assert not Path("new").exists()


def test_a_backup_that_fails_leaves_the_earlier_one(taken):
    with pytest.raises(UserError, match="Check DIETCHAT_REDIS_URL"):
        dietchat("backup", FILE, DIETCHAT_REDIS_URL=f"redis://127.0.0.1:{free_port()}")
    assert FILE.read_bytes() == taken and list(Path().glob("*.partial")) == []
    assert "Wrote" in dietchat("backup", FILE)


@pytest.mark.parametrize(
    ("arguments", "env", "words"),
    [
        (("backup", "dietchat-data/records.sqlite3"), {}, "is not a backup"),
        (("backup", "dietchat-data"), {}, "is not a backup"),
        (("backup", "no/such/file"), {}, "Cannot write"),
        (("backup", FILE), {"DIETCHAT_DATA_DIR": "wrong"}, "There is no data"),
        (("restore", "missing"), {}, "Cannot read"),
        (("restore", FILE), {}, "already hold data"),
    ],
)
def test_a_slip_is_explained(taken, arguments, env, words):
    with pytest.raises(UserError, match=words):
        dietchat(*arguments, **env)


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_more_than_a_batch_is_copied(stores, kind, monkeypatch):
    monkeypatch.setattr(sqlite_store, "BATCH", 2)
    monkeypatch.setattr(redis_store, "BATCH_PER_SHARD", 2)
    source, target = stores(kind), stores()
    await leave_events(source.settings, people=5)
    counts = await source.backup(NOW)
    assert (counts["conversations"], counts["waiting events"]) == (5, 20)
    await target.restore(NOW)
    assert sum(table == "transcripts" for table, _ in target.rows()) == 20


@pytest.fixture
def add_table(tmp_path, monkeypatch):
    def add():
        folder = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions" / "later.py").write_text(LATER_MIGRATION.format(head=database.revisions()[-1]))
        monkeypatch.setattr(database, "MIGRATIONS", folder)
        return Table(
            "added",
            metadata,
            Column("id", Integer, primary_key=True),
            Column("interview_id", Text, ForeignKey("interviews.id")),
            Column("digest", LargeBinary),
            Column("flag", Boolean),
        )

    yield add
    metadata.remove(metadata.tables["added"])


async def test_an_old_backup_is_migrated_and_a_later_table_is_included(stores, add_table):
    old, upgraded, moved = stores(), stores(), stores("redis")
    await leave_events(old.settings)
    await old.backup(NOW)
    added = add_table()
    await upgraded.restore(datetime.now(UTC))
    with database_of(upgraded.settings) as engine, engine.begin() as connection:
        connection.execute(added.insert().values(interview_id="interview0", digest=b"\0\xff", flag=True))
    assert (await upgraded.backup(NOW))["rows of added"] == 1
    await moved.restore(NOW)
    assert moved.rows() == upgraded.rows()
    with database_of(moved.settings) as engine, engine.begin() as connection:
        assert connection.scalar(added.insert().returning(added.c.id)) == 2
