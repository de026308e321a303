"""The list of erasures as files, so that it outlives the loss of the database.

One copy is in the data folder. Another lies beside each backup and gets every later erasure, for a restore to read.
"""

import secrets
import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from sqlalchemy import Connection, Engine

from bot.errors import UserError
from spreadsheets.private_file import private_file
from study.database import snapshot
from study.notes import put_note, read_notes
from study.privacy.erasing import adopt, erasing
from study.privacy.marks import Erasure, count_marks, read_erasures

# The database notes each backup's list under this prefix and its path, with a key that the list and backup hold too.
# The key keeps one study from reading or writing the list of another that used the same file name.
NOTE = "backup-list:"
_SECONDS_TO_WRITE = 2


class ErasureList(BaseModel):
    format: Literal["dietchat-erasures"]
    version: Literal[1]
    erasures: list[Erasure]
    # Only a list that lies beside a backup has these two.
    backup_key: str | None = None
    written_at: float | None = None


def read_list(path: Path, key: str | None = None) -> list[Erasure]:
    return found.erasures if (found := _read(path, key)) else []


def _read(path: Path, key: str | None) -> ErasureList | None:
    """None if there is no list, or if a key is given and the list has another."""
    try:
        found = ErasureList.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError:
        raise UserError(
            f"{path} is damaged, is no list of erasures, or was written by a newer dietchat."
            " Put a good copy in its place. If the database is whole, you can remove it instead."
        ) from None
    return found if key in (None, found.backup_key) else None


def reconcile(database: Engine, path: Path) -> list[Erasure]:
    """Merges the erasures in the database and in the file into both, and returns them all."""
    filed = read_list(path)
    with snapshot(database) as connection:
        stored = read_erasures(connection)
    if _pairs(filed) == _pairs(stored):
        return stored
    # Under the lock, so that of two programs the one with the longer list writes last.
    with erasing(database) as connection:
        adopt(connection, filed)
        stored = read_erasures(connection)
        _write(path, stored)
    return stored


def count_erasure_marks(database: Engine) -> int:
    """It grows with every erasure."""
    with snapshot(database) as connection:
        return count_marks(connection)


def _pairs(listed: list[Erasure]) -> set[tuple[str, str]]:
    return {(erasure.id, each) for erasure in listed for each in erasure.marks}


def _write(path: Path, listed: list[Erasure], key: str | None = None) -> None:
    """Erasures with the same id are joined. Only a backup's list has a key."""
    merged: dict[str, Erasure] = {}
    for each in listed:
        merged[each.id] = each.model_copy(update={"marks": each.marks | merged.get(each.id, each).marks})
    content = ErasureList(format="dietchat-erasures", version=1, erasures=[*merged.values()], backup_key=key)
    content.written_at = time.time() if key else None
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with private_file(path) as partial:
            partial.write_text(content.model_dump_json(indent=1, exclude_none=True), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None


def list_beside(backup: Path) -> Path:
    return backup.resolve().with_name(f"{backup.name}.erasures.json")


def key_for(database: Engine, path: Path) -> str:
    """The key for the list at `path`. It is reused, so that earlier backups of that name still find their list."""
    with snapshot(database) as connection:
        return read_notes(connection).get(f"{NOTE}{path}") or secrets.token_hex(16)


def start_list(database: Engine, path: Path, key: str) -> None:
    with erasing(database) as connection:
        note_list(connection, path, key)
        _write(path, [*read_list(path, key), *read_erasures(connection)], key)


def note_list(connection: Connection, path: Path, key: str) -> None:
    put_note(connection, f"{NOTE}{path}", key)


def is_kept_up_to_date(path: Path, key: str) -> bool:
    """False for a list that was copied back into place, and so may lack erasures. Copying changes a file's ctime."""
    found = _read(path, key)
    if found is None or found.written_at is None:
        return False
    return abs(path.stat().st_ctime - found.written_at) < _SECONDS_TO_WRITE


def update_lists(database: Engine) -> list[str]:
    """Adds new erasures to each backup's list, skipping any that was moved. Returns the errors."""
    faults = []
    with erasing(database) as connection:
        stored = read_erasures(connection)
        lists = {
            Path(name.removeprefix(NOTE)): key for name, key in read_notes(connection).items() if name.startswith(NOTE)
        }
        for path, key in lists.items() if stored else ():
            try:
                if (filed := _read(path, key)) and any(each not in filed.erasures for each in stored):
                    _write(path, [*filed.erasures, *stored], key)
            except UserError as error:
                faults.append(str(error))
    return faults
