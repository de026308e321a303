"""Whether there is a roster. The store remembers, so that a bot without one needs no SQL to go on."""

from bot.conversation.cases import Roll
from bot.store.base import Store
from study.roster.people import has_roster

NOTE = "roster"


class RosterCheck:
    def __init__(self, roll: Roll, store: Store) -> None:
        self._roll = roll
        self._store = store
        self._known = False

    async def has_roster(self) -> bool:
        """If there is one and SQL is away, the caller's own query fails, and nothing is acknowledged."""
        found = await self._roll.sql_unless_away(has_roster)
        if found is None:
            self._known = self._known or bool(await self._store.note(NOTE))
        elif found != self._known:
            await self._remember(found)
        return self._known if found is None else found

    async def look(self) -> None:
        """On a beat, so that a roster is known of before anybody writes."""
        await self._remember(await self._roll.sql(has_roster))

    async def _remember(self, found: bool) -> None:
        if found != bool(await self._store.note(NOTE)):
            await self._store.put_note(NOTE, "yes" if found else "")
        self._known = found
