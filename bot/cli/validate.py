"""`dietchat validate`: one method against repeated days of a reference method."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.extras import blaming, needs_analysis, warn
from bot.errors import UserError, check_output

if TYPE_CHECKING:
    from analysis.arrays import Bools
    from analysis.validation.comparison import Validation

_PLOT_FORMATS = (".png", ".svg", ".pdf")


def validate(
    file: Annotated[
        Path | None,
        typer.Argument(help="A CSV or Excel table with id, method, day and value. Default: the study's own data."),
    ] = None,
    test: Annotated[
        str | None,
        typer.Option(
            help="The method being validated, whose second day is the repeat. Without FILE: chat, or a round."
        ),
    ] = None,
    reference: Annotated[
        str | None, typer.Option(help="The method it is compared with. Without FILE: enumerator, or a round.")
    ] = None,
    reference_table: Annotated[
        Path | None, typer.Option(help="Without FILE: your own reference days, as a table of id, day and value.")
    ] = None,
    log: Annotated[bool, typer.Option("--log", help="Use logarithms for correlations, ICCs and slopes.")] = False,
    offset: Annotated[float, typer.Option(help="Add this before taking logarithms, if some values are 0.")] = 0,
    value: Annotated[
        str | None, typer.Option(help="The column of values. Default: value, or without FILE gdqs or calcium_mg.")
    ] = None,
    gdqs: Annotated[
        bool, typer.Option("--gdqs", help="The values are GDQS: compare risk bands too. Implied by --value gdqs.")
    ] = False,
    min_days: Annotated[
        int | None, typer.Option(min=1, help="The reference days a person needs. Default: 2, or 1 if nobody has 2.")
    ] = None,
    icc: Annotated[Literal["oneway", "agreement", "consistency"], typer.Option(help="The form of ICC.")] = "oneway",
    by: Annotated[str | None, typer.Option(help="A column of subgroups, each also validated by itself.")] = None,
    outcome: Annotated[str | None, typer.Option(help="A column whose coefficient on intake is corrected.")] = None,
    log_outcome: Annotated[bool, typer.Option("--log-outcome", help="Use the outcome's logarithm.")] = False,
    covariate: Annotated[list[str] | None, typer.Option(help="A column to adjust for. Repeat it for more.")] = None,
    people: Annotated[
        Path | None, typer.Option(help="A table by id with the subgroup, outcome and covariates, if FILE lacks them.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Write a Bland-Altman plot: .png, .svg or .pdf.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the plot if it exists.")] = False,
    sheet: Annotated[str | None, typer.Option(help="The sheet of FILE, or of the reference table, to read.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Validate one method against repeated days of another, and say whether it meets the usual criteria.

    Example: dietchat validate days.csv --test ffq --reference recall --log --plot agreement.png

    Example: dietchat validate --test chat --reference enumerator

    Example: dietchat validate --reference-table recalls.xlsx --log
    """
    from rich.console import Console

    with needs_analysis():
        from analysis.user_table import UserTable
        from analysis.validation.comparison import Validation
        from analysis.validation.people import People, Scale
        from analysis.validation.reading import Traits, read_measurements
        from bot.cli.validate_source import measured
        from bot.cli.validate_text import print_comparison

    if not math.isfinite(offset) or (offset and not log):
        raise UserError("--offset must be a number, and needs --log")
    if (covariate or log_outcome) and not outcome:
        raise UserError("--covariate and --log-outcome need --outcome")
    if plot:
        _check_plot(plot, force=force)
    names = [name for name in (by, outcome, *(covariate or ())) if name]
    columns = () if people else names
    source, test, reference, value, warnings = measured(file, reference_table, sheet, test, reference, value, columns)
    with Console(stderr=True).status("Validating"), blaming(file):
        measurements, table = read_measurements(
            source, sheet, test=test, reference=reference, value=value, traits=columns
        )
        with blaming(people or file):
            traits = Traits(UserTable(people, None, ("id", *names)) if people else table, measurements.person.levels)
            groups = dict(traits.groups(by).masks()) if by else {}
            model = traits.outcome(outcome, covariate or (), log=log_outcome) if outcome else None
        validation = Validation(
            People(measurements, Scale(log, offset)),
            fewest_days=min_days,
            icc_form=icc,
            is_gdqs=gdqs or value.casefold() == "gdqs",
            outcome=model,
        )
        overall, subgroups = validation.compare(), {level: validation.compare(mask) for level, mask in groups.items()}
        if plot:
            _plot(plot, validation, {f"{by}: {level}": mask for level, mask in groups.items()}, test, reference)
    warnings += table.warnings + [f"{people}: {warning}" for warning in traits.table.warnings if people]
    warn(warnings)
    if as_json:
        by_level = {level: asdict(each) for level, each in subgroups.items()}
        typer.echo(json.dumps(asdict(overall) | {"by": by_level, "warnings": warnings}))
        return
    for title, each in (("Everyone", overall), *((f"\n{by}: {level}", each) for level, each in subgroups.items())):
        print_comparison(title, each, test, reference, log=log)


def _check_plot(plot: Path, *, force: bool) -> None:
    if plot.suffix.lower() not in _PLOT_FORMATS:
        raise UserError(f"The name of the plot must end in one of: {', '.join(_PLOT_FORMATS)}")
    check_output(plot, force=force)


def _plot(path: Path, validation: "Validation", groups: "dict[str, Bools]", test: str, reference: str) -> None:
    with needs_analysis():
        from analysis.validation.plot import bland_altman

    masks = {"Everyone": validation.compared} | {title: mask & validation.compared for title, mask in groups.items()}
    people = validation.people
    panels = {title: (people.test[mask], people.reference[mask]) for title, mask in masks.items()}
    try:
        bland_altman(panels, test, reference).savefig(path, dpi=150)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}") from None
