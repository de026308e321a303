"""`dietchat export`."""

import sys
from datetime import datetime
from typing import Annotated, Literal

from typer import Option

from bot.cli.options import Force, known_instrument
from bot.cli.output import TerminalProgress
from bot.config.settings import load_settings
from bot.operations.export import export_data, target_of
from bot.operations.files import check_output
from study.results import Filters


def export(
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="PATH", help="A .csv, .xlsx, .dta or .sav file, or a folder. Default: stdout."
        ),
    ] = None,
    table: Annotated[
        str | None,
        Option(
            help="interviews, amounts, foods, contacts, calcium, mesa or codebook."
            " Default: interviews, or all for a workbook or folder."
        ),
    ] = None,
    every_table: Annotated[bool, Option("--all", help="Every table, into the folder or workbook of --output.")] = False,
    format: Annotated[
        Literal["csv", "excel", "xlsx", "stata", "dta", "spss", "sav"] | None,
        Option(case_sensitive=False, help="Default: as the file's name says, or else CSV."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="A JSON line an interview, with each food and amount.")] = False,
    unfinished: Annotated[bool, Option("--unfinished", help="Add unfinished interviews, with no score.")] = False,
    rounds: Annotated[list[str] | None, Option("--round", help="Only this round. Repeatable.")] = None,
    since: Annotated[
        datetime | None, Option("--since", "--from", formats=["%Y-%m-%d"], help="The first recalled day.")
    ] = None,
    until: Annotated[
        datetime | None, Option("--until", "--to", formats=["%Y-%m-%d"], help="The last recalled day.")
    ] = None,
    instrument: Annotated[str | None, Option(help="Only this instrument, such as gdqs, calcium or mesa.")] = None,
    columns: Annotated[str | None, Option(help="Only these columns of one table, with commas between.")] = None,
    before_review: Annotated[
        bool, Option("--before-review", help="Foods, amounts and scores as they were before any review.")
    ] = False,
    with_phones: Annotated[
        bool, Option("--with-phones", help="Add phone numbers, join codes, and every column of the roster.")
    ] = False,
    force: Force = False,
) -> None:
    """Write the study's data as CSV, Excel, Stata or SPSS. Phone numbers and the roster's own columns are left out.

    Example: dietchat export --output interviews.csv

    Example: dietchat export --all --format stata --round baseline --output baseline
    """
    target = target_of(output, format, as_json, table and table.lower(), every_table, columns)
    for path in target.replaced():
        check_output(path, force=force)
    filters = Filters(
        rounds=rounds or (),
        since=since.date() if since else None,
        until=until.date() if until else None,
        instrument=instrument and known_instrument(instrument),
        unfinished=unfinished,
        before_review=before_review,
    )
    with TerminalProgress(with_bar=bool(output) or not sys.stdout.isatty()) as progress:
        # Not sys.stdout itself, whose encoding is the console's.
        export_data(load_settings(), target, filters, sys.stdout.buffer, with_phones=with_phones, progress=progress)
