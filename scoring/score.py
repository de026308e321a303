"""From each group's category to the score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from scoring.tables import CATEGORIES, GROUPS, LOW_RISK_FROM, MODERATE_RISK_FROM, REPORTED_GROUPS, Category


@dataclass(frozen=True)
class Score:
    """One person's day. Higher is better in all three figures."""

    gdqs: float
    gdqs_plus: float
    gdqs_minus: float
    risk: Literal["high", "moderate", "low"]
    categories: dict[str, Category]


def score_levels(levels: Mapping[str, int]) -> Score:
    """The score from each group's level, which is its category's place in CATEGORIES. A group left out is low."""
    totals = {"plus": 0.0, "minus": 0.0}
    for group in REPORTED_GROUPS:
        totals[GROUPS[group].submetric] += GROUPS[group].points[levels.get(group, 0)]
    gdqs = totals["plus"] + totals["minus"]
    return Score(
        gdqs=gdqs,
        gdqs_plus=totals["plus"],
        gdqs_minus=totals["minus"],
        risk="low" if gdqs >= LOW_RISK_FROM else "moderate" if gdqs >= MODERATE_RISK_FROM else "high",
        categories={group: CATEGORIES[levels.get(group, 0)] for group in REPORTED_GROUPS},
    )
