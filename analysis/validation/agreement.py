"""How closely two measurements of the same people agree: differences, ICC and kappa."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy import special
from statsmodels.stats.inter_rater import cohens_kappa

from analysis.arrays import Floats, Ints
from analysis.intervals import UPPER_TAIL, Bounds, Figure, normal_interval, p_value, t_interval

IccForm = Literal["oneway", "agreement", "consistency"]

FEWEST_PEOPLE = 4
_LIMITS_IN_SD = 1.96


@dataclass(frozen=True)
class MeanDifference(Figure):
    """`lower` and `upper` are the limits of agreement, between which 95% of people's differences are expected."""

    n: int = 0
    sd: float | None = None
    p: float | None = None
    lower: Figure = field(default_factory=Figure)
    upper: Figure = field(default_factory=Figure)


@dataclass(frozen=True)
class Kappa(Figure):
    """Cohen's kappa, with linear weights. `table` counts people, with the test down and the reference across."""

    n: int = 0
    same: float | None = None
    opposite: float | None = None
    unweighted: Figure = field(default_factory=Figure)
    quadratic: Figure = field(default_factory=Figure)
    table: list[list[int]] = field(default_factory=list)


def mean_difference(differences: Floats) -> MeanDifference:
    if (n := differences.size) < 2:
        return MeanDifference(n=n)
    mean, sd = float(differences.mean()), float(differences.std(ddof=1))
    se = sd / math.sqrt(n)
    limit_se = sd * math.sqrt(1 / n + _LIMITS_IN_SD**2 / (2 * (n - 1)))
    lower, upper = (
        Figure(limit, t_interval(limit, limit_se, n - 1), limit_se)
        for limit in (mean - _LIMITS_IN_SD * sd, mean + _LIMITS_IN_SD * sd)
    )
    return MeanDifference(mean, t_interval(mean, se, n - 1), se, n, sd, p_value(mean, se, n - 1), lower, upper)


def icc(first: Floats, second: Floats, form: IccForm) -> Figure:
    """Shrout and Fleiss's ICC(1,1), ICC(2,1) or ICC(3,1), for two measurements of each person."""
    if (n := first.size) < FEWEST_PEOPLE or not np.ptp(first + second):
        return Figure()
    gaps = first - second
    between = float((first + second).var(ddof=1)) / 2
    residual = float((gaps**2).mean() if form == "oneway" else gaps.var(ddof=1)) / 2
    occasions = n * float(gaps.mean()) ** 2 / 2
    shift = 2 * (occasions - residual) / n if form == "agreement" else 0

    def at(ratio: float) -> float:
        return (between * ratio - residual) / (between * ratio + residual + shift)

    if not residual:
        return Figure(at(1))
    df = {"oneway": n, "consistency": n - 1}.get(form) or _agreement_df(n, at(1), occasions / residual)
    low, high = at(1 / float(special.fdtri(n - 1, df, UPPER_TAIL))), at(float(special.fdtri(df, n - 1, UPPER_TAIL)))
    return Figure(at(1), (low, high) if math.isfinite(low + high) else None)


def kappa(test: Ints, reference: Ints, levels: int) -> Kappa:
    """Agreement beyond chance on ordered categories, coded from 0."""
    table = np.bincount(test * levels + reference, minlength=levels**2).reshape(levels, levels)
    if not (n := test.size):
        return Kappa(table=table.tolist())
    linear, unweighted, quadratic = (_kappa(table, weights) for weights in ("linear", None, "quadratic"))
    same, opposite = float(np.trace(table) / n), float((table[0, -1] + table[-1, 0]) / n)
    return Kappa(linear.estimate, linear.ci, linear.se, n, same, opposite, unweighted, quadratic, table.tolist())


def tertiles(values: Floats) -> Ints:
    """Each value's third, from 0 to 2. A value on a cut goes to the lower third."""
    return np.searchsorted(np.quantile(values, (1 / 3, 2 / 3)) if values.size else values, values)


def within_one(bounds: Bounds) -> Bounds:
    return max(-1, bounds[0]), min(1, bounds[1])


def _agreement_df(n: int, estimate: float, occasions_f: float) -> float:
    """The degrees of freedom of ICC(2,1), by Satterthwaite's approximation."""
    occasions, residual = 2 * estimate * occasions_f, n * (1 + estimate) - 2 * estimate
    return (n - 1) * (occasions + residual) ** 2 / ((n - 1) * occasions**2 + residual**2)


def _kappa(table: Ints, weights: str | None) -> Figure:
    if table.sum() < FEWEST_PEOPLE or table.diagonal().max() == table.sum():
        return Figure()
    with np.errstate(divide="ignore", invalid="ignore"):
        result = cohens_kappa(table, wt=weights)
    # The large-sample variance is 0 when agreement is perfect or one method never varies: that is no certainty.
    if not result.var_kappa > 1e-14:
        return Figure(float(result.kappa))
    estimate, se = float(result.kappa), math.sqrt(result.var_kappa)
    return Figure(estimate, within_one(normal_interval(estimate, se)), se)
