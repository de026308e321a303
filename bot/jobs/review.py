"""The review jobs: examining finished interviews, and applying review decisions to the bot's catalogue."""

from dataclasses import replace

from bot.runtime import Runtime
from bot.store.leases import leased
from bot.store.records import in_thread
from catalog.matching.matcher import Matcher
from study.database import reaching_database
from study.review.catalogues import keep_catalogue
from study.review.decisions import count_decisions, read_decisions
from study.review.examining import examine_batch
from study.review.learning import learn

LEASE = "review"
REVIEW_SECONDS = 3


class Reviewing:
    def __init__(self, bot: Runtime) -> None:
        self._bot = bot
        self._base_context = bot.context
        self._decisions = 0
        self._is_kept = False

    async def examine(self) -> bool:
        """Examines a batch if this worker gets the lease. True if more may be waiting."""
        async with leased(self._bot.store, LEASE) as lease:
            return lease is not None and await in_thread(examine_batch, self._bot.database, self._bot.clock())

    async def learn(self) -> None:
        await in_thread(self._apply_decisions)
        if not self._is_kept:
            self._is_kept = await in_thread(keep_catalogue, self._bot.database, self._bot.context.catalogue)

    def _apply_decisions(self) -> None:
        with reaching_database(), self._bot.database.connect() as connection:
            if (count := count_decisions(connection)) == self._decisions:
                return
            decisions = read_decisions(connection)
        catalogue = learn(self._base_context.catalogue, decisions.standing())
        # `version` hashes the catalogue, which takes a moment that is better spent here than in a respondent's turn.
        self._is_kept = catalogue.version == self._bot.context.catalogue.version and self._is_kept
        self._bot.config.context = replace(self._base_context, catalogue=catalogue, matcher=Matcher(catalogue))
        self._decisions = count
