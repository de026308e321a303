"""Puts any change of the configuration to use in a running worker: the study, uploads, saved settings and review."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from bot.config.context import cubes_page, load_catalogue, prepared, with_study
from bot.config.saved import Saved, read_saved
from bot.config.settings import Settings
from bot.config.study_file import checked_study
from bot.config.study_sync import Trouble, synchronise
from bot.config.wordings import load_wordings
from bot.errors import UserError
from bot.providers.registry import Providers
from bot.runtime import Runtime
from bot.store.records import in_thread
from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context
from study.database import snapshot
from study.notes import PAUSED, read_notes
from study.protocol import Study
from study.review.decisions import count_decisions, read_decisions
from study.review.learning import learn
from study.versions import latest_study, read_versions

log = logging.getLogger(__name__)

RELOAD_SECONDS = 1


@dataclass(frozen=True)
class _Sources:
    saved: Saved
    study: str | None = None
    decisions: int = 0


@dataclass(frozen=True)
class _Built:
    settings: Settings
    study: Study | None
    context: Context
    # As it is before the decisions of review.
    catalogue: Catalogue
    providers: Providers | None


class Reloader:
    """Builds what has changed in a thread, and swaps it all in between two steps of the event loop."""

    def __init__(self, bot: Runtime, on_swap: Callable[[Providers | None], None]) -> None:
        self._bot, self._on_swap = bot, on_swap
        self._catalogue = bot.context.catalogue
        self._in_use = self._tried = _Sources(bot.settings.saved)
        self._synchronised: object = None
        self._trouble: Trouble | None = None
        self._unusable: Trouble | None = None
        self._working = asyncio.Lock()

    async def reload(self) -> None:
        config = self._bot.config
        async with self._working:
            content = await asyncio.to_thread(config.read_file)
            sources, config.is_paused = await self._bot.records.run(self._look, content)
            languages = config.context.options.languages
            if sources != self._tried:
                await self._apply(sources)
            if (trouble := self._trouble or self._unusable) and trouble != config.trouble:
                log.error("The study in use is the last good one. %s", trouble.detail)
            config.trouble, config.last_read = trouble, content
        if config.context.options.languages != languages:
            await in_thread(prepared, config.context)

    async def _apply(self, sources: _Sources) -> None:
        try:
            built = await in_thread(self._build, sources)
        except UserError as error:
            self._tried, self._unusable = sources, Trouble("faulty", str(error))
            return
        config = self._bot.config
        config.settings, config.study, config.context = built.settings, built.study, built.context
        self._catalogue, self._in_use, self._tried, self._unusable = built.catalogue, sources, sources, None
        self._on_swap(built.providers)

    def _look(self, connection: Connection, content: bytes | None) -> tuple[_Sources, bool]:
        saved = read_saved(connection, self._bot.settings.data_dir)
        # Checking a faulty file is slow, so it is done once for each change.
        if (seen := (content, saved, read_versions(connection)[-1:])) != self._synchronised or not self._trouble:
            self._trouble = synchronise(connection, self._bot.settings.with_saved(saved), self._bot.clock())
            self._synchronised = seen
        text = latest_study(connection)
        sources = _Sources(replace(saved, study=text if self._trouble else None), text, count_decisions(connection))
        return sources, PAUSED in read_notes(connection)

    def _build(self, sources: _Sources) -> _Built:
        old, study, context, catalogue = self._bot.settings, self._bot.config.study, self._bot.context, self._catalogue
        settings = old.with_saved(sources.saved)
        if settings.wording_dir != old.wording_dir:
            context = replace(context, wordings=load_wordings(settings.wording_dir)[0])
        if settings.public_url != old.public_url:
            context = replace(context, options=replace(context.options, cubes_page=cubes_page(settings)))
        if sources.study is not None and sources.study != self._in_use.study:
            study = checked_study(settings.study_path, sources.study, context.wordings)
            context = replace(context, options=with_study(context.options, study))
        if settings.catalog != old.catalog:
            catalogue = load_catalogue(settings)
        if catalogue is not self._catalogue or sources.decisions != self._in_use.decisions:
            context = self._with_foods(context, catalogue)
        providers = Providers(settings) if settings.saved.values != old.saved.values else None
        return _Built(settings, study, context, catalogue, providers)

    def _with_foods(self, context: Context, catalogue: Catalogue) -> Context:
        with snapshot(self._bot.database) as connection:
            standing = read_decisions(connection).standing()
        learned = learn(catalogue, standing) if standing else catalogue
        # `version` hashes the catalogue, which takes a moment that is better spent here than in a respondent's turn.
        log.info("The catalogue is at version %s.", learned.version)
        return prepared(replace(context, catalogue=learned, matcher=Matcher(learned)))
