"""`dietchat mesa`: fit the MESA meal quality scale, and score days on it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import Force, Sheet, command_group, needs_analysis
from bot.cli.output import TerminalProgress, print_json_lines, warn
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import check_csv_output, check_output, errors_naming, write_private_csv, writing_and_telling

if TYPE_CHECKING:
    from analysis.mesa.scores import DayScore
    from analysis.user_table import Source

app = command_group(
    "Fit the MESA meal quality scale to your data, and score days on it.", "mesa fit days.csv --output scale.json"
)

_FLAGS = {
    "no_answers": "days with no answers, left unscored",
    "no_item": "days with none of the scale's items, which fit both its ends and get no level",
    "few_foods": "days with so few foods that a fit would exclude them",
}

DaysFile = Annotated[
    Path | None,
    typer.Argument(
        help="A CSV or Excel table with `id`, and 0, 1 or a blank under each item. Default: the study's days."
    ),
]
Instrument = Annotated[
    Literal["mesa", "gdqs"] | None,
    typer.Option(help="Without FILE: the MESA interviews, or the GDQS recalls. Default: the first, if there are any."),
]
ScaleOption = Annotated[Path | None, typer.Option(help="A scale file saved by `mesa fit`.")]
ParametersOption = Annotated[
    Path | None, typer.Option(help="Or a table of published MESA parameters: item, a, b, and tau or t.")
]
CutoffsOption = Annotated[
    tuple[float, float] | None,
    typer.Option(metavar="MIXED UNHEALTHY", help="The scores at which these levels begin. Default: as suggested."),
]


@app.command()
def fit(
    file: DaysFile = None,
    output: Annotated[Path | None, typer.Option(help="Save the scale to this JSON file, for `mesa score`.")] = None,
    plots: Annotated[
        Path | None, typer.Option(help="Draw the item curves and test information in this folder.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(help="Test for differential functioning by this column, instead of sex and age. Repeatable."),
    ] = None,
    keep_weak: Annotated[bool, typer.Option("--keep-weak", help="Flag weak items, but do not refit.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    instrument: Instrument = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Fit a scale to a table of days, and check its items.

    Example: dietchat mesa fit days.csv --output scale.json --plots plots
    """
    with needs_analysis():
        from analysis.mesa import findings
        from analysis.mesa.calibration import calibrate
        from analysis.mesa.days import read_days_to_fit
        from analysis.mesa.plots import PLOTS

    drawings = {plots / name: draw for name, draw in PLOTS.items()} if plots else {}
    for path in filter(None, (output, *drawings)):
        check_output(path, file, force=force)
    with errors_naming(file), TerminalProgress() as progress:
        days = read_days_to_fit(_source(file, instrument, by or (), progress), sheet, by or ())
        progress.begin("Fitting", 3 + len(days.items) * len(days.groupings))
        found = calibrate(days, progress.advance, keep_weak=keep_weak)
    warn(found.warnings)
    typer.echo(json.dumps(findings.as_json(found)) if as_json else "\n".join(findings.as_text(found)))
    if output:
        with writing_and_telling(output, progress):
            output.write_text(found.scale.model_dump_json(indent=2) + "\n", encoding="utf-8")
    for path, draw in drawings.items():
        with writing_and_telling(path, progress):
            draw(found.final, path)
    if not output and not as_json:
        typer.echo("To save the scale for `dietchat mesa score`, add --output scale.json")


@app.command()
def score(
    file: DaysFile = None,
    scale: ScaleOption = None,
    parameters: ParametersOption = None,
    cutoffs: CutoffsOption = None,
    output: Annotated[Path | None, typer.Option(help="Write the scores to this CSV file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each row.")] = False,
    instrument: Instrument = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Score each day on the scale of mean 100 and SD 10. Higher means more ultra-processed.

    Example: dietchat mesa score days.csv --scale scale.json --cutoffs 95 105 --output scores.csv
    """
    with needs_analysis():
        from analysis.mesa.days import read_days_to_score
        from analysis.mesa.scores import score_days
        from bot.operations.analysis_inputs import chosen_cutoffs, chosen_scale

    if output:
        check_csv_output(output, file, scale, parameters, force=force)
    with errors_naming(file), TerminalProgress() as progress:
        chosen = chosen_scale(progress, scale, parameters)
        levels = chosen_cutoffs(progress, cutoffs, chosen)
        days = read_days_to_score(_source(file, instrument, (), progress), sheet, chosen.names)
        progress.begin("Scoring")
        scores = list(score_days(days, chosen.curves, levels))
    flags = Counter(day.flag for day in scores if day.flag)
    warn([*days.warnings, *(f"{_FLAGS[flag]}: {count}" for flag, count in flags.items())])
    if output:
        with writing_and_telling(output, progress):
            write_private_csv(output, asdict(scores[0]), map(astuple, scores))
    if as_json:
        print_json_lines(map(asdict, scores))
    elif not output:
        typer.echo("\n".join(_score_lines(scores)))


def _source(file: Path | None, instrument: str | None, columns: Sequence[str], progress: TerminalProgress) -> "Source":
    if file and instrument:
        raise UserError("--instrument chooses among the study's own interviews, so it cannot go with a file")
    if file:
        return file
    from bot.operations.analysis_inputs import study_days

    return study_days(load_settings(), progress, instrument, columns)


def _score_lines(scores: Sequence["DayScore"]) -> Iterator[str]:
    width = min(40, max(len("id"), *(len(day.id) for day in scores)))
    yield f"{'id':<{width}}  score    SE  level"
    for day in scores:
        figures = " " * 13 if day.score is None else f"{day.score:7.1f}{day.se:6.1f}"
        remarks = filter(None, (day.level, day.flag and f"({day.flag.replace('_', ' ')})"))
        yield f"{day.id:<{width}}{figures}  {' '.join(remarks)}".rstrip()
