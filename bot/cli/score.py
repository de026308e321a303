"""`dietchat score`: the GDQS of each row in a table of grams."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import Force, Sheet
from bot.cli.output import TerminalProgress, print_json, warn
from bot.operations.files import check_csv_output, errors_naming, write_private_csv
from scoring import Score, score_grams
from scoring.tables import REPORTED_GROUPS

_FIGURES = ("gdqs", "gdqs_plus", "gdqs_minus", "risk")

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
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Score a table of the grams eaten in a day from each food group.

    Example: dietchat score grams.xlsx --output scores.csv
    """
    from bot.operations.grams_table import GramsTable

    if output:
        check_csv_output(output, file, force=force)
    with errors_naming(file), TerminalProgress() as progress:
        progress.begin("Reading")
        table = GramsTable(file, sheet, blanks)
        scores = [
            (person, None if grams is None else score_grams(grams, original_cutoffs=original_cutoffs))
            for person, grams in progress.track(table, "Scoring", len(table))
        ]
        others = table.other_columns() if output else {}
    warn(table.warnings())
    if output:
        _write(output, scores, others)
    if as_json:
        for person, result in scores:
            print_json({"id": person} | {key: getattr(result, key, None) for key in (*_FIGURES, "categories")})
    elif output:
        typer.echo(f"Wrote the scores to {output}.")
    else:
        _print(scores)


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
    write_private_csv(output, ("id", *_FIGURES, *REPORTED_GROUPS, *carried), rows)


def _print(scores: Sequence[Scored]) -> None:
    width = min(40, max(len("id"), *(len(person) for person, _ in scores)))
    typer.echo(f"{'id':<{width}}   GDQS  GDQS+  GDQS-  risk")
    for person, result in scores:
        figures = "  not scored"
        if result:
            figures = f"{result.gdqs:7.2f}{result.gdqs_plus:7.2f}{result.gdqs_minus:7.2f}  {result.risk}"
        typer.echo(f"{person:<{width}}{figures}")
