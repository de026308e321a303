"""A roster that was uploaded, and waits in the store between its preview and its import.

Every worker can read it there, and a note that expires is in no backup.
"""

import asyncio
import base64
import re
import secrets
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, Self, TypeVar

from bot.errors import UserError
from bot.store.base import Store

KEPT_MINUTES: Final = 30

T = TypeVar("T")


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

    def as_file(self, work: Callable[[Path], T]) -> T:
        """The file is private, and lasts only as long as the work."""
        with TemporaryDirectory() as folder:
            (path := Path(folder, self.name)).write_bytes(self.content)
            try:
                return work(path)
            except UserError as error:
                raise UserError(str(error).replace(str(path), self.name)) from None
