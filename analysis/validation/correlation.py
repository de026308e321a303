"""How well the test ranks people, before and after allowing for day-to-day variation in the reference."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from analysis.arrays import Floats, Ints
from analysis.intervals import Figure, normal_interval, t_interval
from analysis.validation.agreement import FEWEST_PEOPLE, within_one


@dataclass(frozen=True)
class Deattenuated(Figure):
    """The correlation, the reference's variance `within` and `between` people, and their harmonic mean of `days`."""

    within: float | None = None
    between: float | None = None
    days: float | None = None


def can_correlate(test: Floats, reference: Floats) -> bool:
    return test.size >= FEWEST_PEOPLE and not any(np.allclose(each, each[0], 1e-12, 0) for each in (test, reference))


def pearson(test: Floats, reference: Floats) -> Figure:
    if not can_correlate(test, reference):
        return Figure()
    r = float(np.corrcoef(test, reference)[0, 1])
    return _with_fisher_interval(r, 1 / (test.size - 3))


def spearman(test: Floats, reference: Floats) -> Figure:
    if not can_correlate(test, reference):
        return Figure()
    r = float(np.corrcoef(stats.rankdata(test), stats.rankdata(reference))[0, 1])
    # Bonett and Wright's variance.
    return _with_fisher_interval(r, (1 + r**2 / 2) / (test.size - 3))


def attenuation(test: Floats, reference: Floats) -> Figure:
    """The slope of the reference on the test."""
    if not can_correlate(test, reference):
        return Figure()
    line = stats.linregress(test, reference)
    slope, se = float(line.slope), float(line.stderr)
    return Figure(slope, t_interval(slope, se, test.size - 2), se)


def deattenuated(test: Floats, reference: Floats, days: Ints, day_mean: Floats, day_squares: Floats) -> Deattenuated:
    """The correlation corrected for day-to-day variation. Its jackknife interval covers the correction's error too."""
    if not can_correlate(test, reference) or days.max() < 2:
        return Deattenuated()
    x, y, m = (each - each.mean() for each in (test, reference, day_mean))
    ones = np.ones_like(x)
    terms = np.array([ones, x, y, x * x, y * y, x * y, days, days**2, 1 / days, days * m, days * m * m, day_squares])
    sums = terms.sum(axis=1, keepdims=True)
    estimate, within, between, harmonic_days = (float(each[0]) for each in _corrected(sums))
    if not math.isfinite(estimate):
        return Deattenuated(within=within, between=between, days=harmonic_days)
    without_each = _corrected(sums - terms)[0]
    if not np.isfinite(without_each).all():
        return Deattenuated(estimate, None, None, within, between, harmonic_days)
    se = math.sqrt((test.size - 1) * without_each.var())
    bounds = t_interval(estimate, se, test.size - 1)
    if bounds and abs(estimate) <= 1:
        bounds = within_one(bounds)
    return Deattenuated(estimate, bounds, se, within, between, harmonic_days)


def _corrected(sums: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The correction, from sums, so that leaving out one person is a subtraction. NaN unless `between` is above 0."""
    n, x, y, xx, yy, xy, days, days_squared, inverse_days, total, total_squares, day_squares = sums
    with np.errstate(divide="ignore", invalid="ignore"):
        r = np.clip((xy - x * y / n) / np.sqrt((xx - x * x / n) * (yy - y * y / n)), -1, 1)
        within = day_squares / (days - n)
        between_square = (total_squares - total**2 / days) / (n - 1)
        between = (between_square - within) * (n - 1) / (days - days_squared / days)
        harmonic_days = n / inverse_days
        corrected = np.where(between > 0, r * np.sqrt(1 + within / between / harmonic_days), np.nan)
    return corrected, within, between, harmonic_days


def _with_fisher_interval(r: float, variance: float) -> Figure:
    if abs(r) >= 1:
        return Figure(r, (r, r))
    low, high = normal_interval(math.atanh(r), math.sqrt(variance))
    return Figure(r, (math.tanh(low), math.tanh(high)))
