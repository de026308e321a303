"""The database and the store, for commands: a fault names the setting to check."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Engine

from bot.config.settings import Settings, load_settings
from bot.config.study_file import study_path
from bot.errors import UserError
from bot.store.archive import archive_batch
from bot.store.base import StoreUnavailable
from bot.store.connect import open_store
from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context
from study.database import DatabaseUnavailable, open_database, reaching_database
from study.practice import end_practice
from study.review.examining import catch_up

# Under a busy bot the events never run out. This many batches are far more than it lets pile up.
MOST_BATCHES = 1000


@contextmanager
def database_of(settings: Settings) -> Iterator[Engine]:
    try:
        with open_database(settings.records_url) as database, reaching_database():
            if study_path():
                end_practice(database)
            yield database
    except DatabaseUnavailable as error:
        raise UserError(f"{error}\nCheck DIETCHAT_{'DATABASE_URL' if settings.database_url else 'DATA_DIR'}.") from None


def require_data(settings: Settings) -> None:
    if not settings.database_url and not settings.data_dir.exists():
        raise UserError(
            f"There is no data in {settings.data_dir.resolve()}. Set DIETCHAT_DATA_DIR to the bot's folder."
        )


def check_storage(settings: Settings) -> None:
    """Also creates or migrates the tables."""

    async def reach_store() -> None:
        async with open_store(settings):
            pass

    with database_of(settings):
        try:
            asyncio.run(reach_store())
        except StoreUnavailable as error:
            raise UserError(f"{error}\nCheck DIETCHAT_{'REDIS_URL' if settings.redis_url else 'DATA_DIR'}.") from None


def save_waiting_events(settings: Settings, database: Engine) -> None:
    """Brings SQL up to date, review and flags too, also when the bot was killed before it could."""

    async def save() -> None:
        async with open_store(settings) as store:
            for _ in range(MOST_BATCHES):
                if not await archive_batch(store, database):
                    return

    try:
        if settings.redis_url or settings.conversations_file.exists():
            asyncio.run(save())
    finally:
        catch_up(database)


def learned_catalogue(catalogue: Catalogue) -> Catalogue:
    """Creates and changes nothing, so the command still works with no database."""
    settings = load_settings()
    if not settings.database_url and not settings.records_file.exists():
        return catalogue
    from sqlalchemy import inspect

    from study.database import DatabaseUnavailable, connect_database, reaching_database
    from study.review.decisions import read_decisions
    from study.review.learning import learn
    from study.tables import decisions

    try:
        with connect_database(settings.records_url) as database, reaching_database(), database.connect() as connection:
            standing = read_decisions(connection).standing() if inspect(connection).has_table(decisions.name) else []
    except DatabaseUnavailable as error:
        print(f"Warning: foods classified in review are left out. {error}", file=sys.stderr)
        return catalogue
    return learn(catalogue, standing) if standing else catalogue


def learned_context(context: Context) -> Context:
    catalogue = learned_catalogue(context.catalogue)
    return (
        context if catalogue is context.catalogue else replace(context, catalogue=catalogue, matcher=Matcher(catalogue))
    )
