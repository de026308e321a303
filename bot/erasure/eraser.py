"""Completes erasures. Every step can be repeated, so the next program to run finishes one that was cut off."""

import logging
import secrets

from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.conversation.model import Conversation
from bot.erasure.erased_addresses import note_addresses
from bot.erasure.lists import count_erasure_marks, reconcile, update_lists
from bot.erasure.scrubbing import FAREWELL, belongs_to_erased, scrub, still_to_send
from bot.errors import UserError
from bot.providers.messages import Address, Outgoing
from bot.store.archive import archive_waiting
from bot.store.base import Clock, Store
from bot.store.leases import SCHEDULER_LEASE, leased
from bot.store.records import in_thread
from bot.store.sqlite_file import rewrite
from bot.store.tasks import read_tasks
from study.database import reaching_database
from study.privacy.erasing import end_erasure, erasing, read_pending
from study.privacy.marks import Erasure, Erasures, read_erasures
from study.privacy.subject import Subject

log = logging.getLogger(__name__)

REWRITE = "rewrite-files"
# Rewriting a store's file blocks its writers, so the bot does it no more often than this.
REWRITE_SECONDS = 600


class Eraser:
    def __init__(self, settings: Settings, store: Store, database: Engine, clock: Clock) -> None:
        self._settings = settings
        self._store = store
        self._database = database
        self._clock = clock
        self._owner = secrets.token_hex(8)
        self._marks_copied: int | None = None
        self._noted: set[str] = set()

    async def run(self) -> None:
        """The background job. A fault in the list's file must not keep an erased person in the stores."""
        try:
            await self.copy_list()
        except UserError as error:
            log.error("The list of erasures is not copied: %s", error)
        is_due = await self.finish() and await self._store.note(REWRITE)
        if is_due and await self._store.lease(REWRITE, secrets.token_hex(8), REWRITE_SECONDS):
            await self.overwrite()

    async def copy_list(self) -> None:
        """Syncs the list of erasures between SQL and the data folder, then to the store and the backups' lists."""
        count = await in_thread(count_erasure_marks, self._database)
        # Reading the results of long work deletes those that are old, or were made before an erasure.
        await in_thread(read_tasks, self._settings.tasks_dir, count)
        if count != self._marks_copied:
            for erasure in await in_thread(reconcile, self._database, self._settings.erasures_file):
                await self._note(erasure)
            for fault in await in_thread(update_lists, self._database) if count else ():
                log.error("A backup's list of erasures is out of date: %s", fault)
            self._marks_copied = count

    async def finish(self) -> bool:
        """Clears pending erasures from both stores. False if something is left for another try."""
        pending, listed = await in_thread(self._read_pending)
        if not pending:
            return True
        for erasure in listed:
            await self._note(erasure)
        # Getting the scheduler's lease proves that no invitation it had decided on can still follow.
        async with leased(self._store, SCHEDULER_LEASE, self._owner) as lease:
            got_lease = lease is not None
        for subject in pending.values():
            await self._clear_store(subject, Erasures(listed))
        await archive_waiting(self._store, self._database)
        if got_lease:
            await self._store.put_note(REWRITE, secrets.token_hex(8))
            await in_thread(self._end, pending)
        return got_lease

    async def overwrite(self) -> bool:
        """Rewrites the stores' files, if anyone was erased since the last time. False if they were too busy."""
        if not (due := await self._store.note(REWRITE)):
            return True
        is_done = await self._store.rewrite_files()
        if self._database.name == "sqlite":
            is_done &= await in_thread(rewrite, str(self._database.url.database))
        if is_done and await self._store.note(REWRITE) == due:
            await self._store.put_note(REWRITE, "")
        return is_done

    async def _note(self, erasure: Erasure) -> None:
        if erasure.id not in self._noted:
            await note_addresses(self._store, erasure)
            self._noted.add(erasure.id)

    async def _clear_store(self, subject: Subject, erased: Erasures) -> None:
        addresses = subject.own | subject.former | subject.shared
        if subject.is_anywhere:
            async for body, _ in self._store.every_conversation():
                conversation = Conversation.decode(body)
                if belongs_to_erased(conversation, erased) or scrub(conversation, erased, self._clock()):
                    addresses.add(str(conversation.address))
        for address in sorted(addresses):
            while not await self._clear(address, erased):
                pass

    async def _clear(self, address: str, erased: Erasures) -> bool:
        """Clears one address. False if it must be tried again, as when a turn committed meanwhile."""
        stored, now = await self._store.load(address), self._clock()
        unsent = [Outgoing.model_validate_json(payload) for payload in await self._store.unsent(address)]
        if not (stored or unsent):
            return True
        conversation = (
            Conversation.decode(stored.conversation) if stored else Conversation(address=Address.parse(address))
        )
        if is_erased := belongs_to_erased(conversation, erased):
            kept = [message for message in unsent if message.interview_id == FAREWELL]
            if kept == unsent:
                return stored is None or await self._store.remove(address, stored.revision)
        else:
            was_named = scrub(conversation, erased, now)
            kept = still_to_send(unsent, erased, was_named)
            if kept == unsent and not was_named:
                return True
        is_changed, revision = kept != unsent, stored.revision if stored else ""
        commit = conversation.as_commit(revision, kept if is_changed else (), discard_unsent=is_changed)
        return await self._store.commit(commit, now.timestamp()) and not is_erased

    def _read_pending(self) -> tuple[dict[str, Subject], list[Erasure]]:
        with reaching_database(), self._database.connect() as connection:
            pending = read_pending(connection)
            return pending, read_erasures(connection) if pending else []

    def _end(self, pending: dict[str, Subject]) -> None:
        with erasing(self._database) as connection:
            for id, subject in pending.items():
                end_erasure(connection, id, subject)
