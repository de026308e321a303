"""`dietchat backup` and `dietchat restore`."""

import asyncio
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.output import TerminalProgress, confirmed, print_counts
from bot.config.context import load_context
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.storage import is_before_first_message, require_conversations, require_data

if TYPE_CHECKING:
    from bot.operations.backup.file import BackupFile
    from study.privacy.marks import Erasure

_QUESTION = "Are you sure that nobody has been erased since, by you or at her own request?"
_ADVICE = (
    "Nothing was restored. Give your latest erasures.json with --erasures, or --yes if nobody has been erased since."
)


def backup(
    file: Annotated[
        Path,
        typer.Argument(
            help="The file to write. An earlier backup is replaced, unless it has what the stores have lost."
        ),
    ],
) -> None:
    """Copy the conversations, opt-outs and all records to one file. The bot may be running.

    Example: dietchat backup monday.jsonl.gz
    """
    from bot.operations.backup.taking import take_backup

    settings = require_data(load_settings())
    if not is_before_first_message(settings):
        require_conversations(settings)
    with TerminalProgress() as progress:
        taken = asyncio.run(take_backup(settings, file, datetime.now(UTC), progress))
    typer.echo(f"Wrote {file}. It holds phone numbers and answers, so keep it as safe as the database.")
    print_counts(taken)


def restore(
    file: Annotated[Path, typer.Argument(help="A file that dietchat backup wrote.")],
    merge: Annotated[
        bool, typer.Option("--merge", help="Restore into stores that hold data. What is newer there is kept.")
    ] = False,
    erasures: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A copy of erasures.json, if the data folder was lost too."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm that nobody was erased after the backup.")] = False,
) -> None:
    """Put a backup into the stores that the settings name, of either kind. Stop the bot first.

    Example: dietchat restore monday.jsonl.gz
    """
    from bot.erasure.lists import read_list
    from bot.operations.backup.file import reading
    from bot.operations.backup.restoring import ErasuresUnknown, restore_backup

    settings, erased = load_settings(), read_list(erasures) if erasures else [] if yes else None

    def run(saved: "BackupFile", erased: "list[Erasure] | None") -> dict[str, int]:
        with TerminalProgress() as progress:
            return asyncio.run(
                restore_backup(settings, load_context(settings), saved, merge, datetime.now(UTC), progress, erased)
            )

    with reading(file) as saved:
        if not (saved.header.erasures or merge or erased is not None or settings.erasures_file.exists()):
            _ask_about_unlisted_backup()
        try:
            restored = run(saved, erased)
        except ErasuresUnknown as error:
            if not confirmed(str(error), _QUESTION):
                raise UserError(f"{error}\n{_ADVICE}") from None
            restored = run(saved, [])
    typer.echo(f"Restored the backup of {saved.header.taken_at:%Y-%m-%d %H:%M} UTC.")
    print_counts(restored)


def _ask_about_unlisted_backup() -> None:
    """Confirms a backup of version 0.1.0, which has no list of erasures. A script only gets a warning."""
    reason = "This backup has no list of later erasures, so anyone who was erased after it comes back."
    if not sys.stdin.isatty():
        typer.echo(f"Warning: {reason} To leave them out, restore again with --merge --erasures FILE.", err=True)
    elif not confirmed(reason, _QUESTION):
        raise UserError(_ADVICE)
