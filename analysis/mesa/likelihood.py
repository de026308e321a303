"""The marginal likelihood of yes/no answers under any item curves, and the search for its maximum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from analysis.arrays import Floats
from analysis.mesa.model import NODES

STANDARD_NORMAL: Final[Floats] = log_softmax(-(NODES**2) / 2)

_MOST_STEPS = 500
_GRADIENT_SOUGHT = 1e-3
# Rounding can stop the line search a little short of the gradient sought.
_GRADIENT_ACCEPTED = 0.05


class Patterns:
    """The distinct rows of a matrix of 1, 0 and NaN for a missing answer, with how often each occurs."""

    def __init__(self, answers: Floats) -> None:
        marks = np.hstack([answers == 1, ~np.isnan(answers)])
        packed = np.ascontiguousarray(np.packbits(marks, axis=1))
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, first, self.of_row, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        self.counts: Floats = counts.astype(float)
        self._marks: Floats = marks[first].astype(float)
        self.yes, self.answered = np.hsplit(self._marks, 2)

    def posterior(self, logits: Floats, log_prior: Floats = STANDARD_NORMAL) -> tuple[float, Floats]:
        """The log-likelihood, and each pattern's probabilities over the nodes."""
        joint = self._marks @ np.vstack([logits, -np.logaddexp(0, logits)])
        joint += log_prior
        highest = joint.max(axis=1, keepdims=True)
        joint -= highest
        np.exp(joint, out=joint)
        total = joint.sum(axis=1, keepdims=True)
        joint /= total
        return float(self.counts @ (np.log(total) + highest).ravel()), joint

    def expect(self, logits: Floats, log_prior: Floats = STANDARD_NORMAL) -> "Expected":
        log_likelihood, days = self.posterior(logits, log_prior)
        days *= self.counts[:, None]
        yes, answered = np.vsplit(self._marks.T @ days, 2)
        return Expected(log_likelihood, days.sum(axis=0), yes, answered)


@dataclass(frozen=True)
class Expected:
    """How many days lie at each node and, by item, how many of those answered and said yes."""

    log_likelihood: float
    days: Floats
    yes: Floats
    answered: Floats

    def gradient(self, logits: Floats, logit_gradients: Floats) -> Floats:
        """The gradient of the log-likelihood, by item and parameter."""
        result: Floats = np.einsum("jq,jqa->ja", self.yes - self.answered * expit(logits), logit_gradients)
        return result

    def item_information(self, logits: Floats, logit_gradients: Floats) -> Floats:
        """Each item's information matrix, if every day's theta were known."""
        weighted = logit_gradients * (self.answered * expit(logits) * expit(-logits))[:, :, None]
        result: Floats = weighted.transpose(0, 2, 1) @ logit_gradients
        return result


@dataclass(frozen=True)
class Maximum:
    point: Floats
    log_likelihood: float
    converged: bool


def maximise(objective: Callable[[Floats], tuple[float, Floats]], start: Floats, blocks: Sequence[Floats]) -> Maximum:
    """BFGS on a log-likelihood and its gradient. `blocks` are the diagonal of a rough information matrix."""

    def loss(point: Floats) -> tuple[float, Floats]:
        value, gradient = objective(point.reshape(start.shape))
        return -value, -gradient.ravel()

    # Adding the identity keeps the first steps short where the data say little.
    inverse = block_diag(*(np.linalg.inv(block + np.eye(len(block))) for block in blocks))
    options = {"hess_inv0": (inverse + inverse.T) / 2, "gtol": _GRADIENT_SOUGHT, "maxiter": _MOST_STEPS}
    found = minimize(loss, start.ravel(), jac=True, method="BFGS", options=options)
    return Maximum(found.x.reshape(start.shape), -float(found.fun), bool(np.abs(found.jac).max() < _GRADIENT_ACCEPTED))
