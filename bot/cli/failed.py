"""`dietchat failed`."""

import json
from collections import Counter
from typing import Annotated

import typer

from bot.cli.options import JsonLines, command_group
from bot.cli.output import TerminalProgress, print_json_lines
from bot.config.settings import load_settings

app = command_group("List the messages that could not be delivered, and send them again.", "failed list")

RESULTS = {
    "queued": "queued for the running bot to send",
    "stale": "skipped: the interview has moved on or expired",
    "opted_out": "skipped: she opted out",
    "needs_template": "skipped: WhatsApp takes none until she writes",
}


@app.command("list")
def list_failed(as_json: JsonLines = False) -> None:
    """List the messages that finally failed, oldest first. Phone numbers are left out.

    Example: dietchat failed list
    """
    from bot.operations import failed

    failures = failed.list_failed(load_settings(), TerminalProgress())
    for failure in failures:
        channel, at = failure.address.partition(":")[0], failure.at.isoformat(timespec="seconds")
        about = {"id": failure.id, "at": at, "channel": channel, "kind": failure.kind, "reason": failure.reason}
        typer.echo(json.dumps(about | {"interview": failure.interview_id}) if as_json else "  ".join(about.values()))
    typer.echo(f"{len(failures)} failed message{'' if len(failures) == 1 else 's'}.", err=True)


@app.command("resend")
def resend_failed(
    ids: Annotated[list[str] | None, typer.Argument(help="Ids from the list. With none, all of them.")] = None,
    as_json: JsonLines = False,
) -> None:
    """Send failed messages again, except stale questions and to people who opted out.

    Example: dietchat failed resend
    """
    from bot.operations import failed

    with TerminalProgress() as progress:
        results = failed.resend_failed(load_settings(), set(ids or ()), progress)
    if as_json:
        print_json_lines({"id": id, "result": result} for id, result in results.items())
    else:
        lines = [f"{count} {RESULTS[result]}." for result, count in Counter(results.values()).items()]
        typer.echo("\n".join(lines) or "No message has failed.")
