"""`dietchat enumerator`: those who interview by phone."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.roster import BotName
from bot.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Connection

app = typer.Typer(
    help="Invite, list and revoke the enumerators who interview by phone.",
    epilog="Example: dietchat enumerator invite E1 --lang fr",
    no_args_is_help=True,
)

Id = Annotated[str, typer.Argument(help="Her id, as in the roster's `enumerator` column.")]

_LONGEST_ID = 60
_WIDTH = 160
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
    from bot.operations.roster import join_links
    from study.enumerators import staff
    from study.enumerators.assignments import assigned, spellings
    from study.roster.codes import new_code
    from study.roster.people import Respondent

    id = " ".join(id.split())
    if not (0 < len(id) <= _LONGEST_ID and id.isprintable()):
        raise UserError(f"An enumerator's id has 1 to {_LONGEST_ID} printable characters, such as E1.")
    code, until = new_code(), datetime.now(UTC) + timedelta(days=days)
    links = {key: value for key, value in join_links([Respondent(id, code)], bot)[0].items() if key in _WAYS}
    with _connected() as connection:
        known, counts = staff.find_enumerator(connection, id), assigned(connection)
        names = spellings(counts, id)
        id = known.id if known else next(iter(names), id)
        language = _language(lang or (known.language if known else None))
        staff.invite(connection, id, language, code, until)
        _warn(connection)
    if not names:
        typer.echo(f"Warning: nobody on the roster has {id} in the column `enumerator`.", err=True)
    if as_json:
        typer.echo(json.dumps({"id": id, "language": language, "invited_until": _time(until), **links}))
        return
    typer.echo(f"Send {id} one of these, privately. It works once, until {until:%Y-%m-%d %H:%M} UTC.")
    typer.echo("\n".join(f"  {name:9} {links[key]}" for key, name in _WAYS.items() if links[key]))
    typer.echo("She can send the code by SMS, or type it in any chat with the bot.")
    if known and known.address:
        typer.echo("Her present phone works until then. If it is lost, revoke her and then invite her again.")


@app.command("list")
def list_(as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False) -> None:
    """Show each enumerator, whether she has joined, and how many people she has.

    Example: dietchat enumerator list
    """
    from rich.console import Console
    from rich.table import Table

    from study.enumerators.assignments import assigned, spellings
    from study.enumerators.staff import read_enumerators

    with _connected() as connection:
        counts = assigned(connection)
        rows = [
            {
                "id": each.id,
                "status": each.status(datetime.now(UTC)),
                "channel": each.address and each.address.partition(":")[0],
                "people": sum(counts[name] for name in spellings(counts, each.id)),
                "joined_at": _time(each.joined_at),
                "invited_until": _time(each.invited_until),
            }
            for each in read_enumerators(connection)
        ]
        _warn(connection)
    if not rows:
        typer.echo("There are no enumerators. Add one with: dietchat enumerator invite ID", err=True)
    elif as_json:
        typer.echo("\n".join(map(json.dumps, rows)))
    else:
        table = Table(*rows[0], box=None, pad_edge=False)
        for row in rows:
            table.add_row(*("" if cell is None else str(cell) for cell in row.values()))
        Console(markup=False, emoji=False, width=_WIDTH).print(table)


@app.command()
def revoke(id: Id) -> None:
    """Shut her out from her next message on, and cancel her invitation. What she has recorded is kept.

    Example: dietchat enumerator revoke E1
    """
    from study.enumerators import staff

    with _connected() as connection:
        if (known := staff.find_enumerator(connection, id)) is None:
            raise UserError(f"No enumerator has the id {id!r}. See: dietchat enumerator list")
        staff.revoke(connection, known.id)
        _warn(connection)
    typer.echo(f"Revoked {known.id}.")


@contextmanager
def _connected() -> Iterator["Connection"]:
    from bot.config.settings import load_settings
    from bot.operations.storage import database_of
    from study.database import reaching_database

    with database_of(load_settings()) as database, reaching_database(), database.begin() as connection:
        yield connection


def _language(asked: str | None) -> str:
    from bot.cli.options import known_language
    from bot.config.context import load_context

    context = load_context()
    return known_language(context, asked) if asked else context.options.languages[0]


def _warn(connection: "Connection") -> None:
    from study.enumerators.assignments import gaps

    for gap in gaps(connection):
        typer.echo(f"Warning: {gap}", err=True)


def _time(at: datetime | None) -> str | None:
    return at.isoformat(timespec="seconds") if at else None
