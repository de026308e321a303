"""`dietchat roster`: the people of a study."""

import asyncio
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.asking import confirmed
from bot.errors import UserError, check_output
from spreadsheets.private_file import private_file
from spreadsheets.writer import CSV_ENCODING, write_csv

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from study.roster.people import Respondent

app = typer.Typer(
    help="Import and list the people of a study.",
    epilog="Example: dietchat roster import women.xlsx --country KE",
    no_args_is_help=True,
)

JsonLines = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each person.")]
BotName = Annotated[str | None, typer.Option(help="The Telegram bot's username. Default: ask Telegram.")]

_WIDEST = 70


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A CSV or Excel table with `id`, `phone` and any other columns.")],
    country: Annotated[str | None, typer.Option(help="The country of national numbers, such as KE.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    sheet: Annotated[str | None, typer.Option(help="The sheet to read, if several hold such a table.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print what changed as JSON.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Import it even if it looks like a mistake.")] = False,
) -> None:
    """Add the people in a file, and update those who are already there. A file with an error changes nothing.

    Example: dietchat roster import women.xlsx --country KE --dry-run
    """
    from bot.operations.roster import import_file, summary
    from study.roster.importing import Unconfirmed

    try:
        outcome = import_file(file, sheet, country, dry_run=dry_run, confirmed=yes)
    except Unconfirmed as error:
        doubts = "".join([f"{file} may hold a mistake:", *(f"\n  {fault.message}" for fault in error.faults)])
        if not confirmed(doubts, "Import it all the same?"):
            raise UserError(f"{doubts}\nNothing was imported. If the file is right, add --yes.") from None
        outcome = import_file(file, sheet, country, dry_run=False, confirmed=True)
    typer.echo(json.dumps({"dry_run": dry_run, **asdict(outcome)}) if as_json else summary(outcome, dry_run=dry_run))
    for note in outcome.notes:
        typer.echo(f"Note: {note}", err=True)


@app.command()
def undo() -> None:
    """Take back the last import, while nobody in it has been contacted. Run it again for the one before.

    Example: dietchat roster undo
    """
    from bot.config.settings import load_settings
    from bot.operations.roster import undo_last_import
    from bot.operations.storage import database_of, require_data
    from bot.store.base import StoreUnavailable
    from bot.store.connect import open_store

    settings = load_settings()
    require_data(settings)

    async def run() -> str:
        with database_of(settings) as database:
            async with open_store(settings) as store:
                return await undo_last_import(store, database, datetime.now(UTC))

    try:
        typer.echo(asyncio.run(run()))
    except StoreUnavailable as error:
        raise UserError(f"{error}\nRun dietchat doctor, then this command again.") from None


@app.command("list")
def list_(as_json: JsonLines = False) -> None:
    """Show everyone on the roster, with all her columns.

    Example: dietchat roster list --json
    """
    with _roster() as connection:
        rows = [person.as_row() for person in _people(connection, [])]
    blank = dict.fromkeys(column for row in rows for column in row)
    _show([blank | row for row in rows], as_json)


@app.command()
def links(
    ids: Annotated[list[str] | None, typer.Argument(help="Only these people. Default: all who take part.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the table to this CSV file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
    bot: BotName = None,
    as_json: JsonLines = False,
) -> None:
    """Give each person's code, and her links to Telegram and WhatsApp. Whoever has them can answer as her.

    Example: dietchat roster links --output links.csv
    """
    from bot.operations.roster import join_links

    if output:
        if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise UserError(f"--output writes CSV, which Excel opens: call it {output.with_suffix('.csv')}")
        check_output(output, force=force)
    with _roster() as connection:
        people = [person for person in _people(connection, ids or []) if person.active or ids]
    rows = join_links(people, bot)
    if output and rows:
        try:
            with private_file(output) as partial, partial.open("w", encoding=CSV_ENCODING, newline="") as file:
                write_csv(file, rows[0], (row.values() for row in rows))
        except OSError as error:
            raise UserError(f"{output} cannot be written: {error.strerror}") from None
        typer.echo(f"Wrote the links to {output}. Keep it private.", err=as_json)
    if as_json or not (output and rows):
        _show(rows, as_json)


@app.command()
def renew(
    ids: Annotated[list[str], typer.Argument(help="One id or more.")], bot: BotName = None, as_json: JsonLines = False
) -> None:
    """Give someone a new code, and cut off every chat that joined with her old one.

    Example: dietchat roster renew 007
    """
    from bot.operations.roster import join_links
    from study.roster.writing import renew_code

    with _roster() as connection:
        people = [renew_code(connection, person, datetime.now(UTC)) for person in _people(connection, ids)]
    _show(join_links(people, bot), as_json)


@app.command()
def withdraw(
    ids: Annotated[list[str], typer.Argument(help="One id or more.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take them back into the study.")] = False,
) -> None:
    """Invite and interview someone no more. Her answers so far are kept.

    Example: dietchat roster withdraw 007 012
    """
    from study.roster.notes import some_of
    from study.roster.writing import update_people

    with _roster() as connection:
        changes = [(person, replace(person, active=undo)) for person in _people(connection, ids)]
        update_people(connection, changes, datetime.now(UTC))
    typer.echo(f"{'Taking part again' if undo else 'Withdrawn'}: {some_of(ids)}.")


@contextmanager
def _roster() -> Iterator["Connection"]:
    from bot.config.settings import load_settings
    from bot.operations.storage import database_of
    from study.database import reaching_database

    with database_of(load_settings()) as database, reaching_database(), database.begin() as connection:
        yield connection


def _people(connection: "Connection", ids: Sequence[str]) -> list["Respondent"]:
    """Everyone, if there are no ids."""
    from study.roster.people import find_respondent, read_roster

    found = {id: find_respondent(connection, id) for id in ids}
    if unknown := [id for id, person in found.items() if person is None]:
        raise UserError(f"Nobody on the roster has the id {', '.join(map(repr, unknown))}. See: dietchat roster list")
    return list(filter(None, found.values())) or read_roster(connection)


def _show(rows: Sequence[Mapping[str, object]], as_json: bool) -> None:
    if not rows:
        typer.echo("There is nobody to show. Add people with: dietchat roster import FILE", err=True)
    elif as_json:
        sys.stdout.writelines(f"{json.dumps(row)}\n" for row in rows)
    else:
        columns = [[name, *(_cell(row[name]) for row in rows)] for name in rows[0]]
        used = [(cells, min(_WIDEST, max(map(len, cells)))) for cells in columns if any(cells[1:])]
        lines = ("  ".join(cells[at].ljust(width) for cells, width in used).rstrip() for at in range(len(rows) + 1))
        typer.echo("\n".join(lines))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
