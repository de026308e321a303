"""Scoring from weighed or estimated grams."""

import math
from collections.abc import Mapping, Sequence

from scoring.score import Score, score_levels
from scoring.tables import DAIRY, GROUPS, HARD_CHEESE, MILK_PER_GRAM_OF_CHEESE, REPORTED_GROUPS


def level_of_grams(grams: float, cutoffs: Sequence[float]) -> int:
    """The level of an amount, from 0 for low. The middle category holds both of its cut-offs."""
    # Rounding keeps a sum that lands on a cut-off from crossing it by floating-point error.
    grams = round(grams, 9)
    return (grams >= cutoffs[0]) + sum(grams > cutoff for cutoff in cutoffs[1:])


def score_grams(grams: Mapping[str, float], *, original_cutoffs: bool = False) -> Score:
    """Score a day's grams by group id. A group left out is 0 g.

    Give a bought deep-fried food both in its own group and in `purchased_deep_fried`.
    """
    for group, amount in grams.items():
        if group not in GROUPS:
            raise ValueError(f"{group!r} is not a GDQS group")
        if isinstance(amount, str) or not math.isfinite(amount) or amount < 0:
            raise ValueError(f"{group} must be 0 g or more, not {amount!r}")
    totals = {group: float(grams.get(group, 0)) for group in REPORTED_GROUPS}
    totals[DAIRY] += MILK_PER_GRAM_OF_CHEESE * float(grams.get(HARD_CHEESE, 0))
    return score_levels(
        {
            group: level_of_grams(
                amount, GROUPS[group].original_cutoffs_g if original_cutoffs else GROUPS[group].cutoffs_g
            )
            for group, amount in totals.items()
        }
    )
