import numpy as np
import pytest
from scipy.special import expit

from analysis.mesa import fitting, model
from analysis.mesa.calibration import split_groups
from analysis.mesa.differential import compare_groups
from analysis.mesa.fitting import first_factor, fit_model
from analysis.mesa.likelihood import Patterns
from testkit.mesa import NAMES, chance_of_yes, invented_parameters, log_likelihood, simulate

TRUE = invented_parameters()


def with_gaps(answers):
    return np.where(np.random.default_rng(2).random(answers.shape) < 0.15, np.nan, answers)


def test_curves_and_information_are_the_published_models():
    theta, curves = np.linspace(-3, 3, 13), model.curves_from(TRUE)
    yes = chance_of_yes(TRUE, theta)
    slope = (chance_of_yes(TRUE, theta + 1e-5) - chance_of_yes(TRUE, theta - 1e-5)) / 2e-5
    assert pytest.approx(yes) == model.probabilities(curves, theta).T
    assert model.information(curves, theta) == pytest.approx((slope**2 / yes / (1 - yes)).sum(axis=1))


def test_parameters_are_recovered_within_their_errors_despite_missing_answers():
    answers = with_gaps(simulate(TRUE, 2000))
    fit = fit_model(NAMES, answers)
    assert fit.converged
    assert fit.log_likelihood == pytest.approx(log_likelihood(fit.abt, answers), abs=1e-6)
    assert fit.log_likelihood > log_likelihood(TRUE, answers)
    assert 0.7 < np.std((fit.abt - TRUE) / fit.errors) < 1.3
    assert np.abs(fit.abt - TRUE).mean() < 0.12


def test_standard_errors_are_those_of_the_likelihoods_curvature():
    answers = with_gaps(simulate(TRUE[:6], 1500))
    fit = fit_model(NAMES[:6], answers)
    steps = 1e-3 * np.eye(18).reshape(18, 6, 3)
    rows = Patterns(answers)

    def at(step):
        return rows.posterior(model.logits(model.curves_from(fit.abt + step)))[0]

    hessian = [[(at(u + v) - at(u - v) - at(v - u) + at(-u - v)) / 4e-6 for u in steps] for v in steps]
    assert fit.errors.ravel() == pytest.approx(np.sqrt(np.diag(-np.linalg.inv(hessian))), rel=0.01)


def test_ultra_processed_items_end_up_high_whichever_way_the_data_run():
    locations = fit_model(NAMES, simulate(TRUE * [1, -1, 1], 800)).abt[:, 1]
    assert locations[0::3].max() < 0 < locations[2::3].min()


@pytest.mark.parametrize("seed", range(3))
def test_the_best_fit_is_found_when_classes_mislead(seed):
    shuffled = np.random.default_rng(seed).permutation(TRUE)
    answers = simulate(shuffled, 800, seed)
    assert fit_model(NAMES, answers).log_likelihood > log_likelihood(shuffled, answers)


def test_an_item_left_on_the_wrong_side_is_moved(monkeypatch):
    answers = simulate(TRUE, 800)
    best = fit_model(NAMES, answers).log_likelihood
    stranded = model.curves_from(TRUE)
    stranded[1] = (1, 30, 30)
    monkeypatch.setattr(fitting, "_starts", lambda *_: [stranded])
    assert fit_model(NAMES, answers).log_likelihood == pytest.approx(best, abs=0.01)


def test_items_that_repeat_each_other_do_not_converge():
    answers = simulate(TRUE[:9], 300)
    answers[:, [3, 6]] = answers[:, [0]]
    assert not fit_model(NAMES[:9], answers).converged


def test_the_factor_analysis_recovers_loadings():
    loadings = np.tile([-0.7, 0.0, 0.5], 6)
    random = np.random.default_rng(3)
    yes = expit(random.normal(size=(3000, 1)) * 1.702 * loadings / np.sqrt(1 - loadings**2) + 0.3)
    factor = first_factor(NAMES, (random.random(yes.shape) < yes).astype(float), np.tile([1.0, 0, -1], 6))
    assert factor.loadings == pytest.approx(loadings, abs=0.08)
    assert factor.variance_explained == pytest.approx(np.mean(loadings**2), abs=0.02)


def test_a_shifted_item_differs_but_a_shifted_group_does_not():
    shifted = TRUE[:12].copy()
    shifted[4, 2] += 0.6
    groups = {"a": simulate(TRUE[:12], 700), "b": simulate(shifted, 700, 2), "c": simulate(TRUE[:12], 700, 3, mean=0.5)}
    found = compare_groups(fit_model(NAMES[:12], np.vstack(list(groups.values()))), groups, lambda: None)
    planted = found.tests.pop(4)
    assert (planted.item, planted.df, planted.differs) == (NAMES[4], 6, True)
    # A chi-square's mean is its degrees of freedom.
    assert np.mean([test.chi2 for test in found.tests]) == pytest.approx(6, abs=2)
    assert max(test.chi2 for test in found.tests) < planted.chi2 / 2
    assert [group.mean for group in found.groups] == pytest.approx([0, 0, 0.5], abs=0.15)


@pytest.mark.parametrize(
    ("labels", "groups"),
    [
        (["f", "m", "", "f"], {"f": [0, 3], "m": [1]}),
        (["1", "2", "1.0"], {"1": [0, 2], "2": [1]}),
        (["7", "10", "8,5", "", "12"], {"up to 8.5": [0, 2], "over 8.5": [1, 4]}),
        (["", ""], {}),
    ],
)
def test_labels_are_groups_and_ages_are_halved(labels, groups):
    assert {name: np.flatnonzero(members).tolist() for name, members in split_groups(labels).items()} == groups
