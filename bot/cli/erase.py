"""`dietchat erase` and `dietchat consent`."""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import JsonLines
from bot.cli.output import TerminalProgress, print_counts
from bot.config.settings import load_settings
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.operations.erasure import Preview

Kind = Literal["id", "phone", "interview"]


def erase(
    who: Annotated[str, typer.Argument(help="Her id on the roster, her phone number, or the id of an interview.")],
    kind: Annotated[Kind | None, typer.Option("--as", help="What WHO is, where it could be two things.")] = None,
    country: Annotated[str | None, typer.Option(help="For a national number, such as KE.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Erase one person for good, from both stores. It shows what would go, and asks. The bot may be running.

    Example: dietchat erase "+254 712 345678"
    """
    from bot.operations import erasure

    settings, person = load_settings(), erasure.Who(who.strip(), kind, country)
    if preview := erasure.preview_erasure(settings, person):
        _show(preview)
        if not (yes or _agrees()):
            raise UserError("Nothing was erased. To erase without being asked, give --yes.")
    erasure.erase(settings, person, preview)
    typer.echo("Erased." if preview else "She has been erased already.")
    typer.echo(f"Copy {settings.erasures_file} to any backups that you keep elsewhere: a restore needs it.")


def _show(preview: "Preview") -> None:
    people = preview.subject.people
    typer.echo(f"Of {f'respondent {min(people)}' if people else 'someone who is not on the roster'}, this would go:")
    counts = {f"rows of {table}": count for table, count in preview.rows.items()}
    print_counts(counts | {"conversations": preview.conversations})
    if preview.subject.shared:
        typer.echo("In a conversation that is also somebody else's, or an enumerator's, only her part goes.")


def _agrees() -> bool:
    typer.echo("Erase her? It cannot be undone. [y/N] ", nl=False)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def consent(
    version: Annotated[str | None, typer.Argument(help="From the export's consent_version. Default: all.")] = None,
    as_json: JsonLines = False,
) -> None:
    """Print the consent texts exactly as respondents were shown them.

    Example: dietchat consent 3f2a9c1b7d40
    """
    from bot.operations.erasure import shown_consent_texts

    found = shown_consent_texts(load_settings(), version, TerminalProgress())
    for each in found:
        typer.echo(json.dumps(asdict(each)) if as_json else f"Version {each.version}\n\n{each.text}\n")
    if not found:
        typer.echo("Nobody has answered a consent question yet.", err=True)
