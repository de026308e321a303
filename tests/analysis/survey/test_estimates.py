import math

import numpy as np
import pytest
from pytest import approx

from analysis.arrays import Labels
from analysis.errors import AnalysisError
from analysis.survey.design import Design
from analysis.survey.estimates import Difference, Estimate, contrast, mean, share
from analysis.survey.panel import change_within_people

T_2 = 4.302652729749464
VALUES = np.array([1.0, 3, 5, 2, 6])
WEIGHTS = np.array([1.0, 1, 2, 2, 4])


def two_strata():
    return Design(5, strata=Labels.of("AAABB"), clusters=Labels.of("11212"), weights=WEIGHTS)


def test_a_mean_under_strata_clusters_and_weights():
    # The mean is 42/10. Clusters' weighted residuals are -0.44, 0.16 in A and -0.44, 0.72 in B,
    # and a stratum of two adds the square of their difference.
    se = math.hypot(0.6, 1.16)
    result = mean(two_strata(), VALUES)
    assert (result.n, result.mean, result.se, result.df) == approx((5, 4.2, se, 2))
    assert result.ci == approx((4.2 - T_2 * se, 4.2 + T_2 * se))


def test_no_design_gives_the_textbook_standard_error():
    result = mean(Design(5), VALUES)
    assert (result.se, result.df, result.design_effect) == approx((math.sqrt(4.3 / 5), 4, 1))


def test_a_subgroup_and_a_missing_value_both_keep_every_cluster():
    # Residuals are -1, 0 and 1 with a fourth cluster of 0: (4/3) * 2/9.
    values = np.array([1.0, 2, 3, 9])
    result = mean(Design(4), values, values < 9)
    assert (result.mean, result.se**2, result.df) == approx((2, 8 / 27, 2))
    assert mean(Design(4), np.where(values < 9, values, np.nan)) == result
    assert mean(Design(4, weights=np.array([1.0, 1, 1, 0])), values) == result


def test_a_share_has_a_logit_interval():
    # 1 in 3: the standard error is 1/3, or 1.5 on the logit scale.
    odds = [0.5 * math.exp(sign * T_2 * 1.5) for sign in (-1, 1)]
    assert share(Design(3), np.array([1.0, 0, 0])).ci == approx([each / (1 + each) for each in odds])


@pytest.mark.parametrize("value", [0, 1])
def test_a_share_of_none_or_all_has_no_interval(value):
    result = share(Design(30, weights=np.linspace(0.1, 3.3, 30)), np.full(30, float(value)))
    assert (result.mean, result.ci) == (value, None)


def test_a_difference_gains_from_shared_clusters():
    # The gaps in the four clusters are 1, 2, 3 and 2, so this is a paired comparison.
    values = np.array([10.0, 11, 20, 22, 30, 33, 40, 42])
    second = np.arange(8) % 2 == 1
    result = contrast(Design(8, clusters=Labels.of("aabbccdd")), values, [second], [~second])
    t = 2 * math.sqrt(6)
    assert (result.estimate, result.se**2, result.df, result.p) == approx((2, 1 / 6, 2, 1 - t / math.sqrt(2 + t * t)))


def test_a_group_in_one_cluster_has_no_interval_and_an_empty_one_no_estimate():
    design, first = Design(5, clusters=Labels.of("aabcd")), np.arange(5) < 2
    assert mean(design, VALUES, first).ci is None
    assert contrast(design, VALUES, [first], [~first]).ci is None
    assert mean(design, VALUES, VALUES > 9) == Estimate()
    assert contrast(design, VALUES, [VALUES > 9], [first]) == Difference()


@pytest.mark.parametrize(("rule", "variance"), [("certainty", 4 / 9), ("average", 8 / 9), ("adjust", 4 / 9 + 16 / 9)])
def test_the_rules_for_a_lonely_stratum(rule, variance):
    # Residuals over n are -1 and -1/3 in A, and 4/3 in B.
    design = Design(3, strata=Labels.of("AAB"), lonely=rule)
    assert mean(design, np.array([1.0, 3, 8])).se ** 2 == approx(variance)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"strata": Labels.of("AAB")}, "only one cluster has no variance of its own: 'B'"),
        ({"strata": Labels.of("ABC"), "lonely": "adjust"}, "every stratum has only one"),
        ({"clusters": Labels.of(["a", "b", None])}, "needs its stratum and its cluster"),
        ({"weights": np.array([1, -1, 1.0])}, "0 or more"),
        ({"weights": np.zeros(3)}, "at least one"),
    ],
)
def test_unusable_designs_are_refused(arguments, message):
    with pytest.raises(AnalysisError, match=message):
        Design(3, **arguments)


def test_change_stands_on_the_later_row_of_people_seen_twice():
    people, rounds = Labels.of("babcad").codes, np.array([2, 1, 1, 1, 2, 2])
    change = change_within_people(np.array([7.0, 1, 4, 9, 3, 5]), people, rounds == 1, rounds == 2)
    np.testing.assert_array_equal(change, [3, np.nan, np.nan, np.nan, 2, np.nan])


def test_intervals_cover_in_a_simulated_survey():
    random = np.random.default_rng(1)
    stratum, cluster = np.repeat(np.arange(4), 80), np.repeat(np.arange(32), 10)
    # The strata are equal in the sample, but 1:2:3:4 in the population, whose mean is therefore 2.
    design = Design(
        320, strata=Labels(tuple("ABCD"), stratum), clusters=Labels.of(list(map(str, cluster))), weights=stratum + 1.0
    )
    hits = []
    for _ in range(1000):
        noise = random.normal(size=32)[cluster] + random.normal(size=320)
        group = random.random(320) < 0.4
        results = (
            (mean(design, stratum + noise), 2),
            (mean(design, stratum + noise, group), 2),
            (share(design, (noise > math.sqrt(2)).astype(float)), 0.158655),
            (contrast(design, stratum + noise + group, [group], [~group]), 1),
        )
        hits.append([result.ci[0] <= truth <= result.ci[1] for result, truth in results])
    assert np.mean(hits, axis=0) == approx(0.95, abs=0.025)
