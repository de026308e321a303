"""This machine's study file, and how it stands to the study's stored versions."""

import hashlib
import os
import shutil
import unicodedata
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Final, Literal

from sqlalchemy import Connection

from bot.errors import UserError
from spreadsheets.csv_file import decode
from spreadsheets.private_file import private_file
from study.versions import Version, is_stored, read_versions, text_of

LARGEST_FILE_BYTES: Final = 200_000

# An `edited` file is newer than the latest version, and a `stale` one older. In a `conflict`, both have changed.
Relation = Literal["same", "edited", "stale", "conflict", "missing"]


def read_study_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"The study file {path} cannot be read: {error.strerror}. See: dietchat study init") from None
    if len(content) > LARGEST_FILE_BYTES:
        raise UserError(f"{path} is over {LARGEST_FILE_BYTES:,} bytes, too large for a study file.")
    if (text := decode(content)) is None:
        raise UserError(f"{path} is not plain text. Save it from a text editor such as Notepad, as UTF-8.")
    return normalised(text)


def normalised(text: str) -> str:
    # A Mac may store é as two characters, which would double the cost of an SMS.
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


class StudyCopy:
    """The study file. A mark in the data folder names the stored version that it last held.

    With the mark, a file that was edited back to an old text can be told from one that was never updated.
    """

    def __init__(self, path: Path, data_dir: Path) -> None:
        self.path = path
        self._mark = data_dir / f"study-{hashlib.sha256(bytes(path.absolute())).hexdigest()[:12]}.version"

    def text(self) -> str | None:
        return read_study_text(self.path) if self.path.exists() else None

    def relation(self, connection: Connection, text: str | None) -> Relation:
        """How the file stands, given its text."""
        if not (versions := read_versions(connection)):
            return "same" if text is None else "edited"
        latest, marked = versions[-1], self._marked()
        base = next((version for version in versions if version.id == marked), None)
        if text is None:
            return "missing" if base else "stale"
        if text == text_of(connection, latest):
            return "same"
        if base == latest:
            return "edited"
        if base:
            return "stale" if text == text_of(connection, base) else "conflict"
        if is_stored(connection, text):
            return "stale"
        return "conflict" if latest.author else "edited"

    @property
    def is_writable(self) -> bool:
        path = self.path.resolve()
        return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))

    def write(self, text: str) -> None:
        if not self.is_writable:
            raise UserError(f"{self.path} cannot be written, as it or its folder is read-only.")
        try:
            with private_file(self.path) as partial:
                partial.write_bytes(text.encode())
                if self.path.exists():
                    shutil.copymode(self.path, partial)
        except OSError as error:
            raise UserError(f"{self.path} cannot be written: {error.strerror}.") from None

    def keep_aside(self, now: datetime) -> None:
        try:
            if self.path.exists():
                shutil.copy(self.path, self.path.with_name(f"{self.path.name}.{now:%Y%m%d-%H%M%S}.kept"))
        except OSError as error:
            raise UserError(f"No copy of {self.path} can be kept beside it: {error.strerror}.") from None

    def mark(self, version: Version) -> None:
        # A mark that cannot be written loses nothing, as the file is overwritten only if its text is stored.
        with suppress(OSError):
            if self._marked() != version.id:
                self._mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with private_file(self._mark) as partial:
                    partial.write_text(version.id, encoding="ascii")

    def _marked(self) -> str | None:
        try:
            return self._mark.read_text(encoding="ascii", errors="replace")
        except OSError:
            return None
