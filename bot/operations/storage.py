"""Opening the database and the store for one operation. A fault names the setting to check."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import Connection, Engine, Table, inspect

from bot.config.context import load_context
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.progress import SILENT, Progress
from bot.store.archive import archive_waiting
from bot.store.base import Store, StoreUnavailable
from bot.store.connect import open_store
from catalog.catalogue import Catalogue
from catalog.matching.matcher import Matcher
from dialogues.engine.context import Context
from study.database import DatabaseUnavailable, connect_database, has_any, open_database, reaching_database
from study.practice import end_practice
from study.review.decisions import read_decisions
from study.review.examining import catch_up
from study.review.learning import learn
from study.tables import addresses, decisions, invitations

T = TypeVar("T")


@contextmanager
def database_of(settings: Settings) -> Iterator[Engine]:
    """Opens the database, creating or migrating its tables."""
    try:
        with open_database(settings.records_url) as database, reaching_database():
            if settings.study_file:
                end_practice(database)
            yield database
    except (DatabaseUnavailable, StoreUnavailable) as error:
        url = "redis_url" if isinstance(error, StoreUnavailable) else "database_url"
        setting = url.upper() if getattr(settings, url) else "DATA_DIR"
        raise UserError(f"{error}\nCheck DIETCHAT_{setting}. To find the cause, run dietchat doctor.") from None


@contextmanager
def transaction(settings: Settings) -> Iterator[Connection]:
    with database_of(settings) as database, database.begin() as connection:
        yield connection


def with_stores(settings: Settings, work: Callable[[Store, Engine], Awaitable[T]]) -> T:
    async def run(database: Engine) -> T:
        async with open_store(settings) as store:
            return await work(store, database)

    with database_of(settings) as database:
        return asyncio.run(run(database))


def check_storage(settings: Settings) -> None:
    with_stores(settings, lambda store, _: store.note("health"))


def require_data(settings: Settings) -> Settings:
    """Refuses to go on with no data folder, for an operation that would mislead on a new, empty database."""
    if not settings.database_url and not settings.data_dir.exists():
        raise UserError(
            f"There is no data in {settings.data_dir.resolve()}. Set DIETCHAT_DATA_DIR to the bot's folder."
        )
    return settings


def require_conversations(settings: Settings) -> None:
    if not settings.redis_url and not settings.conversations_file.exists():
        raise UserError(
            f"There is no {settings.conversations_file.resolve()}. Give this command the settings of dietchat serve."
        )


def is_before_first_message(settings: Settings) -> bool:
    """Whether there is a database, and nothing in it shows that there should be conversations too."""
    if not settings.has_database:
        return False
    with transaction(settings) as connection:
        return not any(has_any(connection, table) for table in (addresses, invitations))


@contextmanager
def up_to_date(settings: Settings, progress: Progress = SILENT) -> Iterator[Engine]:
    """Opens the database after saving waiting turns and examining new interviews, as a killed bot leaves some."""

    async def save(database: Engine) -> None:
        async with open_store(settings) as store:
            await archive_waiting(store, database)

    with database_of(require_data(settings)) as database:
        progress.begin("Checking new interviews")
        try:
            if settings.redis_url or settings.conversations_file.exists():
                asyncio.run(save(database))
        except StoreUnavailable as error:
            progress.warn(f"the latest answers may be missing. {error}")
        catch_up(database)
        yield database


def learned_catalogue(settings: Settings, catalogue: Catalogue, progress: Progress = SILENT) -> Catalogue:
    """The catalogue with the review decisions applied. Creates nothing, and so works where there is no database."""
    try:
        with existing(settings, decisions) as connection:
            standing = read_decisions(connection).standing() if connection else []
    except DatabaseUnavailable as error:
        progress.warn(f"foods classified in review are left out. {error}")
        return catalogue
    return learn(catalogue, standing) if standing else catalogue


@contextmanager
def existing(settings: Settings, table: Table) -> Iterator[Connection | None]:
    """A connection, if that table is there. It creates nothing, and so works where there is no database."""
    if not settings.has_database:
        yield None
        return
    with connect_database(settings.records_url) as database, reaching_database(), database.connect() as connection:
        yield connection if inspect(connection).has_table(table.name) else None


def learned_context(settings: Settings, progress: Progress = SILENT) -> Context:
    context = load_context(settings)
    catalogue = learned_catalogue(settings, context.catalogue, progress)
    if catalogue is context.catalogue:
        return context
    return replace(context, catalogue=catalogue, matcher=Matcher(catalogue))
