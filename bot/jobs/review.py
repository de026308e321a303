"""Review in the running program: examining finished interviews, and taking up what the catalogue has learned."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Engine

from bot.store.base import Store
from bot.store.leases import leased
from bot.store.records import in_thread
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context
from study.database import reaching_database
from study.review.catalogues import keep_catalogue
from study.review.decisions import count_decisions, read_decisions
from study.review.examining import examine_batch
from study.review.learning import learn

LEASE = "review"
REVIEW_SECONDS = 3


class Reviewing:
    """`use` is given each new context."""

    def __init__(
        self,
        context: Context,
        store: Store,
        database: Engine,
        clock: Callable[[], datetime],
        use: Callable[[Context], None],
    ) -> None:
        self._first = self._context = context
        self._store = store
        self._database = database
        self._clock = clock
        self._use = use
        self._decisions = 0
        self._is_kept = False

    async def examine(self) -> bool:
        """One worker at a time, as all would pick the same interviews. True if more may wait."""
        async with leased(self._store, LEASE) as lease:
            return lease is not None and await in_thread(examine_batch, self._database, self._clock())

    async def learn(self) -> None:
        if await in_thread(self._read_news):
            self._use(self._context)
        if not self._is_kept:
            self._is_kept = await in_thread(keep_catalogue, self._database, self._context.catalogue)

    def _read_news(self) -> bool:
        with reaching_database(), self._database.connect() as connection:
            if (count := count_decisions(connection)) == self._decisions:
                return False
            decisions = read_decisions(connection)
        catalogue = learn(self._first.catalogue, decisions.standing())
        # Hashing it takes a moment, which is better spent here than in her next turn.
        self._is_kept = catalogue.version == self._context.catalogue.version and self._is_kept
        self._context = replace(self._first, catalogue=catalogue, matcher=Matcher(catalogue))
        self._decisions = count
        return True
