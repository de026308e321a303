"""`dietchat roster`: the people of a study."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import BotName, Force, JsonLines, Sheet, command_group
from bot.cli.output import TerminalProgress, confirmed, print_json_lines, print_listing, print_rows
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import check_csv_output, check_output, write_private_csv
from study.roster.importing import Unconfirmed
from study.roster.notes import some_of

if TYPE_CHECKING:
    from bot.operations.roster_import import FileOutcome

app = command_group("Import and list the people of a study.", "roster import women.xlsx --country KE")

_NOBODY = "There is nobody to show. Add people with: dietchat roster import FILE"


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A CSV or Excel table with `id`, `phone` and any other columns.")],
    country: Annotated[str | None, typer.Option(help="The country of national numbers, such as KE.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")] = False,
    sheet: Sheet = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print what changed as JSON.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Import it even if it looks like a mistake.")] = False,
    pairs: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="HEADING=COLUMN",
            help="Read a heading as this column, or ignore it if nothing follows the =. It is kept for later imports.",
        ),
    ] = None,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Import the good rows, and write the bad ones to a sheet to mend.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The .xlsx file for the bad rows. Default: beside the table.")
    ] = None,
    force: Force = False,
) -> None:
    """Add the people in a table, or in an export of KoboToolbox, ODK or SurveyCTO, and update those already there.

    Example: dietchat roster import women.xlsx --country KE --dry-run
    """
    from bot.operations.roster_import import SomeRowsBad, import_roster, name_for_bad_rows

    if output:
        if output.suffix.lower() != ".xlsx":
            raise UserError("The bad rows are written as an Excel file, so the name after --output must end in .xlsx")
        check_output(output, file, force=force)
    mapping, outcome = dict(map(_pair, pairs or ())), None
    while outcome is None:
        try:
            with TerminalProgress() as progress:
                outcome = import_roster(
                    load_settings(),
                    file,
                    sheet,
                    country,
                    mapping=mapping,
                    skip_bad=skip_bad,
                    bad_rows_file=output or name_for_bad_rows(file),
                    dry_run=dry_run,
                    confirmed=yes,
                    progress=progress,
                )
        except SomeRowsBad as error:
            if dry_run or not (skip_bad := confirmed(error.errors, f"Import {error.offer}?")):
                raise
        except Unconfirmed as error:
            doubts = "".join([f"{file} may hold a mistake:", *(f"\n  {fault.message}" for fault in error.faults)])
            if not (yes := confirmed(doubts, "Import it all the same?")):
                raise UserError(f"{doubts}\nNothing was imported. If the file is right, add --yes.") from None
    summary = _summary(outcome, country, dry_run=dry_run)
    typer.echo(json.dumps({"dry_run": dry_run, **asdict(outcome)}) if as_json else summary)
    for note in outcome.notes:
        typer.echo(f"Note: {note}", err=True)


@app.command("mapping")
def mapping_(
    headings: Annotated[list[str] | None, typer.Argument(help="With --forget, only these. Default: all.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Read these headings as if never mapped.")] = False,
    as_json: JsonLines = False,
) -> None:
    """Show or forget what --map has said that headings mean. The people on the roster stay as they are.

    Example: dietchat roster mapping --forget "contact/phone 1"
    """
    from bot.operations.roster_import import forget_mapping, kept_mapping

    if headings and not forget:
        raise UserError("Add --forget to forget these headings, or leave them out to see the whole mapping.")
    mapping = forget_mapping(load_settings(), headings or ()) if forget else kept_mapping(load_settings())
    if as_json:
        print_json_lines({"heading": each.heading, "column": each.column or None} for each in mapping)
    elif not mapping:
        typer.echo("No mapping is kept. Give one with: dietchat roster import FILE --map HEADING=COLUMN", err=True)
    elif forget:
        typer.echo(f"Forgot: {', '.join(each.heading for each in mapping)}.")
    else:
        print_rows([{"heading": each.heading, "column": each.column or "(ignored)"} for each in mapping])


@app.command()
def undo() -> None:
    """Take back the last import, while nobody in it has been contacted. Run it again for the one before.

    Example: dietchat roster undo
    """
    from bot.operations.roster import undo_last_import

    typer.echo(undo_last_import(load_settings()))


@app.command("list")
def list_(as_json: JsonLines = False) -> None:
    """Show everyone on the roster, with all her columns.

    Example: dietchat roster list --json
    """
    from bot.operations.roster import list_people

    rows = [person.as_row() for person in list_people(load_settings())]
    blank = dict.fromkeys(column for row in rows for column in row)
    print_listing([blank | row for row in rows], as_json, _NOBODY)


@app.command()
def links(
    ids: Annotated[list[str] | None, typer.Argument(help="Only these people. Default: all who take part.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the table to this CSV file.")] = None,
    force: Force = False,
    bot: BotName = None,
    as_json: JsonLines = False,
) -> None:
    """Give each person's code, and her web, Telegram and WhatsApp links. Whoever has them can answer as her.

    Example: dietchat roster links --output links.csv
    """
    from bot.operations.roster import join_links, list_people

    if output:
        check_csv_output(output, force=force)
    settings = load_settings()
    people = [person for person in list_people(settings, ids or ()) if person.active or ids]
    rows = join_links(settings, people, bot, TerminalProgress())
    if output and rows:
        write_private_csv(output, rows[0], (row.values() for row in rows))
        typer.echo(f"Wrote the links to {output}. Keep it private.", err=as_json)
    if as_json or not (output and rows):
        print_listing(rows, as_json, _NOBODY)


@app.command()
def renew(
    ids: Annotated[list[str], typer.Argument(help="One id or more.")], bot: BotName = None, as_json: JsonLines = False
) -> None:
    """Give someone a new code and links, and cut off her old link and every chat that joined with her old code.

    Example: dietchat roster renew 007
    """
    from bot.operations.roster import join_links, renew_codes

    settings = load_settings()
    print_listing(join_links(settings, renew_codes(settings, ids), bot, TerminalProgress()), as_json, _NOBODY)


@app.command()
def withdraw(
    ids: Annotated[list[str], typer.Argument(help="One id or more.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take them back into the study.")] = False,
) -> None:
    """Invite and interview someone no more. Her answers so far are kept.

    Example: dietchat roster withdraw 007 012
    """
    from bot.operations.roster import set_active

    set_active(load_settings(), ids, undo)
    typer.echo(f"{'Taking part again' if undo else 'Withdrawn'}: {some_of(ids)}.")


def _pair(text: str) -> tuple[str, str]:
    heading, sign, column = text.rpartition("=")
    if not (sign and heading.strip()):
        raise UserError(f'--map takes a heading, = and a column, such as --map "contact/phone 1=phone", not {text!r}.')
    return heading, column


def _summary(outcome: "FileOutcome", country: str | None, *, dry_run: bool) -> str:

    counts = f"{len(outcome.added):,} added, {len(outcome.changed):,} changed, {len(outcome.unchanged):,} unchanged."
    lines = [f"Dry run, so nothing was saved. It would leave {counts}" if dry_run else counts]
    for column, ids in outcome.changed_by_column().items():
        lines.append(f"  {column} changed for {some_of(ids)}")
    if rows := [str(each.row) for each in outcome.bad_rows]:
        again = shlex.join([str(outcome.bad_rows_file), *(["--country", country] if country else [])])
        lines.append(f"Bad rows, left out: {len(rows):,} ({'rows' if rows[1:] else 'row'} {some_of(rows)}).")
        lines.append(
            f"They would be written to {outcome.bad_rows_file}, each with its reason."
            if dry_run
            else f"They are in {outcome.bad_rows_file}, each with its reason. Keep it private, mend it, and run:"
            f"\n  dietchat roster import {again}"
        )
    if outcome.erased:
        lines.append(f"Erased before, and so left out: {len(outcome.erased):,}.")
    if outcome.absent:
        lines.append(f"Not in this file, and left as they are: {outcome.absent:,}.")
    if dry_run and outcome.doubts:
        lines += ["It would first ask you to confirm this:", *(f"  {doubt}" for doubt in outcome.doubts)]
    return "\n".join(lines)
