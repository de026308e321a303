"""The roster: undoing an import, listing, personal codes, and withdrawing people."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine

from bot.config.settings import Settings
from bot.errors import UserError
from bot.invitations.routing import LOCAL_URL
from bot.operations.progress import SILENT, Progress
from bot.operations.storage import require_data, transaction, with_stores
from bot.providers.registry import Providers
from bot.store.archive import archive_waiting
from bot.store.base import Store
from bot.store.leases import SCHEDULER_LEASE, leased, renewing
from bot.store.records import in_thread
from study.privacy.erasing import erasing
from study.roster.codes import ways_to_join
from study.roster.notes import some_of
from study.roster.people import Respondent, find_respondent, has_roster, read_roster
from study.roster.undoing import contacted_since, read_imports, undo_import
from study.roster.writing import renew_code, update_people

TRIES, PAUSE_SECONDS = 60, 0.5
_USERNAME = re.compile(r"(?:@|(?:https?://)?t\.me/)?(\w{5,32})/?", re.ASCII)


def undo_last_import(settings: Settings) -> str:
    """Returns what was done, in words. Holds the scheduler's lease, so that nobody is invited meanwhile."""

    async def undo(store: Store, database: Engine) -> str:
        await archive_waiting(store, database)
        return await in_thread(_undo, database, datetime.now(UTC))

    async def undo_in_turn(store: Store, database: Engine) -> str:
        for _ in range(TRIES):
            async with leased(store, SCHEDULER_LEASE) as lease:
                if lease:
                    return await renewing(undo(store, database), lease)
            await asyncio.sleep(PAUSE_SECONDS)
        raise UserError("The bot is busy planning, so nothing was undone. Run dietchat rounds pause, and try again.")

    return with_stores(require_data(settings), undo_in_turn)


def list_people(settings: Settings, ids: Sequence[str] = ()) -> list[Respondent]:
    """Everyone, if there are no ids."""
    with transaction(settings) as connection:
        return _find(connection, ids) if ids else read_roster(connection)


def renew_codes(settings: Settings, ids: Sequence[str]) -> list[Respondent]:
    with transaction(settings) as connection:
        return [renew_code(connection, person, datetime.now(UTC)) for person in _find(connection, ids)]


def set_active(settings: Settings, ids: Sequence[str], active: bool) -> None:
    with transaction(settings) as connection:
        changes = [(person, replace(person, active=active)) for person in _find(connection, ids)]
        update_people(connection, changes, datetime.now(UTC))


def join_links(
    settings: Settings,
    people: Sequence[Respondent],
    telegram_bot: str | None = None,
    progress: Progress = SILENT,
    local_url: str = LOCAL_URL,
) -> list[dict[str, object]]:
    """Each person's code, and the links that hold it. Without `telegram_bot`, Telegram is asked for the username."""
    providers, typed = Providers(settings), _USERNAME.fullmatch((telegram_bot or "").strip())
    if telegram_bot and not typed:
        raise UserError("--bot takes the username that you chose with @BotFather, such as our_study_bot.")

    async def public_names() -> tuple[str | None, str | None]:
        async with aclosing(providers):
            telegram = typed[1] if typed else await providers.public_name("telegram")
            return telegram, await providers.public_name("whatsapp")

    username, number = asyncio.run(public_names())
    if "telegram" in providers.channels and username is None:
        progress.warn("Telegram did not give the bot's username, so there are no Telegram links. Give it with --bot.")
    if people and not settings.public_url:
        progress.warn(
            "The web links work only on this computer, while dietchat serve runs on its usual port."
            " For links that open on a phone, set DIETCHAT_PUBLIC_URL."
        )
    ways = settings.public_url or local_url, username, number
    return [
        {"id": each.id, "channel": each.channel, "site": each.site, **ways_to_join(each.join_code, *ways)}
        for each in people
    ]


def links_to_hand_out(settings: Settings, people: Sequence[Respondent], local_url: str) -> list[dict[str, object]]:
    """The links of those who take part, beside what staff need to reach each."""
    active = [person for person in people if person.active]
    return [
        {"id": each.id, "name": each.full_name, "phone": each.phone, "language": each.language, **links}
        for each, links in zip(active, join_links(settings, active, local_url=local_url), strict=True)
    ]


def _find(connection: Connection, ids: Sequence[str]) -> list[Respondent]:
    found = {id: find_respondent(connection, id) for id in ids}
    if unknown := [id for id, person in found.items() if person is None]:
        raise UserError(f"Nobody on the roster has the id {', '.join(map(repr, unknown))}. See: dietchat roster list")
    return list(filter(None, found.values()))


def _undo(database: Engine, now: datetime) -> str:
    with erasing(database) as connection:
        if (last := next(iter(read_imports(connection, undone=False)), None)) is None:
            raise UserError("There is no import to undo.")
        what = f"import of {last.file} on {last.at:%Y-%m-%d at %H:%M} UTC"
        if ids := contacted_since(connection, last):
            raise UserError(
                f"The {what} cannot be undone, as these have been contacted since: {some_of(ids)}."
                " Import a corrected file, or stop someone's invitations with: dietchat roster withdraw ID"
            )
        removed, changed = undo_import(connection, last, now)
        left = "" if has_roster(connection) else " There is now no roster, so a running bot interviews whoever writes."
    return f"Undid the {what}: {removed:,} removed, {changed:,} changed back.{left}"
