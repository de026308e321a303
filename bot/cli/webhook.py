"""`dietchat webhook`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Connection

app = typer.Typer(
    help="List the announcements that the webhook's receiver did not take, and send them again.",
    epilog="Example: dietchat webhook failed",
    no_args_is_help=True,
)
AsJson = Annotated[bool, typer.Option("--json", help="A JSON line an announcement.")]


@app.command()
def failed(as_json: AsJson = False) -> None:
    """List those that were given up (failed), then those that are still being tried (waiting).

    Example: dietchat webhook failed
    """
    from study.feed.announcements import read_failing

    with _records() as connection:
        found = {status: read_failing(connection, waiting=status == "waiting") for status in ("failed", "waiting")}
    for status, announcements in found.items():
        for each in announcements:
            at = each.at.isoformat(timespec="seconds")
            line = f"{each.id}  {at}  {status} after {each.attempts}: {each.reason}"
            typer.echo(json.dumps(asdict(each) | {"at": at, "status": status}) if as_json else line)
    typer.echo(f"{len(found['failed'])} given up, {len(found['waiting'])} still being tried.", err=True)


@app.command()
def resend(
    ids: Annotated[list[str] | None, typer.Argument(help="Ids from the list. With none, all of them.")] = None,
    as_json: AsJson = False,
) -> None:
    """Have the running bot try them again now, under the same ids.

    Example: dietchat webhook resend
    """
    from study.feed.announcements import read_failing, send_again

    with _records() as connection:
        listed = [each.id for waiting in (False, True) for each in read_failing(connection, waiting=waiting)]
        if unknown := set(ids or ()).difference(listed):
            raise UserError(f"No failed announcement has the id {min(unknown)}. See: dietchat webhook failed")
        chosen = list(dict.fromkeys(ids or listed))
        send_again(connection, chosen, datetime.now(UTC))
    if as_json:
        for id in chosen:
            typer.echo(json.dumps({"id": id, "result": "queued"}))
    else:
        typer.echo(f"{len(chosen)} queued for the running bot to send." if chosen else "No announcement has failed.")


@contextmanager
def _records() -> Iterator["Connection"]:
    from bot.config.settings import load_settings
    from bot.operations.storage import database_of, require_data
    from study.database import reaching_database

    settings = load_settings()
    require_data(settings)
    with database_of(settings) as database, reaching_database(), database.begin() as connection:
        yield connection
