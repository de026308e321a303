"""What `dietchat estimate` finds in a table: a column's mean or shares, by group and round."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from analysis.arrays import MISSING, Bools, Floats, Labels, first_repeat
from analysis.errors import AnalysisError
from analysis.survey.design import Design, Lonely
from analysis.survey.estimates import Summary, summarise
from analysis.survey.panel import change_within_people, shared_weights
from analysis.survey.rounds import rounds_in_order
from analysis.user_table import Source, UserTable

_MOST_COMBINATIONS = 5000
_LONELY_RULES = {
    "adjust": "measured from the mean of all clusters",
    "average": "given the average variance of the other strata",
    "certainty": "taken to add no variance",
}


@dataclass(frozen=True)
class Findings:
    """A column's estimates. `change` holds, for each other round, the change within people since the `start` round."""

    pooled: Summary
    rounds: dict[str, Summary]
    start: str | None
    change: dict[str, Summary]


@dataclass(frozen=True)
class Request:
    """What the user asks to estimate. The first seven fields name columns."""

    value: str
    stratum: str | None = None
    cluster: str | None = None
    weight: str | None = None
    by: str | None = None
    person: str | None = None
    round: str | None = None
    baseline: str | None = None
    start: str | None = None
    shares: bool = False
    lonely: Lonely = "error"


def estimate_column(
    source: Source, sheet: str | None, request: Request
) -> tuple[Findings | dict[str, Findings], list[str]]:
    """The findings on a mean, or on the share of each category, and warnings. Raises TableError or AnalysisError."""
    person = request.person or ("id" if request.round else None)
    names = (request.value, request.stratum, request.cluster, request.weight, request.by, person, request.round)
    table = UserTable(source, sheet, names, ("id",))
    values = _values(table, request)
    _warn_of_unused_design(table, request)
    people = table.identifiers(person) if person else None
    rounds = _rounds(table, request.round) if request.round else None
    weights = _weights(table, request.weight) if request.weight else np.ones(len(table))
    # An export numbers each person's visits, and must give what the study's own data give.
    has_repeats = table.is_from_study or all(name in table for name in ("respondent_id", "round", "visit"))
    if has_repeats and people:
        weights = shared_weights(weights, ~_missing(values), people.codes, table.groups("round").codes)
    elif person and people and not rounds and len(people.levels) < len(table):
        table.warn(person, "each row keeps its whole weight, so people with more rows count for more")
    if person and people and rounds and len(rounds.levels) > 1 and len(people.levels) == len(table):
        table.warn(person, "no id is in two rounds, so there is no change within people. Name their ids with --id")
    design = _design(table, request, people, weights)
    groups = table.groups(request.by) if request.by else None
    if groups and request.by:
        table.warn_of(groups.codes == MISSING, request.by, "rows in no group, counted only in the overall figure")
    combinations = np.prod([len(labels.levels) for labels in (values, groups, rounds) if isinstance(labels, Labels)])
    if combinations > _MOST_COMBINATIONS:
        raise AnalysisError(f"categories, groups and rounds make over {_MOST_COMBINATIONS} combinations. Use fewer")
    if people and rounds and not has_repeats:
        _refuse_repeats(people, rounds)
    findings = partial(_findings, request, design, groups, people, rounds)
    if isinstance(values, Labels):
        return {level: findings(column, is_share=True) for level, column in values.indicators()}, table.warnings
    return findings(values, is_share=False), table.warnings


def _findings(
    request: Request,
    design: Design,
    groups: Labels | None,
    people: Labels | None,
    rounds: Labels | None,
    values: Floats,
    *,
    is_share: bool,
) -> Findings:
    def summary(column: Floats, is_share: bool) -> Summary:
        return summarise(design, column, groups, request.baseline, is_share=is_share)

    if not (people and rounds):
        return Findings(summary(values, is_share), {}, None, {})
    masks = dict(rounds.masks())
    start = rounds.levels[0] if request.start is None else rounds.find(request.start, "round")
    by_round = {name: summary(np.where(rows, values, np.nan), is_share) for name, rows in masks.items()}
    change = {
        name: summary(change_within_people(values, people.codes, masks[start], rows), is_share=False)
        for name, rows in masks.items()
        if name != start
    }
    return Findings(summary(values, is_share), by_round, start, change)


def _warn_of_unused_design(table: UserTable, request: Request) -> None:
    for name in ("stratum", "cluster", "weight"):
        if name in table and not getattr(request, name) and name not in (request.value, request.by):
            table.warn(name, f"it was not used. If it is part of the survey design, add --{name} {name}")


def _values(table: UserTable, request: Request) -> Floats | Labels:
    values = table.groups(request.value) if request.shares else table.numbers_or_groups(request.value)
    missing = _missing(values)
    if missing.all():
        raise AnalysisError(f"column {request.value} has no values")
    table.warn_of(missing, request.value, "rows with no value, left out")
    return values


def _missing(values: Floats | Labels) -> Bools:
    return np.equal(values.codes, MISSING) if isinstance(values, Labels) else np.isnan(values)


def _design(table: UserTable, request: Request, people: Labels | None, weights: Floats) -> Design:
    clusters = table.identifiers(request.cluster) if request.cluster else people
    if clusters is None:
        name = "respondent_id" if "respondent_id" in table else "id"
        ids = [text for text in table.texts(name) if text]
        if len(set(ids)) < len(ids):
            table.warn(
                name, f"some ids repeat, yet each row counts as another person. If they are not, add --id {name}"
            )
    design = Design(
        len(table),
        strata=table.identifiers(request.stratum) if request.stratum else None,
        clusters=clusters,
        weights=weights,
        lonely=request.lonely,
    )
    if design.lonely_strata and request.stratum:
        names = ", ".join(map(repr, design.lonely_strata[:10]))
        table.warn(request.stratum, f"strata with one cluster, {_LONELY_RULES[design.lonely]}: {names}")
    return design


def _weights(table: UserTable, name: str) -> Floats:
    weights = table.numbers(name)
    table.refuse(np.isnan(weights), name, "the weight is missing. Give it, or write 0 to leave the row out")
    table.refuse(weights < 0, name, "the weight is negative. Mend it, or write 0 to leave the row out")
    table.warn_of(weights == 0, name, "rows of weight 0, left out")
    return weights


def _rounds(table: UserTable, name: str) -> Labels:
    rounds = rounds_in_order(table, name)
    table.refuse(rounds.codes == MISSING, name, "the round is missing")
    return rounds


def _refuse_repeats(people: Labels, rounds: Labels) -> None:
    if (row := first_repeat(people.codes, rounds.codes)) is not None:
        person, name = people.levels[people.codes[row]], rounds.levels[rounds.codes[row]]
        raise AnalysisError(f"{person!r} has more than one row in round {name!r}. Keep one")
