"""Approved WhatsApp templates that have just been refused, and so are not sent to the next person."""

from datetime import datetime, timedelta

from bot.store.base import Store

# WhatsApp's shortest pause of a template.
UNUSED_FOR = timedelta(hours=3)


class RefusedTemplates:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def add(self, sid: str, now: datetime) -> None:
        await self._store.put_note(_note(sid), now.isoformat())

    async def include(self, sid: str, now: datetime) -> bool:
        refused_at = await self._store.note(_note(sid))
        return refused_at is not None and now < datetime.fromisoformat(refused_at) + UNUSED_FOR


def _note(sid: str) -> str:
    return f"refused-template:{sid}"
