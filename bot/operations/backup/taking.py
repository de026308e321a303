"""Copies both stores to a file."""

import shutil
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import Engine

from bot.config.settings import Settings
from bot.conversation.model import KEEP_SECONDS, Conversation
from bot.erasure.lists import key_for, list_beside, start_list
from bot.erasure.scrubbing import belongs_to_erased
from bot.errors import UserError
from bot.operations.backup.file import (
    VERSION,
    BackupFile,
    Header,
    Item,
    ListOfErasures,
    SavedConversation,
    SavedEvent,
    SavedNote,
    SavedRows,
    is_replaceable,
    reading,
    writing,
)
from bot.operations.backup.tables import count_rows, read_rows
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import database_of
from bot.providers.messages import Outgoing
from bot.store.archive import decode_event
from bot.store.base import Store
from bot.store.connect import open_store
from spreadsheets.private_file import private_file
from study.database import revisions, snapshot
from study.events import Turn
from study.privacy.marks import Erasures, read_erasures
from study.roster.undoing import read_imports
from study.tables import interviews, respondents, roster_changes

# The kind of item, in words for the user, and its id.
Key = tuple[str, str]
_CONVERSATIONS, _INTERVIEWS, _PEOPLE = "conversations", "interviews", "people on the roster"


async def take_backup(settings: Settings, path: Path, now: datetime, progress: Progress = SILENT) -> Counter[str]:
    """If the backup at `path` holds what the stores have lost, the new one goes beside it, and UserError says so."""
    try:
        if not is_replaceable(path):
            raise UserError(f"{path} exists and is not a backup, so it is not replaced. Give another file's name.")
        with database_of(settings) as database:
            return await _replace(settings, database, path, now, progress)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None


async def _replace(settings: Settings, database: Engine, path: Path, now: datetime, progress: Progress) -> Counter[str]:
    erasures = ListOfErasures(path=list_beside(path), key=key_for(database, list_beside(path)))
    header = Header(
        format="dietchat-backup", version=VERSION, taken_at=now, migration=revisions()[-1], erasures=erasures
    )
    with private_file(path) as partial:
        counts, held = await _copy(settings, database, partial, header, progress)
        if loss := _reason_to_keep(database, path, held, now):
            beside = path.with_name(f"{now:%Y%m%d-%H%M%S}-{path.name}")
            with private_file(beside) as copy:
                shutil.copyfile(partial, copy)
            raise UserError(
                f"{path} was not replaced, as it {loss}. The new backup is {beside}.\n"
                f"To get back what was lost, stop the bot and run: dietchat restore {path} --merge\n"
                f"If you no longer need what {path} holds, delete it."
            )
        # This comes last, since the existing list belongs to the earlier backup until that is replaced.
        start_list(database, erasures.path, erasures.key)
    return counts


async def _copy(
    settings: Settings, database: Engine, path: Path, header: Header, progress: Progress
) -> tuple[Counter[str], set[Key]]:
    """Reads conversations, events, then SQL. Answers flow in that order, so none is missed as it moves on."""
    counts = Counter(dict.fromkeys(("conversations", "opt-outs", "unsent messages", "waiting events"), 0))
    held = set[Key]()
    with writing(path, header) as write:

        def copy(item: Item) -> None:
            write(item)
            counts.update(_counted(item))
            held.update(_keys_in(item))

        progress.begin("Conversations")
        async with open_store(settings) as store:
            async for item in _from_store(store):
                copy(item)
        with snapshot(database) as connection:
            progress.begin("Records", count_rows(connection))
            for batch in read_rows(connection):
                copy(batch)
                progress.advance(len(batch.rows))
    return counts, held


def _reason_to_keep(database: Engine, path: Path, held: set[Key], now: datetime) -> str | None:
    """Why the earlier backup must not be replaced, or None."""
    if not path.exists() or not path.stat().st_size:
        return None
    with snapshot(database) as connection:
        erased = Erasures(read_erasures(connection))
        undone = {each.id for each in read_imports(connection, undone=True)}
    try:
        with reading(path) as earlier:
            lost = _lost_since(earlier, held, erased, undone, now)
    except UserError:
        return "is damaged or from a newer dietchat, and so cannot be compared with the stores"
    listed = ", ".join(f"{kind}: {count:,}" for kind, count in sorted(lost.items()))
    return f"holds what the stores no longer have ({listed})" if lost else None


async def _from_store(store: Store) -> AsyncIterator[Item]:
    for name, value in (await store.every_note()).items():
        yield SavedNote(name=name, value=value)
    try:
        async for conversation, outbox in store.every_conversation():
            unsent = [Outgoing.model_validate_json(payload) for payload in outbox]
            yield SavedConversation(conversation=Conversation.decode(conversation), unsent=unsent)
        async for payload in store.every_event():
            yield SavedEvent(event=decode_event(payload))
    except ValueError:
        raise UserError("The store holds what this dietchat cannot read. Back up with the one that serves.") from None


def _counted(item: Item) -> dict[str, int]:
    match item:
        case SavedConversation(conversation=conversation, unsent=unsent):
            return {"conversations": 1, "opt-outs": conversation.stopped_here, "unsent messages": len(unsent)}
        case SavedEvent():
            return {"waiting events": 1}
        case SavedRows(table=table, rows=rows):
            return {f"rows of {table}": len(rows)}
        case SavedNote():
            return {}


def _keys_in(item: Item) -> Iterator[Key]:
    match item:
        case SavedConversation(conversation=conversation):
            yield _CONVERSATIONS, str(conversation.address)
        case SavedEvent(event=Turn(record=record)):
            yield _INTERVIEWS, record.id
        case SavedRows(table=interviews.name | respondents.name as table, rows=rows):
            yield from ((_INTERVIEWS if table == interviews.name else _PEOPLE, row["id"]) for row in rows)


def _lost_since(
    earlier: BackupFile, held: Collection[Key], erased: Erasures, undone: Collection[str], now: datetime
) -> Counter[str]:
    """Counts by kind what only the earlier backup has, except what expired, was erased or had its import undone."""
    missing, removed = set[Key](), set[Key]()
    for item in earlier.items():
        if isinstance(item, SavedRows) and item.table == roster_changes.name:
            removed |= {(_PEOPLE, row["respondent_id"]) for row in item.rows if row["import_id"] in undone}
        elif not isinstance(item, SavedConversation) or _should_still_exist(item.conversation, earlier, erased, now):
            missing |= {key for key in _keys_in(item) if key not in held}
    return Counter(
        kind for kind, id in missing - removed if not erased.covers("person" if kind == _PEOPLE else "interview", id)
    )


def _should_still_exist(conversation: Conversation, earlier: BackupFile, erased: Erasures, now: datetime) -> bool:
    used_at = conversation.used_at or earlier.header.taken_at
    is_kept = conversation.keep_seconds is None or now < used_at + timedelta(seconds=KEEP_SECONDS)
    return is_kept and not belongs_to_erased(conversation, erased)
