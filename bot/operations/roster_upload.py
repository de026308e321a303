"""A roster that was uploaded, and waits in the store between its preview and its import.

Every worker can read it there, and a note that expires is in no backup.
"""

import asyncio
import base64
import re
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, Self

from pydantic import TypeAdapter

from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.progress import Progress
from bot.operations.roster_import import FileOutcome, Preview, import_roster, preview_roster
from bot.store.base import Store

KEPT_MINUTES: Final = 30
# Some hundreds of rows. Reading them is quicker than starting a task's process.
SMALL_BYTES: Final = 16_000
BAD_ROWS_FILE: Final = "rows-to-mend.xlsx"
PREVIEW: Final = TypeAdapter(Preview)
OUTCOME: Final = TypeAdapter(FileOutcome)

# The sheet, the country and the mapping.
Choices = tuple[str | None, str | None, dict[str, str]]


@dataclass(frozen=True)
class UploadedRoster:
    key: str
    name: str
    content: bytes

    @classmethod
    async def keep(cls, store: Store, name: str, content: bytes) -> Self:
        upload = cls(secrets.token_hex(16), re.sub(r"[^\w .()-]", "_", name)[-60:].strip(" .") or "roster", content)
        packed = await asyncio.to_thread(lambda: base64.b64encode(zlib.compress(content, 1)).decode())
        await store.put_note(f"upload:{upload.key}", f"{upload.name}/{packed}", KEPT_MINUTES * 60)
        return upload

    @classmethod
    async def find(cls, store: Store, key: str) -> Self | None:
        name, _, packed = ((key.isalnum() and await store.note(f"upload:{key}")) or "").partition("/")
        return cls(key, name, await asyncio.to_thread(zlib.decompress, base64.b64decode(packed))) if name else None

    async def discard(self, store: Store) -> None:
        await store.put_note(f"upload:{self.key}", "", 1)

    @property
    def is_small(self) -> bool:
        return len(self.content) <= SMALL_BYTES

    @contextmanager
    def as_file(self, within: Path) -> Iterator[Path]:
        """The file is private, and lasts only as long as the work."""
        with TemporaryDirectory(dir=within) as folder:
            (path := Path(folder, self.name)).write_bytes(self.content)
            try:
                yield path
            except UserError as error:
                raise UserError(str(error).replace(str(path), self.name)) from None


def preview_upload(
    settings: Settings, folder: Path, progress: Progress, *, upload: UploadedRoster, choices: Choices
) -> object:
    """Long work, whose result PREVIEW reads."""
    sheet, country, mapping = choices
    with upload.as_file(folder) as path:
        preview = preview_roster(
            settings, path, sheet, country, mapping=mapping, bad_rows_file=folder / BAD_ROWS_FILE, progress=progress
        )
    return PREVIEW.dump_python(preview, mode="json")


def import_upload(
    settings: Settings, folder: Path, progress: Progress, *, upload: UploadedRoster, choices: Choices, confirmed: bool
) -> object:
    """Long work, whose result OUTCOME reads."""
    sheet, country, mapping = choices
    with upload.as_file(folder) as path:
        outcome = import_roster(
            settings,
            path,
            sheet,
            country,
            mapping=mapping,
            skip_bad=True,
            bad_rows_file=folder / BAD_ROWS_FILE,
            confirmed=confirmed,
            progress=progress,
        )
    return OUTCOME.dump_python(outcome, mode="json")
