"""Fitting the unfolding model, and a single factor, by marginal maximum likelihood."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from scipy.linalg import block_diag
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.mesa import model
from analysis.mesa.likelihood import Expected, Maximum, Patterns, maximise
from analysis.mesa.model import NODES
from scoring.mesa import ITEMS

_SIDES = {"mpf": -1.0, "pf": 0.0, "upf": 1.0}
_OTHER_LOCATIONS = (-3.0, -1.5, -0.5, 0.5, 1.5, 3.0)
_MOST_RELOCATIONS = 5
_WORTHWHILE_GAIN = 0.005
_SCORING_STEPS = 25
# A curve this steep is a step between two nodes: the likelihood has no maximum, and the search merely stalled.
_RUNAWAY_SLOPE = 15
_NO_CURVATURE = 1e-10
_MEANINGLESS_ERROR = 100
_LOGISTIC_TO_NORMAL = 1.702
LEAST_VARIANCE: Final = 0.2
LEAST_LOADING: Final = 0.3
LEAST_COMMUNALITY: Final = 0.2

_OfCurves = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Fit:
    """A fitted model. `abt` and `errors` have a row an item. An error is NaN where the data do not settle it."""

    items: tuple[str, ...]
    abt: Floats
    errors: Floats
    log_likelihood: float
    converged: bool

    @property
    def curves(self) -> Floats:
        return model.curves_from(self.abt)


def fit_model(items: Sequence[str], answers: Floats) -> Fit:
    """Fits the model. `answers` has a column of 1, 0 and NaN for each item, which needs both a yes and a no."""
    # The matrices are so small that threads only wait for each other.
    with threadpool_limits(1):
        patterns = Patterns(answers)
        found = max((_fit_from(patterns, start) for start in _starts(items, answers)), key=lambda m: m.log_likelihood)
        found = _relocate_items(patterns, found)
        abt = model.abt_from(found.point)
        if direction_of(items, abt[:, 1]) < 0:
            abt[:, 1] *= -1
        errors = standard_errors(patterns, model.curves_from(abt))
    converged = found.converged and bool(abt[:, 0].max() < _RUNAWAY_SLOPE)
    return Fit(tuple(items), abt, errors, found.log_likelihood, converged)


def direction_of(items: Sequence[str], values: Floats) -> float:
    """Positive if the items' values rise from minimally processed to ultra-processed, and 0 if classes cannot tell."""
    sides = _sides(items)
    # One barely settled location must not turn the whole scale round.
    return float((sides - sides.mean()) @ np.clip(values, -2, 2))


def _sides(items: Sequence[str]) -> Floats:
    return np.array([_SIDES[ITEMS.get(item, "pf")] for item in items])


def _starts(items: Sequence[str], answers: Floats) -> list[Floats]:
    """Starting curves, since the likelihood has several peaks: items ordered by the first component, and by class."""
    centred = np.nan_to_num((answers - np.nanmean(answers, axis=0)) / np.nanstd(answers, axis=0))
    component = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    orders = [1.5 * component / component[np.abs(component).argmax()]]
    if np.ptp(sides := _sides(items)):
        orders.append(sides)
    return [np.column_stack([np.ones_like(b), b, np.ones_like(b)]) for b in orders]


def _fit_from(
    patterns: Patterns,
    start: Floats,
    logits_of: _OfCurves = model.logits,
    gradients_of: _OfCurves = model.logit_gradients,
) -> Maximum:
    def objective(curves: Floats) -> tuple[float, Floats]:
        logits = logits_of(curves)
        expected = patterns.expect(logits)
        return expected.log_likelihood, expected.gradient(logits, gradients_of(curves))

    logits = logits_of(start)
    blocks = patterns.expect(logits).item_information(logits, gradients_of(start))
    return maximise(objective, start, list(blocks))


def _relocate_items(patterns: Patterns, found: Maximum) -> Maximum:
    """A weak item can settle on the wrong side of the scale: try each elsewhere, and climb again if that is better."""
    every = np.arange(len(found.point))
    for _ in range(_MOST_RELOCATIONS):
        expected = patterns.expect(model.logits(found.point))
        tried = np.array([found.point, *_curves_from_elsewhere(expected)])
        gains = np.array([_item_fit(expected, curves) for curves in tried]) - _item_fit(expected, found.point)
        gains[gains < _WORTHWHILE_GAIN] = 0
        if not gains.any():
            break
        found = _fit_from(patterns, tried[gains.argmax(axis=0), every])
    return found


def _curves_from_elsewhere(expected: Expected) -> Floats:
    """By starting location and item: the best curve near it, by damped Fisher scoring with the days held in place."""
    copies = (len(_OTHER_LOCATIONS), 1)
    tiled = replace(expected, yes=np.tile(expected.yes, copies), answered=np.tile(expected.answered, copies))
    curves = np.repeat([[1.0, b, 1.0] for b in _OTHER_LOCATIONS], len(expected.yes), axis=0)
    for _ in range(_SCORING_STEPS):
        logits, gradients = model.logits(curves), model.logit_gradients(curves)
        damped = tiled.item_information(logits, gradients) + 0.1 * np.eye(3)
        step = np.linalg.solve(damped, tiled.gradient(logits, gradients)[:, :, None])[:, :, 0]
        curves += step / np.maximum(1, 2 * np.abs(step).max(axis=1, keepdims=True))
    return curves.reshape(len(_OTHER_LOCATIONS), -1, 3)


def _item_fit(expected: Expected, curves: Floats) -> Floats:
    logits = model.logits(curves)
    result: Floats = (expected.yes * logits - expected.answered * np.logaddexp(0, logits)).sum(axis=1)
    return result


def standard_errors(patterns: Patterns, curves: Floats) -> Floats:
    """The standard errors of a, b and t, a row an item. NaN where the likelihood is flat."""
    curvatures, directions = np.linalg.eigh(_observed_information(patterns, curves))
    # A pseudo-inverse would report a flat direction as perfectly known.
    spread = directions / np.sqrt(np.maximum(curvatures, _NO_CURVATURE))
    errors = np.linalg.norm(block_diag(*map(model.abt_jacobian, curves)) @ spread, axis=1).reshape(-1, 3)
    return np.where(errors < _MEANINGLESS_ERROR, errors, np.nan)


def _observed_information(patterns: Patterns, curves: Floats) -> Floats:
    """The information if theta were known, less the variance of each day's gradient over its posterior."""
    logits, yes, gradients = model.logits(curves), model.probabilities(curves), model.logit_gradients(curves)
    expected = patterns.expect(logits)
    bends = np.einsum("jq,jqab->jab", expected.yes - expected.answered * yes, model.logit_hessians(curves))
    complete: Floats = block_diag(*(expected.item_information(logits, gradients) - bends))

    _, posterior = patterns.posterior(logits)
    squares = np.zeros_like(complete)
    for node, days in enumerate(posterior.T * patterns.counts):
        residuals = patterns.yes - patterns.answered * yes[:, node]
        products = np.kron((residuals.T * days) @ residuals, np.ones((3, 3)))
        squares += products * np.outer(gradients[:, node], gradients[:, node])

    def averaged(values: Floats) -> Floats:
        return posterior @ values.transpose(1, 0, 2).reshape(len(model.NODES), -1)

    means = patterns.yes.repeat(3, axis=1) * averaged(gradients)
    means -= patterns.answered.repeat(3, axis=1) * averaged(gradients * yes[:, :, None])
    result: Floats = complete - squares + (means.T * patterns.counts) @ means
    return result


@dataclass(frozen=True)
class Factor:
    loadings: Floats
    converged: bool

    @property
    def variance_explained(self) -> float:
        return float(np.mean(self.loadings**2))


def first_factor(items: Sequence[str], answers: Floats, slopes: Floats) -> Factor:
    """Checks for one dimension, by a full-information factor analysis with a single factor.

    This fits the two-parameter logistic model from `slopes`, which need only have about the right signs.
    """
    design = np.column_stack([NODES, np.ones_like(NODES)])
    gradients = np.broadcast_to(design, (len(items), *design.shape))
    start = np.column_stack([slopes, np.zeros_like(slopes)])
    with threadpool_limits(1):
        found = _fit_from(Patterns(answers), start, lambda lines: lines @ design.T, lambda _: gradients)
    loadings = found.point[:, 0] / np.hypot(found.point[:, 0], _LOGISTIC_TO_NORMAL)
    return Factor(-loadings if direction_of(items, loadings) < 0 else loadings, found.converged)
