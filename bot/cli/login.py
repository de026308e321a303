"""`dietchat login`."""

import json
import sys
from typing import Annotated

import typer

from bot.cli.options import JsonLines, command_group
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.logins import plain_name, read_logins, remove_login, set_login
from bot.operations.roles import Role
from bot.operations.storage import database_of, require_data
from study.scope import Scope

app = command_group("Choose who may open the dashboard.", "login add amina --role supervisor")
Name = Annotated[str, typer.Argument(help="One word. It is recorded with each food that this user classifies.")]


@app.command()
def add(
    name: Name,
    role: Annotated[
        Role | None, typer.Option(help="What the user may do. A new login is an analyst, who sees only figures.")
    ] = None,
    country: Annotated[list[str] | None, typer.Option(help="Limit a supervisor to this country. Repeatable.")] = None,
    site: Annotated[list[str] | None, typer.Option(help="Limit a supervisor to this site. Repeatable.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the password, and any role or limits that you give.")
    ] = False,
) -> None:
    """Add a user. The password is asked for, or read from a pipe.

    Example: dietchat login add amina --role supervisor --country KE
    """
    settings, name = load_settings(), plain_name(name)
    scope = Scope(countries=tuple(each.upper() for each in country or ()), values=tuple(site or ()))
    with database_of(settings) as database:
        if name in read_logins(database) and not force:
            raise UserError(f"There is already a login called {name}. To give it a new password, add --force.")
        if sys.stdin.isatty():
            password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        else:
            password = sys.stdin.readline().rstrip("\r\n")
        login = set_login(database, name, password, role, scope if scope.is_limited else None)
    where = settings.public_url or "http://127.0.0.1:8000"
    typer.echo(f"{name} can log in as {login.role} at {where}/dashboard/ while dietchat serve runs.")


@app.command()
def remove(name: Name) -> None:
    """Remove a user, who is logged out at once. Past decisions keep the name.

    Example: dietchat login remove amina
    """
    with database_of(require_data(load_settings())) as database:
        if not remove_login(database, plain_name(name)):
            raise UserError(f"There is no login called {name}. See dietchat login list.")
    typer.echo(f"Removed {plain_name(name)}.")


@app.command("list")
def list_logins(as_json: JsonLines = False) -> None:
    """List the users.

    Example: dietchat login list
    """
    with database_of(require_data(load_settings())) as database:
        logins = read_logins(database)
    for name, login in logins.items():
        scope = login.scope.model_dump(exclude={"version"}) if login.scope.is_limited else None
        limits = (*login.scope.countries, *login.scope.values)
        row = {"name": name, "role": login.role, "scope": scope}
        typer.echo(json.dumps(row) if as_json else "  ".join((name, login.role, *limits)))
    if not logins:
        typer.echo("There is no login yet. dietchat serve prints a link that makes the first.", err=True)
