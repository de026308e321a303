"""`dietchat validate`: one method against repeated days of a reference method."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bot.cli.options import Force, needs_analysis
from bot.cli.output import TerminalProgress, decimals_for, interval, number, print_json, print_table, warn
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import check_output, errors_naming, writing

if TYPE_CHECKING:
    from analysis.arrays import Bools
    from analysis.intervals import Figure
    from analysis.validation.comparison import Comparison, Validation

_PLOT_FORMATS = (".png", ".svg", ".pdf")
_WIDTH = 100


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
    force: Force = False,
    sheet: Annotated[str | None, typer.Option(help="The sheet of FILE, or of the reference table, to read.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Validate one method against repeated days of another, and say whether it meets the usual criteria.

    Example: dietchat validate days.csv --test ffq --reference recall --log --plot agreement.png

    Example: dietchat validate --test chat --reference enumerator

    Example: dietchat validate --reference-table recalls.xlsx --log
    """
    with needs_analysis():
        from analysis.user_table import UserTable
        from analysis.validation.comparison import Validation
        from analysis.validation.people import People, Scale
        from analysis.validation.reading import Traits, read_measurements
        from bot.operations.analysis_inputs import table_to_validate

    if not math.isfinite(offset) or (offset and not log):
        raise UserError("--offset must be a number, and needs --log")
    if (covariate or log_outcome) and not outcome:
        raise UserError("--covariate and --log-outcome need --outcome")
    if plot:
        _check_plot(plot, force=force)
    names = [name for name in (by, outcome, *(covariate or ())) if name]
    columns = () if people else names
    with TerminalProgress() as progress, errors_naming(file):
        source, test, reference, value, warnings = table_to_validate(
            load_settings(), progress, file, reference_table, sheet, test, reference, value, columns
        )
        progress.begin("Validating")
        measurements, table = read_measurements(
            source, sheet, test=test, reference=reference, value=value, traits=columns
        )
        with errors_naming(people or file):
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
        print_json(asdict(overall) | {"by": by_level, "warnings": warnings})
        return
    for title, each in (("Everyone", overall), *((f"\n{by}: {level}", each) for level, each in subgroups.items())):
        _print_comparison(title, each, test, reference, log=log)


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
    with writing(path):
        bland_altman(panels, test, reference).savefig(path, dpi=150)


def _print_comparison(title: str, result: "Comparison", test: str, reference: str, *, log: bool) -> None:
    typer.echo(f"{title}\n")
    print_table([("", "n", "estimate", "95% interval"), *_rows(result, test, reference, ", on logs" * log)])
    verdict = result.verdict
    scale = "" if log else " They were set for logarithms, which --log uses."
    typer.echo()
    for paragraph in (
        f"{verdict.text} The criteria are those of Ollberding et al. 2015.{scale}",
        f"- {verdict.repeatability.text}",
        f"- {verdict.validity.text}",
        *_bias(result, test, reference),
        *(f"Note: {note}" for note in result.notes),
    ):
        typer.echo(textwrap.fill(paragraph, _WIDTH, subsequent_indent="  "))


def _rows(result: "Comparison", test: str, reference: str, scale: str) -> Iterator[tuple[str, ...]]:
    gap, repeat = result.mean_difference, result.repeat_difference
    decimals = decimals_for(gap.se)
    yield _row(f"Mean difference, {reference} minus {test}", gap.n, gap, decimals)
    yield _row("  lower limit of agreement", gap.n, gap.lower, decimals)
    yield _row("  upper limit of agreement", gap.n, gap.upper, decimals)
    yield _row(f"Mean difference, first minus second {test}", repeat.n, repeat, decimals)
    yield _row(f"ICC of the repeats{scale}", repeat.n, result.icc)
    yield _row(f"ICC between the methods{scale}", result.n, result.icc_between_methods)
    yield _row(f"Pearson correlation{scale}", result.n, result.pearson)
    yield _row("  deattenuated", result.n, result.deattenuated)
    yield _row("Spearman correlation", result.n, result.spearman)
    yield _row(f"Attenuation factor{scale}", result.n, result.attenuation)
    yield "Weighted kappa (linear)", "", "", ""
    for name, kappa in ({"tertiles": result.tertiles, "risk bands": result.risk_bands} | result.categories).items():
        if kappa and kappa.same is not None:
            yield _row(f"  {name.replace('_', ' ')}: {kappa.same:.0%} the same", kappa.n, kappa)
    if model := result.calibration:
        decimals = decimals_for(model.naive.se)
        yield _row(f"The outcome's coefficient on {test}{scale}", model.n, model.naive, decimals)
        yield _row("  attenuation factor, with the same covariates", model.n, model.attenuation)
        yield _row("  corrected coefficient", model.n, model.corrected, decimals)


def _row(label: str, n: int, figure: "Figure", decimals: int = 2) -> tuple[str, ...]:
    return label, str(n), number(figure.estimate, decimals), interval(figure.ci, decimals)


def _bias(result: "Comparison", test: str, reference: str) -> Iterator[str]:
    """The criteria are about ranking people, so a method can meet them and still read too low."""
    gap = result.mean_difference
    if gap.estimate and gap.ci and not gap.ci[0] <= 0 <= gap.ci[1]:
        size, direction = number(abs(gap.estimate), decimals_for(gap.se)), "lower" if gap.estimate > 0 else "higher"
        yield f"On average, {test} reads {size} {direction} than {reference}. The criteria do not judge that."
