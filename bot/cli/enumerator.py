"""`dietchat enumerator`: the people who interview by phone."""

from typing import Annotated

import typer

from bot.cli.options import BotName, JsonLines, command_group
from bot.cli.output import TerminalProgress, print_json, print_listing
from bot.config.context import load_context
from bot.config.settings import load_settings

app = command_group("Invite, list and revoke the enumerators who interview by phone.", "enumerator invite E1 --lang fr")

Id = Annotated[str, typer.Argument(help="Her id, as in the roster's `enumerator` column.")]

_WAYS = {"telegram_link": "Telegram", "whatsapp_link": "WhatsApp", "join_code": "Code"}


@app.command()
def invite(
    id: Id,
    lang: Annotated[
        str | None, typer.Option(help="Her own language. Default: as before, or the study's first.")
    ] = None,
    days: Annotated[int, typer.Option(min=1, max=90, help="For how long the invitation holds.")] = 7,
    bot: BotName = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the code and links as JSON.")] = False,
) -> None:
    """Make the code and links with which she joins, once. Invite her again to move her to another phone.

    Example: dietchat enumerator invite E1 --lang fr
    """
    from bot.operations.enumerators import invite_enumerator

    settings = load_settings()
    invited = invite_enumerator(settings, load_context(settings), id, lang, days, bot, TerminalProgress())
    id, language, until, links, has_phone = invited
    if as_json:
        print_json({"id": id, "language": language, "invited_until": until.isoformat(timespec="seconds"), **links})
        return
    typer.echo(f"Send {id} one of these, privately. It works once, until {until:%Y-%m-%d %H:%M} UTC.")
    typer.echo("\n".join(f"  {name:9} {links[key]}" for key, name in _WAYS.items() if links[key]))
    typer.echo("She can send the code by SMS, or type it in any chat with the bot.")
    if has_phone:
        typer.echo("Her present phone works until then. If it is lost, revoke her and then invite her again.")


@app.command("list")
def list_(as_json: JsonLines = False) -> None:
    """Show each enumerator, whether she has joined, and how many people she has.

    Example: dietchat enumerator list
    """
    from bot.operations.enumerators import list_enumerators

    rows = list_enumerators(load_settings(), TerminalProgress())
    print_listing(rows, as_json, "There are no enumerators. Add one with: dietchat enumerator invite ID")


@app.command()
def revoke(id: Id) -> None:
    """Shut her out from her next message on, and cancel her invitation. What she has recorded is kept.

    Example: dietchat enumerator revoke E1
    """
    from bot.operations.enumerators import revoke_enumerator

    typer.echo(f"Revoked {revoke_enumerator(load_settings(), id, TerminalProgress())}.")
