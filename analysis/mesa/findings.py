"""What a calibration found, as JSON and as text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any, Final

from analysis.mesa.calibration import Calibration, weak_items
from analysis.mesa.differential import Comparison
from analysis.mesa.fitting import LEAST_COMMUNALITY, LEAST_LOADING, LEAST_VARIANCE, Fit
from analysis.mesa.levels import MEAN, SD, THETAS, Cutoffs, suggest_cutoffs
from analysis.mesa.model import information
from analysis.mesa.scores import FEWEST_FOODS

RELIABLE: Final = 0.7

_FIGURES = ("a", "b", "t", "se_a", "se_b", "se_t")
_EXCLUSIONS = {
    "few_foods": f"fewer than {FEWEST_FOODS} foods",
    "many_foods": "a count of foods over 3 SD above the mean",
    "no_answers": "no answers",
}


def as_json(found: Calibration) -> dict[str, Any]:
    cutoffs = suggest_cutoffs(found.final.items, found.final.curves)
    loadings = zip(found.first.items, found.factor.loadings.tolist(), strict=True)
    scores, informative = (MEAN + SD * THETAS[::25]).round(1), information(found.final.curves, THETAS[::25])
    return _fit_json(found.first, found.items) | {
        "days": found.days,
        "excluded": found.excluded,
        "dimension": {
            "variance_explained": found.factor.variance_explained,
            "items": [{"item": item, "loading": loading, "communality": loading**2} for item, loading in loadings],
        },
        "refit": None if found.final is found.first else _fit_json(found.final, found.final.items),
        "reliability": found.reliability,
        "information": {"score": scores.tolist(), "information": informative.tolist()},
        "suggested_cutoffs": cutoffs._asdict() if cutoffs else None,
        "dif": {column: asdict(comparison) for column, comparison in found.comparisons.items()},
        "warnings": found.warnings,
    }


def as_text(found: Calibration) -> Iterator[str]:
    yield f"Days fitted: {found.days:,}"
    yield from (f"Excluded for {_EXCLUSIONS[reason]}: {count:,}" for reason, count in found.excluded.items() if count)
    yield from _dimension_text(found)
    yield from _fit_text("All items", found.first)
    if found.final is not found.first:
        yield from _fit_text("Refit without the weak items", found.final)
    for column, comparison in found.comparisons.items():
        yield from _comparison_text(column, comparison)
    yield f"\nThe scale has {len(found.final.items)} items. Reliability over these days: {found.reliability:.2f}"
    yield f"By the test information, reliability is {RELIABLE} or more for scores: {_reliable_scores(found.final)}"
    cutoffs = suggest_cutoffs(found.final.items, found.final.curves)
    yield f"Suggested levels: {levels_text(cutoffs)}" if cutoffs else "The item curves suggest no cut-offs."


def levels_text(cutoffs: Cutoffs) -> str:
    return f"healthy below {cutoffs.mixed:g}, unhealthy from {cutoffs.unhealthy:g}, mixed in between"


def _fit_json(fit: Fit, items: Sequence[str]) -> dict[str, Any]:
    """A fit as JSON. An item that could not be fitted is listed too, with nulls."""
    weak = weak_items(fit)
    figures = {
        item: {key: None if math.isnan(value) else value for key, value in zip(_FIGURES, abt + errors, strict=True)}
        | {"weak": item in weak}
        for item, abt, errors in zip(fit.items, fit.abt.tolist(), fit.errors.tolist(), strict=True)
    }
    rows = [{"item": item} | figures.get(item, dict.fromkeys(_FIGURES) | {"weak": True}) for item in items]
    return {"log_likelihood": fit.log_likelihood, "converged": fit.converged, "items": rows}


def _width(items: Sequence[str]) -> int:
    return max(map(len, ["item", *items]))


def _dimension_text(found: Calibration) -> Iterator[str]:
    share, width = found.factor.variance_explained, _width(found.first.items)
    yield f"\nDimension: the first factor explains {share:.1%} of the variance (over {LEAST_VARIANCE:.0%} is wanted)"
    yield f"{'item':<{width}}  loading  communality"
    for item, loading in zip(found.first.items, found.factor.loadings, strict=True):
        note = (
            "low loading" if abs(loading) < LEAST_LOADING else "low communality" * bool(loading**2 < LEAST_COMMUNALITY)
        )
        yield f"{item:<{width}}{loading:9.2f}{loading**2:13.2f}  {note}".rstrip()
    yield "A sound item near the middle of the scale loads near 0, so no item is dropped for its loading."


def _fit_text(title: str, fit: Fit) -> Iterator[str]:
    weak, width = weak_items(fit), _width(fit.items)
    yield f"\n{title}: log-likelihood {fit.log_likelihood:.2f}, {'converged' if fit.converged else 'NOT CONVERGED'}"
    yield f"{'item':<{width}}" + "".join(f"{name:>8} {'(SE)':<7}" for name in "abt").rstrip()
    for item, abt, errors in zip(fit.items, fit.abt, fit.errors, strict=True):
        shown = ("(?)" if math.isnan(error) else f"({error:.2f})" for error in errors)
        figures = "".join(f" {value:7.2f} {error:<7}" for value, error in zip(abt, shown, strict=True))
        yield f"{item:<{width}}{figures}{f' weak: {weak[item]}' if item in weak else ''}".rstrip()


def _comparison_text(column: str, comparison: Comparison) -> Iterator[str]:
    width = _width([test.item for test in comparison.tests])
    yield f"\nDifferential functioning by {column}"
    for group in comparison.groups:
        mean, sd = MEAN + SD * group.mean, SD * math.sqrt(group.variance)
        yield f"  {group.name}: {group.days:,} days, mean {mean:.1f}, SD {sd:.1f}"
    yield f"{'item':<{width}}     chi2  df       p  adjusted p"
    for test in comparison.tests:
        figures = f"{test.chi2:9.2f}{test.df:4}{test.p:8.4f}{test.p_adjusted:12.4f}"
        yield f"{test.item:<{width}}{figures}{'  differs' * test.differs}"


def _reliable_scores(fit: Fit) -> str:
    """The ranges of scores that are reliable enough. Reliability at a score is 1 - 1 / information."""
    reliable = (information(fit.curves, THETAS) >= 1 / (1 - RELIABLE)).tolist()
    stretches = groupby(zip(MEAN + SD * THETAS, reliable, strict=True), key=lambda point: point[1])
    spans = ([score for score, _ in points] for inside, points in stretches if inside)
    return ", ".join(f"{span[0]:.0f} to {span[-1]:.0f}" for span in spans) or "none"
