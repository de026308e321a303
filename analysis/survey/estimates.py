"""Taylor-linearised means, shares and differences. A value of NaN leaves its row out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.arrays import Bools, Floats, Ints, Labels
from analysis.intervals import Bounds, logit_interval, p_value, t_interval
from analysis.survey.design import Design


@dataclass(frozen=True)
class Estimate:
    """An estimate from `n` rows. With no row there is no mean, and with no degree of freedom no interval."""

    n: int = 0
    mean: float | None = None
    se: float | None = None
    df: int = 0
    ci: Bounds | None = None
    design_effect: float | None = None


@dataclass(frozen=True)
class Difference:
    estimate: float | None = None
    se: float | None = None
    df: int = 0
    ci: Bounds | None = None
    p: float | None = None


@dataclass(frozen=True)
class Summary:
    """Estimates overall and by group. Each of the `differences` is that group's mean minus the `baseline` group's."""

    overall: Estimate
    by: dict[str, Estimate]
    baseline: str | None
    differences: dict[str, Difference]


def mean(design: Design, values: Floats, within: Bools | None = None) -> Estimate:
    """The weighted mean. `within` picks a subgroup, which keeps every cluster of the design in its variance."""
    rows = _used(design, values, within)
    if not rows.size:
        return Estimate()
    centre, influence = _linearised(design, values, rows)
    variance = design.variance(rows, influence)
    se, df = math.sqrt(variance), design.degrees_of_freedom(rows)
    spread = float((influence * (values[rows] - centre)).sum())
    design_effect = variance * (rows.size - 1) / spread if spread > 0 and df else None
    return Estimate(rows.size, centre, se, df, t_interval(centre, se, df), design_effect)


def share(design: Design, indicator: Floats, within: Bools | None = None) -> Estimate:
    """The mean of a column of 1 and 0, with its interval on the logit scale."""
    result = mean(design, indicator, within)
    if result.mean is None or result.se is None:
        return result
    return replace(result, ci=logit_interval(result.mean, result.se, result.df))


def contrast(design: Design, values: Floats, added: Sequence[Bools], subtracted: Sequence[Bools]) -> Difference:
    """The means of some groups minus those of others, allowing for shared clusters. Two of each compare changes."""
    groups = [_used(design, values, group) for group in (*added, *subtracted)]
    if not all(group.size for group in groups):
        return Difference()
    signs = [1] * len(added) + [-1] * len(subtracted)
    terms = [(sign, *_linearised(design, values, group)) for sign, group in zip(signs, groups, strict=True)]
    rows = np.concatenate(groups)
    se = math.sqrt(design.variance(rows, np.concatenate([sign * influence for sign, _, influence in terms])))
    estimate = sum(sign * centre for sign, centre, _ in terms)
    df = max(0, design.degrees_of_freedom(rows) - len(groups) + 1)
    # A group in one cluster shows no variance, so an interval would hold only that of the others.
    if not all(map(design.degrees_of_freedom, groups)):
        return Difference(estimate, se, df)
    return Difference(estimate, se, df, t_interval(estimate, se, df), p_value(estimate, se, df))


def summarise(
    design: Design, values: Floats, groups: Labels | None = None, baseline: str | None = None, *, is_share: bool = False
) -> Summary:
    """Everyone, each group, and each group against the baseline, which is by default the first."""
    estimator = share if is_share else mean
    if groups is None or not groups.levels:
        return Summary(estimator(design, values), {}, None, {})
    masks = dict(groups.masks())
    baseline = groups.levels[0] if baseline is None else groups.find(baseline, "group")
    return Summary(
        estimator(design, values),
        {level: estimator(design, values, mask) for level, mask in masks.items()},
        baseline,
        {level: contrast(design, values, [masks[level]], [masks[baseline]]) for level in masks if level != baseline},
    )


def _used(design: Design, values: Floats, within: Bools | None) -> Ints:
    used = ~np.isnan(values) & (design.weights > 0)
    return np.flatnonzero(used if within is None else used & within)


def _linearised(design: Design, values: Floats, rows: Ints) -> tuple[float, Floats]:
    weights, used = design.weights[rows], values[rows]
    # Rounding must not turn a share of 1 into 0.9999999999999999.
    centre = float(np.average(used, weights=weights).clip(used.min(), used.max()))
    return centre, weights * (used - centre) / weights.sum()
