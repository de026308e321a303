"""The review jobs: examining finished interviews, and keeping each version of the catalogue that the bot uses."""

from bot.runtime import Runtime
from bot.store.leases import leased
from bot.store.records import in_thread
from catalog.catalogue import Catalogue
from study.review.catalogues import keep_catalogue
from study.review.examining import examine_batch

LEASE = "review"
REVIEW_SECONDS = 3


class Reviewing:
    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._kept: Catalogue | None = None

    async def examine(self) -> bool:
        """Examines a batch if this worker gets the lease. True if more may be waiting."""
        async with leased(self._bot.store, LEASE) as lease:
            return lease is not None and await in_thread(examine_batch, self._bot.database, self._bot.clock())

    async def keep_catalogue(self) -> None:
        catalogue = self._bot.context.catalogue
        if catalogue is not self._kept and await in_thread(keep_catalogue, self._bot.database, catalogue):
            self._kept = catalogue
