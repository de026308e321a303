"""`dietchat webhook`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from bot.cli.options import JsonLines, command_group
from bot.cli.output import print_json_lines
from bot.config.settings import load_settings

app = command_group(
    "List the announcements that the webhook's receiver did not take, and send them again.", "webhook failed"
)


@app.command()
def failed(as_json: JsonLines = False) -> None:
    """List those that were given up (failed), then those that are still being tried (waiting).

    Example: dietchat webhook failed
    """
    from bot.operations.failed import failed_announcements

    found = failed_announcements(load_settings())
    for status, announcements in found.items():
        for each in announcements:
            at = each.at.isoformat(timespec="seconds")
            line = f"{each.id}  {at}  {status} after {each.attempts}: {each.reason}"
            typer.echo(json.dumps(asdict(each) | {"at": at, "status": status}) if as_json else line)
    typer.echo(f"{len(found['failed'])} given up, {len(found['waiting'])} still being tried.", err=True)


@app.command()
def resend(
    ids: Annotated[list[str] | None, typer.Argument(help="Ids from the list. With none, all of them.")] = None,
    as_json: JsonLines = False,
) -> None:
    """Have the running bot try them again now, under the same ids.

    Example: dietchat webhook resend
    """
    from bot.operations.failed import resend_announcements

    chosen = resend_announcements(load_settings(), ids or ())
    if as_json:
        print_json_lines({"id": id, "result": "queued"} for id in chosen)
    else:
        typer.echo(f"{len(chosen)} queued for the running bot to send." if chosen else "No announcement has failed.")
