"""`dietchat login`."""

import json
import sys
from typing import Annotated

import typer

from bot.cli.options import JsonLines
from bot.config.settings import load_settings
from bot.errors import UserError

app = typer.Typer(
    help="Choose who may open the dashboard.", epilog="Example: dietchat login add supervisor", no_args_is_help=True
)
Name = Annotated[str, typer.Argument(help="One word. It is recorded with each food that this user classifies.")]


@app.command()
def add(name: Name, force: Annotated[bool, typer.Option("--force", help="Replace the password.")] = False) -> None:
    """Add a user. The password is asked for, or read from a pipe.

    Example: dietchat login add supervisor
    """
    from bot.operations.logins import plain_name, read_logins, set_login
    from bot.operations.storage import database_of

    settings, name = load_settings(), plain_name(name)
    with database_of(settings) as database:
        if name in read_logins(database) and not force:
            raise UserError(f"There is already a login called {name}. To give it a new password, add --force.")
        if sys.stdin.isatty():
            password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        else:
            password = sys.stdin.readline().rstrip("\r\n")
        set_login(database, name, password)
    where = settings.public_url or "http://127.0.0.1:8000"
    typer.echo(f"{name} can log in at {where}/dashboard/ while dietchat serve runs.")


@app.command()
def remove(name: Name) -> None:
    """Remove a user, who is logged out at once. Past decisions keep the name.

    Example: dietchat login remove supervisor
    """
    from bot.operations.logins import plain_name, remove_login
    from bot.operations.storage import database_of, require_data

    with database_of(require_data(load_settings())) as database:
        if not remove_login(database, plain_name(name)):
            raise UserError(f"There is no login called {name}. See dietchat login list.")
    typer.echo(f"Removed {plain_name(name)}.")


@app.command("list")
def list_logins(as_json: JsonLines = False) -> None:
    """List the users.

    Example: dietchat login list
    """
    from bot.operations.logins import read_logins
    from bot.operations.storage import database_of, require_data

    with database_of(require_data(load_settings())) as database:
        names = list(read_logins(database))
    for name in names:
        typer.echo(json.dumps({"name": name}) if as_json else name)
    if not names:
        typer.echo("There is no login, so the dashboard is shut. Run: dietchat login add NAME", err=True)
