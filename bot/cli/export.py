"""`dietchat export`."""

import codecs
import sys
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from bot.cli.options import TableName
from bot.errors import UserError, check_output

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from bot.operations.export import Target
    from study.export.table import Table
    from study.protocol import Study
    from study.results import Filters


def export(
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="PATH", help="A .csv, .xlsx, .dta or .sav file, or a folder. Default: stdout."
        ),
    ] = None,
    table: Annotated[
        TableName | None,
        Option(case_sensitive=False, help="Default: interviews, or all tables for a workbook or a folder."),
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
    instrument: Annotated[
        Literal["gdqs", "calcium", "mesa"] | None, Option(case_sensitive=False, help="Only this instrument.")
    ] = None,
    columns: Annotated[str | None, Option(help="Only these columns of one table, with commas between.")] = None,
    before_review: Annotated[
        bool, Option("--before-review", help="Foods, amounts and scores as they were before any review.")
    ] = False,
    with_phones: Annotated[
        bool, Option("--with-phones", help="Add phone numbers, join codes, and every column of the roster.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace the output file if it exists.")] = False,
) -> None:
    """Write the study's data as CSV, Excel, Stata or SPSS. Phone numbers and the roster's own columns are left out.

    Example: dietchat export --output interviews.csv

    Example: dietchat export --all --format stata --round baseline --output baseline
    """
    from bot.config.settings import load_settings
    from bot.config.study_file import load_study
    from bot.operations.export import target_of
    from bot.operations.storage import database_of, require_data, save_waiting_events
    from bot.store.base import StoreUnavailable
    from study.results import Filters

    settings, study = load_settings(), load_study()
    target = target_of(output, format, as_json, table, every_table, columns)
    for path in target.replaced():
        check_output(path, force=force)
    if since and until and since > until:
        raise UserError(f"--since {since.date()} is after --until {until.date()}.")
    filters = Filters(
        rounds=rounds or (),
        since=since.date() if since else None,
        until=until.date() if until else None,
        instrument=instrument,
        unfinished=unfinished,
        before_review=before_review,
    )
    require_data(settings)
    with database_of(settings) as database:
        try:
            save_waiting_events(settings, database)
        except StoreUnavailable as error:
            typer.echo(f"Warning: the latest answers may be missing. {error}", err=True)
        _check_rounds(database, study, filters.rounds)
        _export(database, study, filters, target, with_phones)


def _check_rounds(database: "Engine", study: "Study | None", rounds: Sequence[str]) -> None:
    from study.export.tables import known_rounds

    known = known_rounds(database, study) if rounds else []
    if unknown := [round for round in rounds if round not in known]:
        advice = f"The rounds are: {', '.join(known)}." if known else "This study has no rounds."
        raise UserError(f"There is no round '{unknown[0]}'. {advice}")


def _export(database: "Engine", study: "Study | None", filters: "Filters", target: "Target", with_phones: bool) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from bot.config.context import load_catalogue
    from study.export.programme_columns import held_back
    from study.export.tables import open_export
    from study.results import count_results
    from study.review.examining import catch_up

    quiet = not sys.stderr.isatty() or (target.path is None and sys.stdout.isatty())
    with Progress(console=Console(stderr=True), disable=quiet, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("Checking new interviews", total=None)
        catch_up(database)
        total, advance = count_results(database, filters), partial(progress.advance, task)
        with open_export(
            database,
            study,
            filters,
            with_phones=with_phones,
            also=target.columns,
            catalogue=load_catalogue(),
            on_interview=advance,
        ) as data:
            names = [target.table] if target.table else data.usual
            passes = len(set(names) - {"contacts", "codebook"})
            progress.update(task, description="Exporting", total=total * passes or None)
            _write(target, [target.narrowed(data.tables[name]) for name in names])
    if data.withheld and not target.columns and {"interviews", "contacts", "mesa"}.intersection(names):
        typer.echo(f"{held_back(data.withheld)} --with-phones adds them all, with the phone numbers.", err=True)
    if target.path or (passes and not total):
        count = f"{total} {'' if filters.unfinished else 'finished '}interview{'' if total == 1 else 's'}"
        tables = "" if names == ["interviews"] else f" ({', '.join(names)})"
        typer.echo(f"Exported {count}{tables}." if passes else f"Exported the {names[0]}.", err=True)


def _write(target: "Target", tables: "Sequence[Table[Any]]") -> None:
    from study.export.files import ENCODINGS, write_file, write_folder, write_text

    if target.path is None:
        # Not sys.stdout itself, whose encoding is the console's.
        write_text(codecs.getwriter(ENCODINGS[target.format])(sys.stdout.buffer), target.format, tables[0])
        return
    try:
        (write_folder if target.is_folder else write_file)(target.path, target.format, tables)
    except OSError as error:
        raise UserError(f"Cannot write {target.path}: {error.strerror}.") from None
