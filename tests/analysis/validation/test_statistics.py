import math

import numpy as np
import pytest
from pytest import approx

from analysis.arrays import Labels
from analysis.errors import AnalysisError
from analysis.intervals import Figure
from analysis.validation import agreement, correlation
from analysis.validation.calibration import Outcome, calibrate
from analysis.validation.comparison import judge

X = np.array([1.0, 2, 3, 4])
Y = np.array([2.0, 2, 6, 6])
EVERYONE = np.ones(4, bool)


def test_mean_difference_and_limits_of_agreement():
    result = agreement.mean_difference(np.array([1.0, 3, 5]))
    assert (result.estimate, result.sd, result.lower.estimate, result.upper.estimate) == approx((3, 2, -0.92, 6.92))
    assert result.ci[1] == approx(3 + 4.3026527 * 2 / math.sqrt(3))


@pytest.mark.parametrize(("form", "expected"), [("oneway", 53 / 95), ("consistency", 16 / 21), ("agreement", 32 / 53)])
def test_the_forms_of_icc(form, expected):
    # Mean squares: 37/6 between people, 7/4 within, 9/2 between occasions and 5/6 residual.
    assert agreement.icc(X, Y, form).estimate == approx(expected)


def test_the_interval_of_an_icc_comes_from_f():
    low, high = 7.4 / 15.439182, 7.4 * 15.439182
    assert agreement.icc(X, Y, "consistency").ci == approx(((low - 1) / (low + 1), (high - 1) / (high + 1)))


def test_correlation_and_attenuation():
    # Sums of squares are 5 and 16, and of products 8.
    assert correlation.pearson(X, Y).estimate == approx(8 / math.sqrt(80))
    slope = correlation.attenuation(X, Y)
    assert (slope.estimate, slope.se) == approx((1.6, math.sqrt(1.6 / 5)))


def test_deattenuation():
    # Two days each, 0.5 either side of the mean: within is 0.5, and between (32/3 - 0.5)/2.
    result = correlation.deattenuated(X, Y, np.full(4, 2), Y, np.full(4, 0.5))
    assert (result.within, result.between, result.days) == approx((0.5, 61 / 12, 2))
    assert result.estimate == approx(8 / math.sqrt(80) * math.sqrt(64 / 61))


def test_weighted_kappa():
    # The mean distance is 1/3 of a step, and 8/9 by chance; 2/3 agree, and 1/3 by chance.
    result = agreement.kappa(np.array([0, 0, 1, 1, 2, 2]), np.array([0, 1, 0, 1, 2, 2]), 3)
    assert (result.estimate, result.unweighted.estimate, result.same) == approx((5 / 8, 1 / 2, 2 / 3))
    assert result.table == [[1, 1, 0], [1, 1, 0], [0, 0, 2]]


def test_kappa_claims_no_certainty_where_it_has_no_variance():
    same, mixed = np.zeros(6, int), np.array([0, 0, 1, 1, 2, 2])
    results = [agreement.kappa(*pair, 3) for pair in ((same, same), (mixed, mixed), (same, mixed))]
    assert [(each.estimate, each.ci) for each in results] == [(None, None), (1, None), (approx(0), None)]


def test_a_value_on_a_cut_is_in_the_lower_tertile():
    assert agreement.tertiles(X).tolist() == [0, 0, 1, 2]


def test_calibration_divides_by_the_attenuation_factor():
    # The outcome's slope is 0.8 with variance 0.18; the factor is 1.6 with variance 0.32.
    result = calibrate(X, Y, Outcome(np.array([1.0, 3, 2, 4]), {"sex": Labels.of("ffff")}), EVERYONE)
    assert (result.corrected.estimate, result.corrected.se**2) == approx((0.5, (0.18 + 0.25 * 0.32) / 1.6**2))


def test_calibration_refuses_a_covariate_that_repeats_the_test():
    test = np.arange(8.0)
    with pytest.raises(AnalysisError, match="repeats"):
        calibrate(test, test**2, Outcome(test, {"twice": 2 * test}), test >= 0)


@pytest.mark.parametrize(
    ("icc", "observed", "corrected", "met", "words"),
    [
        (0.6, 0.3, 0.4, True, "Both criteria are met"),
        (0.599, 0.3, 0.5, False, "the ICC is just under 0.6"),
        (None, 0.3, 0.5, None, "repeatability cannot be judged, and that for validity is met"),
        (0.7, 0.3, 1.2, None, "no usable deattenuated"),
        (0.7, 0.5, None, True, "even uncorrected"),
        (0.2, 0.1, 0.2, False, "Neither criterion is met"),
    ],
)
def test_verdicts(icc, observed, corrected, met, words):
    verdict = judge(Figure(icc), Figure(observed), Figure(corrected))
    assert verdict.met is met
    assert words in " ".join((verdict.text, verdict.repeatability.text, verdict.validity.text))


def test_a_verdict_says_when_its_interval_leaves_it_open():
    verdict = judge(Figure(0.65, (0.5, 0.8)), Figure(0.5), Figure(0.6, (0.45, 0.7)))
    assert "interval includes 0.6" in verdict.repeatability.text
    assert "interval" not in verdict.validity.text
