"""`dietchat estimate`: population means and shares, from the study or any table."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from bot.cli.options import Sheet, needs_analysis
from bot.cli.output import TerminalProgress, decimals_for, interval, number, print_json, print_table, warn
from bot.config.settings import load_settings
from bot.errors import UserError
from bot.operations.files import errors_naming

if TYPE_CHECKING:
    from analysis.survey.estimates import Difference, Estimate, Summary
    from analysis.survey.reading import Findings


def _column(description: str, *names: str) -> Any:
    return typer.Option(*names, metavar="COLUMN", help=description)


def estimate(
    file: Annotated[
        Path | None,
        typer.Argument(help="A CSV or Excel table with a row for each interview. Default: the study's own data."),
    ] = None,
    *,
    value: Annotated[str, _column("What to estimate: numbers give a mean, and text gives shares.")],
    stratum: Annotated[str | None, _column("The sampling strata.")] = None,
    cluster: Annotated[str | None, _column("The units drawn first, such as villages.")] = None,
    weight: Annotated[str | None, _column("The sampling weights.")] = None,
    by: Annotated[str | None, _column("Also estimate each subgroup, and its difference from the baseline.")] = None,
    baseline: Annotated[str | None, typer.Option(help="The subgroup to compare with. Default: the first.")] = None,
    rounds: Annotated[str | None, _column("Also estimate each round, and change within people.", "--round")] = None,
    start: Annotated[
        str | None, typer.Option("--from-round", help="The round that change starts from. Default: the first.")
    ] = None,
    person: Annotated[str | None, _column("Who each row is. Default with --round: id.", "--id")] = None,
    shares: Annotated[bool, typer.Option("--shares", help="Treat numbers as categories, and give shares.")] = False,
    lonely: Annotated[
        Literal["error", "adjust", "average", "certainty"],
        typer.Option(help="The rule for a stratum with one cluster. adjust is the cautious one."),
    ] = "error",
    sheet: Sheet = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Estimate a mean or shares, with 95% intervals, under strata, clusters and weights.

    Without FILE it uses the study's interviews, with the roster's design and the study's rounds.

    Example: dietchat estimate --value gdqs --by arm

    Example: dietchat estimate survey.xlsx --value gdqs --stratum region --cluster village --weight weight --by sex
    """
    with needs_analysis():
        from analysis.survey.reading import Request, estimate_column
        from analysis.user_table import Source

    if baseline and not by:
        raise UserError("--baseline names a subgroup, so it needs --by")
    request = Request(value, stratum, cluster, weight, by, person, rounds, baseline, start, shares, lonely)
    with errors_naming(file), TerminalProgress() as progress:
        source: Source
        if file:
            source = file
        else:
            from bot.operations.analysis_inputs import study_sample

            source, request = study_sample(load_settings(), progress, request)
        if start and not request.round:
            raise UserError("--from-round needs --round")
        progress.begin("Estimating")
        found, warnings = estimate_column(source, sheet, request)
    warn(warnings)
    if as_json:
        print_json(_json(found) | {"warnings": warnings})
    elif isinstance(found, dict):
        _print({f"Share with {value} = {level}, in %": each for level, each in found.items()}, scale=100)
    else:
        _print({f"Mean of {value}": found}, scale=1)


def _json(found: "Findings | dict[str, Findings]") -> dict[str, Any]:
    if isinstance(found, dict):
        return {"shares": {level: _json(findings) for level, findings in found.items()}}
    fields = asdict(found)
    pooled: dict[str, Any] = fields.pop("pooled")
    return pooled | fields if found.rounds else pooled


def _print(found: "dict[str, Findings]", scale: int) -> None:
    rows: list[tuple[str, ...]] = [("", "n", "estimate", "95% interval", "SE", "df", "p")]
    for title, findings in found.items():
        for heading, summary in _sections(title, findings):
            rows += [("",) * 7] * (len(rows) > 1) + [(heading, *("",) * 6), *_rows(summary, scale)]
    print_table(rows)
    if any(row[3] == "none" for row in rows):
        typer.echo("\nThere is no interval for a group with too few clusters, or for a share of 0% or 100%.")


def _sections(title: str, findings: "Findings") -> Iterator[tuple[str, "Summary"]]:
    yield f"{title}, all rounds" if findings.rounds else title, findings.pooled
    for name, summary in findings.rounds.items():
        yield f"Round {name}", summary
    for name, summary in findings.change.items():
        yield f"Change within people, {findings.start} to {name}", summary


def _rows(summary: "Summary", scale: int) -> Iterator[tuple[str, ...]]:
    decimals = decimals_for((summary.overall.se or 0) * scale)

    def cells(point: float | None, result: "Estimate | Difference") -> tuple[str, ...]:
        bounds = result.ci and (result.ci[0] * scale, result.ci[1] * scale)
        se = result.se and result.se * scale if bounds else None
        return number(point and point * scale, decimals), interval(bounds, decimals), number(se, decimals)

    for level, each in (("overall", summary.overall), *summary.by.items()):
        yield f"  {level}", str(each.n), *cells(each.mean, each), str(each.df), ""
    for level, gap in summary.differences.items():
        p = "<0.001" if gap.p is not None and gap.p < 0.001 else number(gap.p, 3)
        yield f"  {level} minus {summary.baseline}", "", *cells(gap.estimate, gap), str(gap.df), p
