"""`dietchat payments`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Force, JsonLines, Sheet, command_group
from bot.cli.output import TerminalProgress, print_json_lines, print_rows
from bot.config.places import named_country
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import check_csv_output
from dialogues.engine.incentive import plain_amount
from study.payments.states import STATES

app = command_group(
    "List the airtime that is owed and paid, pay it from a list, and settle what is uncertain.", "payments list"
)

Ids = Annotated[list[str] | None, typer.Argument(help="Ids from dietchat payments list.")]


@app.command("list")
def list_payments(
    state: Annotated[str | None, typer.Option(help="Only those in this state, such as uncertain.")] = None,
    as_json: JsonLines = False,
) -> None:
    """List the payments, oldest first, and each country's totals against its budget. Phone numbers are left out.

    Example: dietchat payments list --state uncertain
    """
    from bot.operations import payments

    if (state := state and state.lower()) not in (None, *STATES):
        raise UserError(f"--state is one of: {', '.join(STATES)}.")
    listed, totals = payments.list_payments(load_settings(), state, TerminalProgress())
    if as_json:
        print_json_lines(map(payments.as_row, listed))
        return
    if listed:
        print_rows(list(map(payments.as_row, listed)))
    else:
        typer.echo("There are no such payments." if state else "There are no payments.")
    for total in totals:
        paid, owed, held, left = map(plain_amount, (total.paid, total.owed, total.promised, total.left))
        budget = "no budget" if total.budget is None else f"{left} left of {plain_amount(total.budget)}"
        typer.echo(f"{total.country}, in {total.currency}: {paid} paid, {owed} owed, {held} promised, {budget}.")


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="The CSV file to write. It holds phone numbers.")],
    country: Annotated[list[str] | None, typer.Option(help="Only this country. Repeat it for several.")] = None,
    again: Annotated[
        bool, typer.Option("--again", help="List what earlier lists hold and is not marked paid.")
    ] = False,
    force: Force = False,
) -> None:
    """Write a list of what is owed, for you to pay. The bot then leaves those payments alone.

    Example: dietchat payments export to-pay.csv
    """
    from bot.operations.payments import export_payments

    check_csv_output(file, force=force)
    count = export_payments(load_settings(), file, list(map(named_country, country or ())), again, TerminalProgress())
    typer.echo(f"Wrote {file}. Payments in it: {count:,}. Write yes in the column paid as you pay each, then run:")
    typer.echo(f"dietchat payments mark-paid --file {file}")


@app.command("mark-paid")
def mark_paid(
    ids: Ids = None,
    file: Annotated[Path | None, typer.Option(help="An exported list, as CSV or Excel, with yes under paid.")] = None,
    every_row: Annotated[
        bool, typer.Option("--all", help="Count the file's rows with nothing under paid too.")
    ] = False,
    sheet: Sheet = None,
    as_json: JsonLines = False,
) -> None:
    """Record that payments were made. Doing it twice changes nothing.

    Example: dietchat payments mark-paid --file to-pay.csv
    """
    from bot.operations import payments

    if not (ids or file):
        raise UserError("Give the ids of the payments, or an exported list with --file.")
    results = payments.mark_paid(
        load_settings(), [*(ids or ()), *(payments.paid_in(file, sheet, every_row) if file else ())]
    )
    if as_json:
        print_json_lines({"id": id, "result": result} for id, result in results.items())
    else:
        typer.echo(
            " ".join(f"{result.capitalize()}: {count:,}." for result, count in Counter(results.values()).items())
        )


@app.command()
def retry(
    ids: Ids = None,
    failed: Annotated[bool, typer.Option("--failed", help="Every payment that the gateway refused.")] = False,
    as_json: JsonLines = False,
) -> None:
    """Have payments made again. Check first that an uncertain or exported one was not paid.

    Example: dietchat payments retry --failed
    """
    from bot.operations import payments

    if not (ids or failed):
        raise UserError("Give the ids of the payments that were not paid, or --failed.")
    waiting = payments.retry(load_settings(), ids or (), failed)
    if as_json:
        print_json_lines({"id": id, "result": "waiting"} for id in waiting)
    else:
        typer.echo(f"Waiting to be paid again: {len(waiting):,}.")
