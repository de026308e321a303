"""What was erased or removed after a backup was taken must not come back with it."""

from datetime import datetime

from sqlalchemy import Connection, Engine

from bot.config.settings import Settings
from bot.erasure.lists import is_kept_up_to_date, list_beside, read_list
from bot.errors import UserError
from bot.operations.backup.file import BackupFile
from bot.operations.logins import REMOVED
from study.database import snapshot
from study.notes import NOT_LAUNCHED, PAUSED, RESUMED, read_notes
from study.privacy.marks import Erasure
from study.roster.undoing import read_imports, undo_import
from study.tables import logins, study_notes


class ErasuresUnknown(UserError):
    pass


def filed_erasures(settings: Settings, backup: BackupFile) -> list[Erasure]:
    """The erasures listed in the data folder, and in the backup's list at its first place or beside the backup now."""
    filed = read_list(settings.erasures_file)
    if its_list := backup.header.erasures:
        filed += read_list(its_list.path, its_list.key) + read_list(list_beside(backup.path), its_list.key)
    return filed


def require_current_list(settings: Settings, database: Engine, backup: BackupFile) -> None:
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


def repeat_removals(stage: Connection, target: Connection, taken_at: datetime, now: datetime) -> None:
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
