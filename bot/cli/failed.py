"""`dietchat failed`."""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from bot.config.settings import Settings
    from study.failures import Failure

app = typer.Typer(
    help="List the messages that could not be delivered, and send them again.",
    epilog="Example: dietchat failed list",
    no_args_is_help=True,
)
AsJson = Annotated[bool, typer.Option("--json", help="A JSON line a message.")]

RESULTS = {
    "queued": "queued for the running bot to send",
    "stale": "skipped: the interview has moved on or expired",
    "opted_out": "skipped: she opted out",
    "needs_template": "skipped: WhatsApp takes none until she writes",
}


@app.command("list")
def list_failed(as_json: AsJson = False) -> None:
    """List the messages that finally failed, oldest first. Phone numbers are left out.

    Example: dietchat failed list
    """
    from study.failures import read_failures

    count = 0
    with _storage() as (_, database):
        for failure in read_failures(database):
            count += 1
            channel, at = failure.address.partition(":")[0], failure.at.isoformat(timespec="seconds")
            about = {"id": failure.id, "at": at, "channel": channel, "kind": failure.kind, "reason": failure.reason}
            typer.echo(
                json.dumps(about | {"interview": failure.interview_id}) if as_json else "  ".join(about.values())
            )
    typer.echo(f"{count} failed message{'' if count == 1 else 's'}.", err=True)


@app.command("resend")
def resend_failed(
    ids: Annotated[list[str] | None, typer.Argument(help="Ids from the list. With none, all of them.")] = None,
    as_json: AsJson = False,
) -> None:
    """Send failed messages again, except stale questions and to people who opted out.

    Example: dietchat failed resend
    """
    from study.failures import read_failures

    wanted = set(ids or ())
    with _storage() as (settings, database):
        failures = [failure for failure in read_failures(database) if not wanted or failure.id in wanted]
        if unknown := wanted - {failure.id for failure in failures}:
            raise UserError(f"No failed message has the id {min(unknown)}. See: dietchat failed list")
        results = asyncio.run(_resend(settings, database, failures))
    if as_json:
        for id, result in results.items():
            typer.echo(json.dumps({"id": id, "result": result}))
    else:
        lines = [f"{count} {RESULTS[result]}." for result, count in Counter(results.values()).items()]
        typer.echo("\n".join(lines) or "No message has failed.")


async def _resend(settings: "Settings", database: "Engine", failures: list["Failure"]) -> dict[str, str]:
    from rich.console import Console
    from rich.progress import track

    from bot.conversation.repository import Conversations
    from bot.operations.failed import resend
    from bot.store.connect import open_store
    from study.failures import mark_resent

    results: dict[str, str] = {}
    clock = partial(datetime.now, UTC)
    async with open_store(settings) as store:
        ledger = Conversations(store, clock)
        for failure in track(failures, "Queueing", console=Console(stderr=True), disable=not sys.stderr.isatty()):
            results[failure.id] = await resend(ledger, failure)
            if results[failure.id] == "queued":
                mark_resent(database, failure.id, clock())
    return results


@contextmanager
def _storage() -> Iterator[tuple["Settings", "Engine"]]:
    from bot.config.settings import load_settings
    from bot.operations.storage import database_of, require_data, save_waiting_events
    from bot.store.base import StoreUnavailable

    settings = load_settings()
    require_data(settings)
    try:
        with database_of(settings) as database:
            save_waiting_events(settings, database)
            yield settings, database
    except StoreUnavailable as error:
        raise UserError(f"{error}\nCheck DIETCHAT_{'REDIS_URL' if settings.redis_url else 'DATA_DIR'}.") from None
