"""`dietchat report`: the study's findings as one HTML file, and its tables as Excel."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from bot.cli.mesa import CutoffsOption, ParametersOption, ScaleOption
from bot.cli.options import Force, needs_analysis
from bot.cli.output import TerminalProgress
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import check_output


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
    where: Annotated[
        list[str] | None, Option(metavar="COLUMN=VALUE", help="Only these people, such as country=KE. Repeatable.")
    ] = None,
    comparison_arm: Annotated[
        str | None, Option(metavar="ARM", help="Default: one named control or comparison, or else the first.")
    ] = None,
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
    force: Force = False,
) -> None:
    """Write a report with design-based intervals: one HTML file that prints well, and its tables as Excel.

    Example: dietchat report --by site --lang fr --output rapport.html
    """
    with needs_analysis():
        from analysis.report.children import Scoring
        from analysis.report.interviews import Choices
        from bot.operations.analysis_inputs import chosen_cutoffs, chosen_scale
        from bot.operations.report import write_report

    if output.suffix.lower() not in (".html", ".htm") or (excel and excel.suffix.lower() != ".xlsx"):
        raise UserError("--output must end in .html, and --excel in .xlsx. For a PDF, print the page from a browser")
    excel = excel or output.with_suffix(".xlsx")
    for path in (output, excel):
        check_output(path, file, scale, parameters, force=force)
    choices = Choices(
        by or (),
        stratum,
        cluster,
        weight,
        person,
        round_column,
        rounds or (),
        lonely,
        exclude_flagged,
        [*map(_filter, where or ())],
        comparison_arm,
    )
    with TerminalProgress() as progress:
        scoring = None
        if scale or parameters or cutoffs:
            chosen = chosen_scale(progress, scale, parameters)
            scoring = Scoring(chosen, chosen_cutoffs(progress, cutoffs, chosen), cutoffs is not None)
        write_report(
            load_settings(),
            output,
            excel,
            choices,
            file=file,
            sheet=sheet,
            language=language,
            title=title,
            scoring=scoring,
            progress=progress,
        )


def _filter(typed: str) -> tuple[str, str]:
    column, _, value = (part.strip() for part in typed.partition("="))
    if not (column and value):
        raise UserError(f"--where takes a column and its value, such as country=KE, and not {typed!r}")
    return column, value
