"""Item curves of the generalized graded unfolding model, for yes/no items.

With x = a (theta - b), the logit of a yes is a t + log(cosh(x / 2) / cosh(3 x / 2)).

Curves are held as rows of (slope, shift, peak) = (a, a b, a t). In that form a flat item has finite parameters and a
negative slope is harmless, so the search needs no bounds.
"""

from typing import Final

import numpy as np
from scipy.special import expit

from analysis.arrays import Floats

NODES: Final[Floats] = np.linspace(-6.0, 6.0, 61)


def curves_from(abt: Floats) -> Floats:
    a, b, t = abt.T
    return np.column_stack([a, a * b, a * t])


def abt_from(curves: Floats) -> Floats:
    slope, shift, peak = curves.T
    return np.column_stack([np.abs(slope), shift / slope, peak / np.abs(slope)])


def abt_jacobian(curve: Floats) -> Floats:
    """How one item's a, b and t move with its slope, shift and peak. The slope must be positive."""
    slope, shift, peak = curve
    return np.array([[1, 0, 0], [-shift / slope**2, 1 / slope, 0], [-peak / slope**2, 0, 1 / slope]])


def logits(curves: Floats, theta: Floats = NODES) -> Floats:
    """The logit of a yes, with a row an item and a column a value of theta."""
    x = _distance(curves, theta)
    result: Floats = curves[:, 2:] + np.logaddexp(x, 2 * x) - np.logaddexp(0, 3 * x)
    return result


def probabilities(curves: Floats, theta: Floats = NODES) -> Floats:
    result: Floats = expit(logits(curves, theta))
    return result


def logit_gradients(curves: Floats) -> Floats:
    """The logits' first derivatives, by item, node and parameter."""
    steepness = _steepness(_distance(curves, NODES))
    return np.stack([steepness * NODES, -steepness, np.ones_like(steepness)], axis=-1)


def logit_hessians(curves: Floats) -> Floats:
    """The logits' second derivatives, by item, node and pair of parameters."""
    x = _distance(curves, NODES)
    bend = expit(x) * expit(-x) - 9 * expit(3 * x) * expit(-3 * x)
    along = np.column_stack([NODES, -np.ones_like(NODES), np.zeros_like(NODES)])
    result: Floats = np.einsum("jq,qa,qb->jqab", bend, along, along)
    return result


def information(curves: Floats, theta: Floats) -> Floats:
    """The test information at each theta."""
    yes = probabilities(curves, theta)
    result: Floats = (yes * (1 - yes) * (curves[:, :1] * _steepness(_distance(curves, theta))) ** 2).sum(axis=0)
    return result


def _distance(curves: Floats, theta: Floats) -> Floats:
    return curves[:, :1] * theta - curves[:, 1:2]


def _steepness(x: Floats) -> Floats:
    result: Floats = 1 + expit(x) - 3 * expit(3 * x)
    return result
