"""Differential item functioning: does an item's curve differ between groups, at the same theta?

The first group's theta is standard normal, and each other group has its own mean and variance. An item's test is the
likelihood ratio between all curves being shared and that item having a curve for each group.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.special import chdtrc, log_softmax
from scipy.stats import false_discovery_control
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.mesa import model
from analysis.mesa.fitting import Fit
from analysis.mesa.likelihood import Maximum, Patterns, maximise
from analysis.mesa.model import NODES

FALSE_DISCOVERY_RATE: Final = 0.05


@dataclass(frozen=True)
class Group:
    name: str
    days: int
    mean: float
    variance: float


@dataclass(frozen=True)
class ItemTest:
    item: str
    chi2: float
    df: int
    p: float
    p_adjusted: float
    differs: bool
    converged: bool


@dataclass(frozen=True)
class Comparison:
    groups: list[Group]
    tests: list[ItemTest]


def compare_groups(fit: Fit, answers: Mapping[str, Floats], advance: Callable[[], None]) -> Comparison:
    """`answers` holds each group's rows, with the columns of `fit`. `advance` is called as each test starts."""
    patterns = [Patterns(rows) for rows in answers.values()]
    others = len(patterns) - 1
    with threadpool_limits(1):
        common = _Groups(patterns, len(fit.items), None)
        shared = common.fit_from(fit.curves, np.zeros((others, 2)))
        curves, shapes = common.unpack(shared.point)
        freed = []
        for place in range(len(fit.items)):
            advance()
            start = np.vstack([curves, *[curves[place]] * others])
            freed.append(_Groups(patterns, len(fit.items), place).fit_from(start, shapes))
    groups = [
        Group(name, len(rows), float(mean), float(np.exp(2 * log_sd)))
        for (name, rows), (mean, log_sd) in zip(answers.items(), [(0, 0), *shapes], strict=True)
    ]
    return Comparison(groups, _tests(fit.items, shared, freed, 3 * others))


def _tests(items: Sequence[str], shared: Maximum, freed: Sequence[Maximum], df: int) -> list[ItemTest]:
    chi2 = [max(0.0, 2 * (found.log_likelihood - shared.log_likelihood)) for found in freed]
    p = chdtrc(df, chi2)
    return [
        ItemTest(item, ratio, df, raw, adjusted, adjusted < FALSE_DISCOVERY_RATE, shared.converged and found.converged)
        for item, ratio, raw, adjusted, found in zip(
            items, chi2, p.tolist(), false_discovery_control(p).tolist(), freed, strict=True
        )
    ]


class _Groups:
    """A model of several groups. Its parameters: the curves, a freed item's own, later groups' means and log SDs."""

    def __init__(self, patterns: Sequence[Patterns], items: int, freed: int | None) -> None:
        self._patterns = patterns
        self._curves_used = np.tile(np.arange(items), (len(patterns), 1))
        if freed is not None:
            self._curves_used[1:, freed] = items + np.arange(len(patterns) - 1)

    def unpack(self, point: Floats) -> tuple[Floats, Floats]:
        curves, shapes = np.split(point, [-2 * (len(self._patterns) - 1)])
        return curves.reshape(-1, 3), shapes.reshape(-1, 2)

    def fit_from(self, curves: Floats, shapes: Floats) -> Maximum:
        logits, gradients = model.logits(curves), model.logit_gradients(curves)
        blocks = np.zeros((len(curves), 3, 3))
        for patterns, used in zip(self._patterns, self._curves_used, strict=True):
            blocks[used] += patterns.expect(logits[used]).item_information(logits[used], gradients[used])
        shape_blocks = [patterns.counts.sum() * np.diag([1.0, 2.0]) for patterns in self._patterns[1:]]
        return maximise(self._objective, np.append(curves, shapes), [*blocks, *shape_blocks])

    def _objective(self, point: Floats) -> tuple[float, Floats]:
        curves, shapes = self.unpack(point)
        logits, gradients = model.logits(curves), model.logit_gradients(curves)
        total, by_curve, by_shape = 0.0, np.zeros_like(curves), []
        for patterns, used, (mean, log_sd) in zip(self._patterns, self._curves_used, [(0, 0), *shapes], strict=True):
            # The bounds only keep a wild trial step from overflowing.
            sd = np.exp(np.clip(log_sd, -10, 10))
            z = (NODES - mean) / sd
            log_prior = log_softmax(-(z**2) / 2)
            expected = patterns.expect(logits[used], log_prior)
            total += expected.log_likelihood
            by_curve[used] += expected.gradient(logits[used], gradients[used])
            surplus = expected.days - patterns.counts.sum() * np.exp(log_prior)
            by_shape.append([surplus @ z / sd, surplus @ z**2])
        return total, np.append(by_curve, by_shape[1:])
