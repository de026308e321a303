"""`dietchat erase` and `dietchat consent`."""

import asyncio
import json
import sys
from dataclasses import asdict
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from bot.config.settings import Settings
    from bot.operations.erasure import Erasing, Preview


class Kind(StrEnum):
    id = "id"
    phone = "phone"
    interview = "interview"


def erase(
    who: Annotated[str, typer.Argument(help="Her id on the roster, her phone number, or the id of an interview.")],
    kind: Annotated[Kind | None, typer.Option("--as", help="What WHO is, where it could be two things.")] = None,
    country: Annotated[str | None, typer.Option(help="For a national number, such as KE.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Erase one person for good, from both stores. It shows what would go, and asks. The bot may be running.

    Example: dietchat erase "+254 712 345678"
    """
    from bot.config.settings import load_settings
    from bot.operations.erasure import Erasing
    from bot.operations.storage import database_of, require_data
    from bot.store.base import StoreUnavailable
    from bot.store.connect import open_store

    settings = load_settings()
    require_data(settings)
    if not settings.redis_url and settings.database_url and not settings.conversations_file.exists():
        raise UserError(
            f"There is no {settings.conversations_file.resolve()}. Give this command the settings of dietchat serve."
        )

    async def run() -> None:
        with database_of(settings) as database:
            async with open_store(settings) as store:
                erasing = Erasing(settings, store, database, _countries(settings, country), lambda: datetime.now(UTC))
                await _erase(erasing, who.strip(), kind, yes)

    try:
        asyncio.run(run())
    except StoreUnavailable as error:
        raise UserError(f"{error}\nRun dietchat doctor, then this command again.") from None
    typer.echo(f"Copy {settings.erasures_file} to any backups that you keep elsewhere: a restore needs it.")


async def _erase(erasing: "Erasing", who: str, kind: Kind | None, yes: bool) -> None:
    if preview := await erasing.preview(who, kind):
        _show(preview)
        if not (yes or _agrees()):
            raise UserError("Nothing was erased. To erase without being asked, give --yes.")
        await erasing.begin(who, kind, preview.subject)
    if not await erasing.finish():
        raise UserError("She is erased, but the stores were too busy to clear the last traces. Run the command again.")
    typer.echo("Erased." if preview else "She has been erased already.")


def _show(preview: "Preview") -> None:
    people = preview.subject.people
    typer.echo(f"Of {f'respondent {min(people)}' if people else 'someone who is not on the roster'}, this would go:")
    counts = {f"rows of {table}": count for table, count in preview.rows.items()}
    for what, count in (counts | {"conversations": preview.conversations}).items():
        typer.echo(f"{count:>10,}  {what}")
    if preview.subject.shared:
        typer.echo("In a conversation that is also somebody else's, or an enumerator's, only her part goes.")


def _agrees() -> bool:
    typer.echo("Erase her? It cannot be undone. [y/N] ", nl=False)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _countries(settings: "Settings", country: str | None) -> list[str]:
    from bot.config.study_file import load_study
    from study.names import country_code

    if country:
        try:
            return [country_code(country)]
        except ValueError as error:
            raise UserError(f"--country: {error}") from None
    study = load_study()
    return list(filter(None, (*(study.countries if study else ()), settings.country)))


def consent(
    version: Annotated[str | None, typer.Argument(help="From the export's consent_version. Default: all.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON line a version.")] = False,
) -> None:
    """Print the consent texts exactly as respondents were shown them.

    Example: dietchat consent 3f2a9c1b7d40
    """
    from bot.config.settings import load_settings
    from bot.operations.storage import database_of, require_data, save_waiting_events
    from bot.store.base import StoreUnavailable
    from study.database import snapshot
    from study.privacy.consent import consent_texts

    settings, wanted = load_settings(), version and version.strip().lower()
    require_data(settings)
    with database_of(settings) as database:
        try:
            save_waiting_events(settings, database)
        except StoreUnavailable as error:
            typer.echo(f"The latest interviews may be missing. {error}", err=True)
        with snapshot(database) as connection:
            found = list(consent_texts(connection, wanted))
    if version and not found:
        raise UserError(f"No stored interview has the consent version {version}. For all of them: dietchat consent")
    for each in found:
        typer.echo(json.dumps(asdict(each)) if as_json else f"Version {each.version}\n\n{each.text}\n")
    if not found:
        typer.echo("Nobody has answered a consent question yet.", err=True)
