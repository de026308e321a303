"""Regression calibration: the coefficient that an outcome would have on intake measured without error."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from statsmodels.regression.linear_model import OLS, RegressionResults

from analysis.arrays import MISSING, Bools, Floats, Labels
from analysis.errors import AnalysisError
from analysis.intervals import Figure, normal_interval, p_value, t_interval

_MOST_TERMS = 250
_SLOPE = 1


@dataclass(frozen=True)
class Outcome:
    """An outcome and its covariates, with a value for each person."""

    values: Floats
    covariates: Mapping[str, Floats | Labels] = field(default_factory=dict)


@dataclass(frozen=True)
class Calibration:
    """The outcome's slope before and after correction. `covariates` holds their corrected coefficients."""

    n: int
    naive: Figure
    attenuation: Figure
    corrected: Figure
    p: float | None
    covariates: dict[str, float]


def calibrate(test: Floats, reference: Floats, outcome: Outcome, within: Bools) -> Calibration:
    """Corrects the outcome's slope, among the people `within` who have the outcome and every covariate."""
    used = within & ~np.isnan(outcome.values)
    for covariate in outcome.covariates.values():
        used &= covariate.codes != MISSING if isinstance(covariate, Labels) else ~np.isnan(covariate)
    terms = dict(_terms(outcome.covariates, used))
    predictors = np.column_stack((np.ones(used.sum()), test[used], *terms.values()))
    _check(predictors)
    outcome_fit, reference_fit = (OLS(each[used], predictors).fit() for each in (outcome.values, reference))
    naive, factor = _slope(outcome_fit), _slope(reference_fit)
    if not (divisor := float(reference_fit.params[_SLOPE])):
        raise AnalysisError("the test does not predict the reference at all")
    slope = float(outcome_fit.params[_SLOPE]) / divisor
    se = math.hypot(outcome_fit.bse[_SLOPE], slope * reference_fit.bse[_SLOPE]) / abs(divisor)
    others = (outcome_fit.params - slope * reference_fit.params)[_SLOPE + 1 :].tolist()
    corrected, p = Figure(slope, normal_interval(slope, se), se), p_value(slope, se, math.inf)
    return Calibration(len(predictors), naive, factor, corrected, p, dict(zip(terms, others, strict=True)))


def _terms(covariates: Mapping[str, Floats | Labels], used: Bools) -> Iterator[tuple[str, Floats]]:
    """The covariates as named columns. One that never varies, such as sex among women, is left out."""
    for name, covariate in covariates.items():
        if isinstance(covariate, Labels):
            codes = covariate.codes[used]
            for code in np.unique(codes)[1:]:
                yield f"{name}={covariate.levels[code]}", (codes == code).astype(np.float64)
        elif np.unique(covariate[used]).size > 1:
            yield name, covariate[used]


def _check(predictors: Floats) -> None:
    people, terms = predictors.shape
    if terms > _MOST_TERMS:
        raise AnalysisError(f"the covariates make over {_MOST_TERMS} terms")
    if people <= terms + 1:
        raise AnalysisError(f"only {people} people have the outcome and every covariate, too few for {terms} terms")
    if np.linalg.matrix_rank(predictors) < terms:
        raise AnalysisError("the test never varies, or a covariate repeats what the others say. Leave it out")


def _slope(fit: RegressionResults) -> Figure:
    slope, se = float(fit.params[_SLOPE]), float(fit.bse[_SLOPE])
    return Figure(slope, t_interval(slope, se, fit.df_resid), se)
