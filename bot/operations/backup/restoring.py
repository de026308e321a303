"""Puts a backup into the stores. It only adds, erasures apart, so a restore that was cut off can be run again.

What was erased or removed after the backup was taken does not come back with it.
"""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection, Engine, MetaData
from sqlalchemy.exc import OperationalError, StatementError

from bot.config.saved import read_values
from bot.config.settings import Settings
from bot.erasure.eraser import Eraser
from bot.erasure.lists import is_kept_up_to_date, list_beside, note_list, read_list
from bot.erasure.scrubbing import belongs_to_erased, scrub, still_to_send
from bot.errors import UserError
from bot.invitations.scheduler import PLANNED_NOTE
from bot.operations.backup.file import BackupFile, SavedConversation, SavedEvent, SavedNote, SavedRows
from bot.operations.backup.later_turns import apply_later_turns, ask_again, commit_with_outbox
from bot.operations.backup.tables import has_rows, load_rows, merge_rows
from bot.operations.logins import REMOVED
from bot.operations.progress import Progress
from bot.operations.storage import database_of
from bot.store.archive import archive_batch
from bot.store.base import Store
from bot.store.connect import open_store
from dialogues.engine.context import Context
from study.database import DatabaseUnavailable, connect_database, migrate, snapshot
from study.notes import HAS_SETTINGS, NOT_LAUNCHED, PAUSED, RESUMED, read_notes
from study.payments.journal import read_journal
from study.payments.reading import count_states
from study.payments.restoring import add_from_journal
from study.privacy.erasing import adopt, delete_recognised, erasing
from study.privacy.marks import Erasure, Erasures, read_erasures
from study.roster.undoing import read_imports, undo_import
from study.saving import save_events
from study.tables import logins, study_notes

# Long enough to move a stopped bot. After that, the old bot may have sent the waiting messages and got answers.
FRESH_FOR = timedelta(minutes=15)
EVENTS_AT_ONCE = 500


class ErasuresUnknown(UserError):
    """People may have been erased since the backup, and no list of them is at hand."""


async def restore_backup(
    settings: Settings,
    context: Context,
    backup: BackupFile,
    merge: bool,
    now: datetime,
    progress: Progress,
    erased_elsewhere: Sequence[Erasure] | None = None,
) -> Counter[str]:
    """`erased_elsewhere` is what the user knows of later erasures. Without it, ErasuresUnknown may be raised."""
    filed = [*_filed_erasures(settings, backup), *(erased_elsewhere or ())]
    with _staged(backup, progress) as stage, database_of(settings) as database:
        async with open_store(settings) as store:
            is_empty = await _is_empty(store, database)
            if not (is_empty or merge):
                raise UserError(
                    "The stores already hold data, and nothing was changed. "
                    "Name empty ones, or use --merge to add the backup to what they have."
                )
            if erased_elsewhere is None:
                _require_current_list(settings, database, backup)
            # The target's waiting events may be its only record of a late opt-out.
            while await archive_batch(store, database):
                pass
            listed = _leave_out_erased(stage, database, filed)
            with stage.begin() as staged_rows, snapshot(database) as target_rows:
                _repeat_removals(staged_rows, target_rows, backup.header.taken_at, now)
            counts = Counter({"rows in the backup's tables": merge_rows(stage, database, progress)})
            with database.begin() as connection:
                add_from_journal(connection, read_journal(settings.payments_file))
                if uncertain := count_states(connection)["uncertain"]:
                    counts["uncertain payments, to settle on the dashboard"] = uncertain
                if read_notes(connection).get(HAS_SETTINGS) and not read_values(connection):
                    progress.warn("no backup holds the channels' settings or the public URL. Enter them again.")
                if erasure_list := backup.header.erasures:
                    note_list(connection, erasure_list.path, erasure_list.key)
            progress.begin("Conversations")
            counts.update(await _fill_store(store, backup, is_empty, Erasures(listed), now))
            counts.update(await apply_later_turns(store, database, context, now))
            # The contacts may be older than the scheduler's note that all are planned.
            await store.put_note(PLANNED_NOTE, "")
            eraser = Eraser(settings, store, database, lambda: now)
            await eraser.copy_list()
            await eraser.finish()
    return Counter({**counts, "erasures known, and upheld": len(listed)})


def _leave_out_erased(stage: Engine, database: Engine, filed: Sequence[Erasure]) -> list[Erasure]:
    """Deletes everyone on any list of erasures from the scratch copy, so that they never reach the target."""
    with snapshot(stage) as connection:
        in_backup = read_erasures(connection)
    with erasing(database) as connection:
        adopt(connection, [*filed, *in_backup])
        listed = read_erasures(connection)
    with erasing(stage) as connection:
        delete_recognised(connection, Erasures(listed))
    return listed


async def _is_empty(store: Store, database: Engine) -> bool:
    async for _ in store.every_conversation():
        return False
    return not await store.events() and not has_rows(database)


async def _fill_store(
    store: Store, backup: BackupFile, was_empty: bool, erased: Erasures, now: datetime
) -> Counter[str]:
    is_fresh, counts = now - backup.header.taken_at <= FRESH_FOR, Counter(conversations=0)
    for item in backup.before_rows():
        if isinstance(item, SavedConversation):
            if not belongs_to_erased(item.conversation, erased):
                item.unsent = still_to_send(item.unsent, erased, scrub(item.conversation, erased, now))
                counts.update(await _add_conversation(store, item, is_fresh, now))
        elif isinstance(item, SavedNote) and is_fresh and was_empty:
            # Only fresh notes are restored. An old note of where Twilio's catch-up resumes would replay messages.
            await store.put_note(item.name, item.value)
    return counts


async def _add_conversation(store: Store, saved: SavedConversation, is_fresh: bool, now: datetime) -> Counter[str]:
    conversation = saved.conversation
    is_stale = not is_fresh or any(now - message.queued_at > FRESH_FOR for message in saved.unsent)
    if is_stale:
        ask_again(conversation)
    # With no revision, the commit fails if the target has this conversation already. That preserves a later opt-out.
    if not await commit_with_outbox(store, conversation, "", () if is_stale else saved.unsent, now):
        return Counter({"conversations left as the target had them": 1})
    fate = "old unsent messages dropped" if is_stale else "unsent messages"
    return +Counter({"conversations": 1, "opt-outs": conversation.stopped_here, fate: len(saved.unsent)})


@contextmanager
def _staged(backup: BackupFile, progress: Progress) -> Iterator[Engine]:
    """Restores into a scratch database first, which finds any fault and migrates an old backup's tables."""
    with (
        tempfile.TemporaryDirectory(prefix="dietchat-restore-") as folder,
        connect_database(f"sqlite:///{Path(folder) / 'staged.sqlite3'}") as stage,
    ):
        try:
            migrate(stage, backup.header.migration)
            _load(backup, stage, progress)
            migrate(stage)
            _save_events(backup, stage)
        except (OperationalError, DatabaseUnavailable):
            raise backup.refusal(f"cannot be unpacked in {folder}. Set TMPDIR to a disk with room") from None
        yield stage


def _load(backup: BackupFile, stage: Engine, progress: Progress) -> None:
    as_they_were, position = MetaData(), 0
    progress.begin("Checking", backup.size)
    with stage.begin() as connection:
        as_they_were.reflect(connection)
        for item in backup.items():
            if isinstance(item, SavedRows):
                try:
                    load_rows(connection, as_they_were.tables[item.table], item.rows)
                except OperationalError:
                    raise
                except (KeyError, TypeError, ValueError, OverflowError, StatementError):
                    raise backup.refusal("is damaged: some rows do not fit their table") from None
            progress.advance(backup.position - position)
            position = backup.position


def _save_events(backup: BackupFile, stage: Engine) -> None:
    events = (item.event for item in backup.before_rows() if isinstance(item, SavedEvent))
    while batch := list(islice(events, EVENTS_AT_ONCE)):
        save_events(stage, batch)


def _filed_erasures(settings: Settings, backup: BackupFile) -> list[Erasure]:
    """The erasures listed in the data folder, and in the backup's list at its first place or beside the backup now."""
    filed = read_list(settings.erasures_file)
    if its_list := backup.header.erasures:
        filed += read_list(its_list.path, its_list.key) + read_list(list_beside(backup.path), its_list.key)
    return filed


def _require_current_list(settings: Settings, database: Engine, backup: BackupFile) -> None:
    """Raises ErasuresUnknown if later erasures cannot be known. A list copied with the backup does not count."""
    if (its_list := backup.header.erasures) is None or settings.erasures_file.exists():
        return
    with snapshot(database) as connection:
        is_same_database = its_list.key in read_notes(connection).values()
    if not is_same_database and not is_kept_up_to_date(its_list.path, its_list.key):
        raise ErasuresUnknown(
            f"Anyone who was erased after {backup.header.taken_at:%Y-%m-%d %H:%M} UTC would come back, since"
            f" {settings.erasures_file} is not there, and {its_list.path} is missing or only a copy."
        )


def _repeat_removals(stage: Connection, target: Connection, taken_at: datetime, now: datetime) -> None:
    """Repeats in the backup's scratch copy what was done since: removed logins, an ended pause, undone imports."""
    times = {name: at for name, at in read_notes(target).items() if name.startswith((REMOVED, RESUMED))}
    since = [name for name, at in times.items() if datetime.fromisoformat(at) > taken_at]
    stage.execute(
        logins.delete().where(logins.c.name.in_(name.removeprefix(REMOVED) for name in since if name != RESUMED))
    )
    if RESUMED in since:
        stage.execute(study_notes.delete().where(study_notes.c.name.in_((PAUSED, NOT_LAUNCHED))))
    undone = {each.id for each in read_imports(target, undone=True)}
    for each in read_imports(stage, undone=False):
        if each.id in undone:
            undo_import(stage, each, now)
