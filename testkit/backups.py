"""A pair of stores, to back up, restore and compare."""

from pathlib import Path

from bot.config.settings import Settings
from bot.conversation.model import Conversation
from bot.operations.backup.file import reading
from bot.operations.backup.restoring import restore_backup
from bot.operations.backup.tables import read_rows
from bot.operations.backup.taking import take_backup
from bot.operations.progress import SILENT
from bot.operations.storage import database_of
from bot.store.connect import open_store
from study.database import snapshot
from testkit.turns import default_context

FILE = Path("backup.jsonl.gz")


class Stores:
    def __init__(self, values):
        self.values, self.settings = values, Settings(**values)

    async def backup(self, now):
        return await take_backup(self.settings, FILE, now, SILENT)

    async def restore(self, now, merge=False, erased=None):
        with reading(FILE) as file:
            return await restore_backup(self.settings, default_context(), file, merge, now, SILENT, erased)

    async def conversations(self):
        async with open_store(self.settings) as store:
            found = [(Conversation.decode(body), unsent) async for body, unsent in store.every_conversation()]
        return {str(conversation.address): (conversation, unsent) for conversation, unsent in found}

    def rows(self):
        with database_of(self.settings) as database, snapshot(database) as connection:
            rows = [(batch.table, row) for batch in read_rows(connection) for row in batch.rows]
        return sorted(rows, key=repr)
