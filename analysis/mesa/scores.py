"""Each day's score: the mean of its posterior (EAP), with the posterior's SD as its error."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.arrays import Floats
from analysis.mesa.days import Days
from analysis.mesa.levels import MEAN, SD, Cutoffs, Level
from analysis.mesa.likelihood import Patterns
from analysis.mesa.model import NODES, logits

FEWEST_FOODS: Final = 4

Flag = Literal["no_answers", "no_item", "few_foods"]


@dataclass(frozen=True, slots=True)
class DayScore:
    id: str
    score: float | None
    se: float | None
    level: Level | None
    flag: Flag | None


def score_days(days: Days, curves: Floats, cutoffs: Cutoffs | None) -> Iterator[DayScore]:
    """Each day's score. `curves` are those of `days.items`, in order."""
    theta, error = eap(curves, days.answers)
    answered, ate = (~np.isnan(days.answers)).sum(axis=1), (days.answers == 1).sum(axis=1)
    for place, person in enumerate(days.ids):
        score, se = MEAN + SD * float(theta[place]), SD * float(error[place])
        if not answered[place]:
            yield DayScore(person, None, None, None, "no_answers")
        elif not ate[place]:
            # Saying no to everything fits both ends of an unfolding scale, and their mean is no level.
            yield DayScore(person, score, se, None, "no_item")
        else:
            level = cutoffs.level(score) if cutoffs else None
            yield DayScore(person, score, se, level, "few_foods" if days.foods[place] < FEWEST_FOODS else None)


def eap(curves: Floats, answers: Floats) -> tuple[Floats, Floats]:
    """Each row's theta and its error."""
    patterns = Patterns(answers)
    with threadpool_limits(1):
        _, posterior = patterns.posterior(logits(curves))
        mean = posterior @ NODES
        variance = np.maximum(posterior @ NODES**2 - mean**2, 0)
    return mean[patterns.of_row], np.sqrt(variance)[patterns.of_row]


def reliability(curves: Floats, answers: Floats) -> float:
    """The share of the variance of theta that the scores of these rows capture."""
    theta, error = eap(curves, answers)
    return float(theta.var(ddof=1) / (theta.var(ddof=1) + np.mean(error**2)))
