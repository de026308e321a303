"""Whether there is a roster. The store remembers the answer, so that a bot with no roster can work without SQL."""

from bot.store.base import Store
from bot.store.records import Records
from study.roster.people import has_roster

NOTE = "roster"


class RosterCheck:
    def __init__(self, records: Records, store: Store) -> None:
        self._records = records
        self._store = store
        self._known = False

    async def has_roster(self) -> bool:
        """Stays True while SQL is down, so that the caller's next query fails and nothing is acknowledged."""
        found = await self._records.run_together(has_roster)
        if found is None:
            self._known = self._known or bool(await self._store.note(NOTE))
        elif found != self._known:
            await self._remember(found)
        return self._known if found is None else found

    async def refresh(self) -> None:
        """Runs regularly, so that a new roster is known before anybody writes."""
        await self._remember(await self._records.run(has_roster))

    async def _remember(self, found: bool) -> None:
        if found != bool(await self._store.note(NOTE)):
            await self._store.put_note(NOTE, "yes" if found else "")
        self._known = found
