"""`dietchat report`: the study's findings as one HTML file, and its tables as Excel."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from bot.cli.extras import blaming, needs_analysis, warn, writing
from bot.cli.mesa import CutoffsOption, ParametersOption, ScaleOption, chosen_cutoffs, chosen_scale
from bot.errors import UserError, check_output

if TYPE_CHECKING:
    from analysis.report.words import Words


def report(
    file: Annotated[
        Path | None,
        typer.Argument(help="A CSV or Excel table, or an export's workbook or folder. Default: the study's own data."),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")] = Path("report.html"),
    excel: Annotated[Path | None, Option(help="The workbook of its tables. Default: beside it, as .xlsx.")] = None,
    language: Annotated[Literal["en", "fr"], Option("--lang", "--language", case_sensitive=False)] = "en",
    title: Annotated[str | None, Option(help="Default: the study's name.")] = None,
    by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Subgroups besides round, arm and mode. Repeatable.")
    ] = None,
    rounds: Annotated[list[str] | None, Option("--round", metavar="NAME", help="Only this round. Repeatable.")] = None,
    exclude_flagged: Annotated[bool, Option("--exclude-flagged", help="Leave out flagged interviews.")] = False,
    stratum: Annotated[str | None, Option(metavar="COLUMN", help="Default: stratum, if there is one.")] = None,
    cluster: Annotated[str | None, Option(metavar="COLUMN", help="Default: cluster, or else each person.")] = None,
    weight: Annotated[str | None, Option(metavar="COLUMN", help="Default: weight, if there is one.")] = None,
    person: Annotated[str | None, Option("--id", metavar="COLUMN", help="Default: respondent_id, or else id.")] = None,
    round_column: Annotated[str | None, Option(metavar="COLUMN", help="Default: round, if there is one.")] = None,
    lonely: Annotated[
        Literal["adjust", "average", "certainty"], Option(help="The rule for a stratum with one cluster.")
    ] = "adjust",
    scale: ScaleOption = None,
    parameters: ParametersOption = None,
    cutoffs: CutoffsOption = None,
    sheet: Annotated[str | None, Option(help="The sheet of interviews, if several hold such a table.")] = None,
    force: Annotated[bool, Option("--force", help="Replace output files that exist.")] = False,
) -> None:
    """Write a report with design-based intervals: one HTML file that prints well, and its tables as Excel.

    Example: dietchat report --by site --lang fr --output rapport.html
    """
    from rich.console import Console

    with needs_analysis():
        from analysis.report.building import build_report
        from analysis.report.children import Scoring
        from analysis.report.interviews import Choices, Interviews
        from analysis.report.page import render_page
        from analysis.report.sources import read_sources
        from analysis.report.workbook import save_workbook

    if output.suffix.lower() not in (".html", ".htm") or (excel and excel.suffix.lower() != ".xlsx"):
        raise UserError("--output must end in .html, and --excel in .xlsx. For a PDF, print the page from a browser")
    excel = excel or output.with_suffix(".xlsx")
    for path in (output, excel):
        check_output(path, file, scale, parameters, force=force)
    scoring = None
    if scale or parameters or cutoffs:
        chosen = chosen_scale(scale, parameters)
        scoring = Scoring(chosen, chosen_cutoffs(cutoffs, chosen), cutoffs is not None)
    choices = Choices(by or (), stratum, cluster, weight, person, round_column, rounds or (), lonely, exclude_flagged)
    words = _words(language)
    with blaming(file):
        if file:
            sources = read_sources(file, sheet)
        else:
            from bot.operations.study_data import own_sources

            sources = own_sources((*choices.by, stratum, cluster, weight, person, round_column), choices.only_rounds)
        with Console(stderr=True).status("Estimating"):
            made = build_report(Interviews(sources, choices), words, datetime.now().astimezone().date(), title, scoring)
            page = render_page(made, words)
    warn(made.warnings)
    with writing(output):
        output.write_text(page, encoding="utf-8")
    with writing(excel):
        save_workbook(excel, made, words)


def _words(language: str) -> "Words":
    """Calcium items and foods have the names that the interview gives them."""
    from analysis.report.words import Words
    from bot.config.context import load_catalogue
    from bot.config.wordings import builtin_wordings
    from scoring.calcium.items import ITEMS

    texts = builtin_wordings()[language].texts
    return Words(
        language,
        {f"calcium.{item}": texts[f"week.name.{item}"] for item in ITEMS}
        | {f"food.{id}": food.name(language) for id, food in load_catalogue().foods.items()},
    )
