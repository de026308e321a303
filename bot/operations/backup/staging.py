"""A trial restore into a scratch database. It finds any fault first, and brings an old backup's tables up to date."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from sqlalchemy import Engine, MetaData
from sqlalchemy.exc import OperationalError, StatementError

from bot.operations.backup.file import BackupFile, SavedEvent, SavedRows
from bot.operations.backup.tables import load_rows
from bot.operations.progress import Progress
from study.database import DatabaseUnavailable, connect_database, migrate
from study.saving import save_events

EVENTS_AT_ONCE = 500


@contextmanager
def staged(backup: BackupFile, progress: Progress) -> Iterator[Engine]:
    """Yields a scratch database that holds the backup's rows, with its waiting events saved."""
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
