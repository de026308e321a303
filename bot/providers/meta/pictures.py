"""Pictures, which are uploaded to Meta once and then sent by id."""

import asyncio
import hashlib
import mimetypes
from collections import defaultdict
from pathlib import Path

from aiohttp import FormData

from bot.providers.messages import NeedsPlainText, Refused
from bot.providers.meta.graph import Graph, text_at
from bot.store.base import Store
from media.cubes.pictures import picture_path

# Meta keeps an upload for 30 days.
KEEP_SECONDS = 29 * 24 * 3600


class Pictures:
    """A note shares each id with all workers. It is named by the file's bytes, so a new photo is uploaded anew."""

    def __init__(self, graph: Graph, phone_number_id: str | None, own_folder: Path | None, store: Store) -> None:
        self._graph = graph
        self._phone_number_id = phone_number_id
        self._own_folder = own_folder
        self._store = store
        self._notes: dict[str, str] = {}
        self._uploading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def uploaded(self, name: str) -> str | None:
        return await self._store.note(await self._note(name))

    async def upload(self, name: str, instead_of: str | None) -> str:
        """Uploads the picture, unless another send has just replaced the missing or refused id."""
        async with self._uploading[name]:
            if (id := await self.uploaded(name)) and id != instead_of:
                return id
            path, content = await asyncio.to_thread(self._read, name)
            kind = mimetypes.guess_type(path.name)[0]
            form = FormData({"messaging_product": "whatsapp", "type": kind})
            form.add_field("file", content, filename=path.name, content_type=kind)
            try:
                id = text_at(await self._graph.post(f"{self._phone_number_id}/media", form), "id")
            except Refused as error:
                raise NeedsPlainText(f"{path.name} was refused: {error}") from None
            await self._store.put_note(await self._note(name), id, KEEP_SECONDS)
            return id

    async def forget(self, name: str) -> None:
        await self._store.put_note(await self._note(name), "", KEEP_SECONDS)

    async def _note(self, name: str) -> str:
        if name not in self._notes:
            _, content = await asyncio.to_thread(self._read, name)
            self._notes[name] = f"meta-picture:{self._phone_number_id}:{hashlib.sha256(content).hexdigest()[:16]}"
        return self._notes[name]

    def _read(self, name: str) -> tuple[Path, bytes]:
        path = picture_path(name, self._own_folder)
        return path, path.read_bytes()
