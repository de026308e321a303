"""Inviting, listing and revoking the enumerators who interview by phone."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from bot.config.context import known_language
from bot.config.settings import Settings
from bot.errors import UserError
from bot.operations.progress import SILENT, Progress
from bot.operations.roster import join_links
from bot.operations.storage import transaction
from dialogues.engine.context import Context
from study.enumerators import staff
from study.enumerators.assignments import assigned, gaps, spellings
from study.roster.codes import new_code
from study.roster.people import Respondent

_LONGEST_ID = 60


class Invited(NamedTuple):
    id: str
    language: str
    until: datetime
    links: dict[str, object]
    # The enumerator has joined before, and that phone works until the new code is used.
    has_phone: bool


def invite_enumerator(
    settings: Settings,
    context: Context,
    id: str,
    language: str | None = None,
    days: int = 7,
    telegram_bot: str | None = None,
    progress: Progress = SILENT,
) -> Invited:
    """The language defaults to the enumerator's previous one, or else the study's first."""
    id = " ".join(id.split())
    if not (0 < len(id) <= _LONGEST_ID and id.isprintable()):
        raise UserError(f"An enumerator's id has 1 to {_LONGEST_ID} printable characters, such as E1.")
    code, until = new_code(), datetime.now(UTC) + timedelta(days=days)
    (row,) = join_links(settings, [Respondent(id, code)], telegram_bot, progress)
    with transaction(settings) as connection:
        known, names = staff.find_enumerator(connection, id), spellings(assigned(connection), id)
        id = known.id if known else next(iter(names), id)
        language = known_language(context, language or (known.language if known else context.options.languages[0]))
        staff.invite(connection, id, language, code, until)
        progress.warn(*gaps(connection))
    if not names:
        progress.warn(f"nobody on the roster has {id} in the column `enumerator`.")
    links = {key: row[key] for key in ("join_code", "telegram_link", "whatsapp_link")}
    return Invited(id, language, until, links, bool(known and known.address))


def list_enumerators(settings: Settings, progress: Progress = SILENT) -> list[dict[str, object]]:
    with transaction(settings) as connection:
        counts = assigned(connection)
        progress.warn(*gaps(connection))
        return [
            {
                "id": each.id,
                "status": each.status(datetime.now(UTC)),
                "channel": each.address and each.address.partition(":")[0],
                "people": sum(counts[name] for name in spellings(counts, each.id)),
                "joined_at": each.joined_at and each.joined_at.isoformat(timespec="seconds"),
                "invited_until": each.invited_until and each.invited_until.isoformat(timespec="seconds"),
            }
            for each in staff.read_enumerators(connection)
        ]


def revoke_enumerator(settings: Settings, id: str, progress: Progress = SILENT) -> str:
    """Returns the id as it is stored."""
    with transaction(settings) as connection:
        if (known := staff.find_enumerator(connection, id)) is None:
            raise UserError(f"No enumerator has the id {id!r}. See: dietchat enumerator list")
        staff.revoke(connection, known.id)
        progress.warn(*gaps(connection))
    return known.id
