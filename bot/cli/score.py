"""`dietchat score`: the GDQS of each row in a table of grams."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.errors import UserError, check_output
from scoring import Score, score_grams
from scoring.tables import REPORTED_GROUPS
from spreadsheets.errors import TableError
from spreadsheets.private_file import private_file
from spreadsheets.writer import CSV_ENCODING, write_csv

_FIGURES = ("gdqs", "gdqs_plus", "gdqs_minus", "risk")
_LONG_TABLE = 5000

Scored = tuple[str, Score | None]


def score(
    file: Annotated[Path, typer.Argument(help="A CSV or Excel table with `id`, and grams under each group's id.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each row.")] = False,
    output: Annotated[Path | None, typer.Option(help="Write the scores and categories to this CSV file.")] = None,
    original_cutoffs: Annotated[
        bool, typer.Option("--original-cutoffs", help="Use the earlier cut-offs, to compare with older studies.")
    ] = False,
    blanks: Annotated[
        Literal["error", "zero", "skip"],
        typer.Option(help="A blank amount is an error, or counts as 0 g, or leaves its row unscored."),
    ] = "error",
    sheet: Annotated[str | None, typer.Option(help="The sheet to read, if several hold such a table.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")] = False,
) -> None:
    """Score a table of the grams eaten in a day from each food group.

    Example: dietchat score grams.xlsx --output scores.csv
    """
    from rich.console import Console
    from rich.progress import track

    from bot.operations.scoring import GramsTable

    if output:
        _check_output(output, file, force=force)
    console = Console(stderr=True)
    try:
        with console.status("Reading"):
            table = GramsTable(file, sheet, blanks)
        quiet = len(table) < _LONG_TABLE or not console.is_terminal
        scores = [
            (person, None if grams is None else score_grams(grams, original_cutoffs=original_cutoffs))
            for person, grams in track(table, "Scoring", console=console, transient=True, disable=quiet)
        ]
        others = table.other_columns() if output else {}
    except TableError as error:
        raise UserError(f"{file}: {error}") from None
    for warning in table.warnings():
        typer.echo(f"Warning: {warning}", err=True)
    if output:
        _write(output, scores, others)
    if as_json:
        for person, result in scores:
            typer.echo(
                json.dumps({"id": person} | {key: getattr(result, key, None) for key in (*_FIGURES, "categories")})
            )
    elif output:
        typer.echo(f"Wrote the scores to {output}.")
    else:
        _print(scores)


def _check_output(output: Path, file: Path, *, force: bool) -> None:
    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise UserError(f"--output writes CSV, which Excel opens: call it {output.with_suffix('.csv')}")
    check_output(output, file, force=force)


def _write(output: Path, scores: Sequence[Scored], others: Mapping[str, Sequence[str]]) -> None:
    carried = {key: cells for key, cells in others.items() if key not in _FIGURES}
    rows = (
        (
            person,
            *(getattr(result, figure, None) for figure in _FIGURES),
            *(result.categories[group] if result else None for group in REPORTED_GROUPS),
            *(cells[number] for cells in carried.values()),
        )
        for number, (person, result) in enumerate(scores)
    )
    try:
        with private_file(output) as partial, partial.open("w", encoding=CSV_ENCODING, newline="") as file:
            write_csv(file, ("id", *_FIGURES, *REPORTED_GROUPS, *carried), rows)
    except OSError as error:
        raise UserError(f"{output} cannot be written: {error.strerror}") from None


def _print(scores: Sequence[Scored]) -> None:
    width = min(40, max(len("id"), *(len(person) for person, _ in scores)))
    typer.echo(f"{'id':<{width}}   GDQS  GDQS+  GDQS-  risk")
    for person, result in scores:
        figures = "  not scored"
        if result:
            figures = f"{result.gdqs:7.2f}{result.gdqs_plus:7.2f}{result.gdqs_minus:7.2f}  {result.risk}"
        typer.echo(f"{person:<{width}}{figures}")
