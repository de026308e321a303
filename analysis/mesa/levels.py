"""The scale of mean 100 and SD 10, and its three levels."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.mesa.model import probabilities
from scoring.mesa import ITEMS, FoodClass

MEAN: Final = 100
SD: Final = 10
THETAS: Final[Floats] = np.linspace(-4.0, 4.0, 801)

_TIMES_AS_LIKELY = 2

Level = Literal["healthy", "mixed", "unhealthy"]


class Cutoffs(NamedTuple):
    """The scores at which the mixed and the unhealthy level begin."""

    mixed: float
    unhealthy: float

    def level(self, score: float) -> Level:
        return "healthy" if score < self.mixed else "mixed" if score < self.unhealthy else "unhealthy"


def class_curves(items: Sequence[str], curves: Floats) -> dict[FoodClass, Floats]:
    """The mean chance of a yes at each of THETAS, for each class that has items."""
    chances = probabilities(curves, THETAS)
    rows = {kind: [ITEMS.get(item) == kind for item in items] for kind in ITEMS.values()}
    return {kind: chances[members].mean(axis=0) for kind, members in rows.items() if any(members)}


def suggest_cutoffs(items: Sequence[str], curves: Floats) -> Cutoffs | None:
    """Cut-offs around the stretch where neither minimally nor ultra-processed items are twice as likely as the others.

    None if the curves have no such stretch between a healthy end and an unhealthy one.
    """
    means = class_curves(items, curves)
    if "mpf" not in means or "upf" not in means:
        return None
    healthy = np.flatnonzero(means["mpf"] >= _TIMES_AS_LIKELY * means["upf"])
    unhealthy = np.flatnonzero(means["upf"] >= _TIMES_AS_LIKELY * means["mpf"])
    # Far out, where every curve is near 0, their ratio can turn round again.
    healthy = healthy[healthy < unhealthy.max(initial=0)]
    if not len(healthy):
        return None
    edges = healthy[-1], unhealthy[unhealthy > healthy[-1]][0]
    return Cutoffs(*(round(MEAN + SD * float(THETAS[edge]), 1) for edge in edges))
