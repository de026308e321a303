"""`dietchat catalog`: exporting, checking and searching the foods."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Force, command_group
from bot.cli.output import TerminalProgress, print_json
from bot.config.context import load_catalogue
from bot.config.places import named_country
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import check_output, writing
from bot.operations.storage import learned_catalogue
from catalog.builtin import builtin_rows
from catalog.mention import TooMuchTextError
from catalog.search import as_facts, as_text, find

app = command_group("See the foods, and change them in Excel.", "catalog export foods.xlsx")


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="The workbook to write, ending in .xlsx.")],
    empty: Annotated[bool, typer.Option("--empty", help="Leave out the foods, to list only your own.")] = False,
    force: Force = False,
) -> None:
    """Write the built-in foods to an Excel workbook, with drop-downs and instructions.

    Example: dietchat catalog export our-foods.xlsx --empty
    """
    from catalog.workbook.writing import workbook_bytes

    if file.suffix.lower() != ".xlsx":
        raise UserError(f"the workbook's name must end in .xlsx, as in {file.stem or 'foods'}.xlsx")
    check_output(file, force=force)
    rows = [] if empty else list(builtin_rows())
    with TerminalProgress() as progress, writing(file):
        progress.begin("Writing")
        file.write_bytes(workbook_bytes(rows))
    written = "an empty workbook" if empty else f"{len(rows):,} foods"
    typer.echo(f"Wrote {written} to {file}. Edit it, then run: dietchat catalog check {file}")


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A workbook, or a CSV file with the same columns.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """List a workbook's errors and warnings, by sheet, row and column.

    Example: dietchat catalog check our-foods.xlsx
    """
    from catalog.workbook.reading import read_workbook

    with TerminalProgress() as progress:
        progress.begin("Checking")
        report = read_workbook(file)
    version = report.catalogue.version if report.catalogue else None
    if as_json:
        problems = {"errors": list(map(asdict, report.errors)), "warnings": list(map(asdict, report.warnings))}
        print_json({"version": version, "added": report.added, "changed": report.changed, **problems})
    else:
        for label, found in (("Warning", report.warnings), ("Error", report.errors)):
            for problem in found:
                typer.echo(f"{label}: {problem}", err=True)
    if report.errors:
        raise UserError(f"{file} cannot be used until the errors are mended ({len(report.errors)} in all)")
    if not as_json:
        typer.echo(
            f"{file} has no errors. Foods added: {len(report.added)}, changed: {len(report.changed)}."
            f" Catalogue version: {version}.\nTo use it, set DIETCHAT_CATALOG={file.resolve()}"
        )


@app.command()
def search(
    words: Annotated[list[str], typer.Argument(help="A food as someone might type it, or a food's id.")],
    lang: Annotated[str, typer.Option(help="The language of the words, such as en or fr.")] = "en",
    country: Annotated[str | None, typer.Option(help="Where they are typed, such as KE.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each food found.")] = False,
) -> None:
    """Show how the interview classifies a food, with your workbook if DIETCHAT_CATALOG names one.

    Example: dietchat catalog search sukuma wiki --country KE
    """
    country = country and named_country(country)
    text, settings = " ".join(words), load_settings()
    try:
        mentions = find(learned_catalogue(settings, load_catalogue(settings), TerminalProgress()), text, lang, country)
    except TooMuchTextError as error:
        raise UserError(f"{error}. Search for less at a time") from None
    for mention in mentions:
        typer.echo(json.dumps(as_facts(mention, lang)) if as_json else as_text(mention, lang))
    if not mentions:
        typer.echo(f"No food was found in '{text}'.", err=as_json)
