"""95% confidence intervals. Whatever the data cannot give is None, never NaN."""

from dataclasses import dataclass
from typing import Final

from scipy import special

Bounds = tuple[float, float]

UPPER_TAIL: Final = 0.975
NORMAL_QUANTILE: Final = float(special.ndtri(UPPER_TAIL))


@dataclass(frozen=True)
class Figure:
    estimate: float | None = None
    ci: Bounds | None = None
    se: float | None = None


def t_interval(estimate: float, se: float, df: float) -> Bounds | None:
    if df < 1:
        return None
    margin = float(special.stdtrit(df, UPPER_TAIL)) * se
    return estimate - margin, estimate + margin


def normal_interval(estimate: float, se: float) -> Bounds:
    return estimate - NORMAL_QUANTILE * se, estimate + NORMAL_QUANTILE * se


def logit_interval(share: float, se: float, df: float) -> Bounds | None:
    """A share's interval, which stays between 0 and 1. A share of exactly 0 or 1 has none."""
    bounds = t_interval(special.logit(share), se / (share * (1 - share)), df) if 0 < share < 1 else None
    return bounds and (float(special.expit(bounds[0])), float(special.expit(bounds[1])))


def p_value(estimate: float, se: float, df: float) -> float | None:
    """The two-sided p-value against a true value of 0."""
    return float(2 * special.stdtr(df, -abs(estimate / se))) if df >= 1 and se > 0 else None
