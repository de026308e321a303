"""A backup opens in every later release. Each version keeps its file in `stored`, never to be rewritten."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.operations.storage import database_of
from testkit.backups import FILE, Stores
from testkit.records import read_records

STORED = Path(__file__).parents[2] / "stored"


@pytest.mark.parametrize("name", ["backup-1.jsonl.gz"])
async def test_a_stored_backup_restores_its_interviews_and_its_opt_out(name):
    shutil.copy(STORED / name, FILE)
    stores = Stores({"data_dir": "data"})
    await stores.restore(datetime(2026, 3, 4, 9, 5, tzinfo=UTC))
    conversations = await stores.conversations()
    statuses = [conversations[f"sms:+25470000000{number}"][0].state.status for number in range(1, 5)]
    assert statuses == ["open", "finished", "stopped", "open"]
    with database_of(stores.settings) as database:
        (record,) = read_records(database, unfinished=False)
    assert record.score.gdqs == 26.25 and "githeri" in [food.words for food in record.foods]
