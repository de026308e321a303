"""From a table of days to a scale: exclusions, dimension check, fit, refit and differential functioning."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from analysis.arrays import Bools, Floats
from analysis.mesa.days import Days
from analysis.mesa.differential import Comparison, compare_groups
from analysis.mesa.fitting import LEAST_VARIANCE, Factor, Fit, first_factor, fit_model
from analysis.mesa.scale import Item, Scale
from analysis.mesa.scores import FEWEST_FOODS, reliability
from scoring.mesa import ITEMS
from spreadsheets.errors import TableError, quoted
from spreadsheets.numbers import parse_number

LEAST_A: Final = 0.7
FARTHEST_B: Final = 2
LEAST_GROUP: Final = 100
MOST_GROUPS: Final = 6

# With fewer items, the parameters would outnumber what the patterns of answers can tell.
_FEWEST_ITEMS = 4
_FEWEST_DAYS = 30
_ENOUGH_DAYS = 750
_RARE = 20


@dataclass(frozen=True)
class Calibration:
    """A calibration's results. `first` has every item that can be fitted; `final` leaves out any weak ones."""

    items: tuple[str, ...]
    days: int
    excluded: Mapping[str, int]
    factor: Factor
    first: Fit
    final: Fit
    reliability: float
    comparisons: Mapping[str, Comparison]
    warnings: Sequence[str]

    @property
    def scale(self) -> Scale:
        rows = zip(self.final.items, self.final.abt.tolist(), strict=True)
        items = tuple(Item(item=item, a=a, b=b, t=t) for item, (a, b, t) in rows)
        return Scale(version=1, days=self.days, converged=self.final.converged, items=items)


def calibrate(days: Days, advance: Callable[[], None], *, keep_weak: bool = False) -> Calibration:
    """Fits a scale to the days, calling `advance` at each step. Raises TableError if too little is left to fit."""
    excluded = _exclusions(days)
    used = ~np.any(list(excluded.values()), axis=0)
    rarer = _rarer_answers(days, used)
    items = [item for item in days.items if rarer[item]]
    _refuse_too_little(int(used.sum()), items)

    def answers(names: Sequence[str]) -> Floats:
        return days.answers[np.ix_(used, [days.items.index(name) for name in names])]

    advance()
    first = final = fit_model(items, answers(items))
    advance()
    factor = first_factor(items, answers(items), np.clip(first.abt[:, 1], -1, 1))
    sound = [item for item in items if item not in weak_items(first)]
    if not keep_weak and _FEWEST_ITEMS <= len(sound) < len(items):
        advance()
        final = fit_model(sound, answers(sound))
    warnings = [*days.warnings, *_sample_warnings(int(used.sum()), rarer), *_fit_warnings(factor, first, final)]
    comparisons = {}
    for column, labels in days.groupings.items():
        groups = split_groups([label for label, kept in zip(labels, used, strict=True) if kept])
        if comparison := _compare(final, answers(final.items), column, groups, warnings, advance):
            comparisons[column] = comparison
    counts = {reason: int(rows.sum()) for reason, rows in excluded.items()}
    precision = reliability(final.curves, answers(final.items))
    return Calibration(days.items, int(used.sum()), counts, factor, first, final, precision, comparisons, warnings)


def weak_items(fit: Fit) -> dict[str, str]:
    """Each weak item, with the reason."""
    return {
        item: f"a below {LEAST_A}" if a < LEAST_A else f"b beyond {FARTHEST_B}"
        for item, (a, b, _) in zip(fit.items, fit.abt, strict=True)
        if a < LEAST_A or abs(b) > FARTHEST_B
    }


def _exclusions(days: Days) -> dict[str, Bools]:
    counted = days.foods[~np.isnan(days.foods)]
    most = counted.mean() + 3 * counted.std(ddof=1) if len(counted) > 1 else np.inf
    few = days.foods < FEWEST_FOODS
    many = ~few & (days.foods > most)
    return {"few_foods": few, "many_foods": many, "no_answers": ~few & ~many & np.isnan(days.answers).all(axis=1)}


def _rarer_answers(days: Days, used: Bools) -> dict[str, int]:
    """By item, how many days gave its less common answer."""
    yes, no = ((days.answers[used] == answer).sum(axis=0) for answer in (1, 0))
    return dict(zip(days.items, np.minimum(yes, no).tolist(), strict=True))


def _refuse_too_little(days: int, items: Sequence[str]) -> None:
    if days < _FEWEST_DAYS:
        raise TableError(f"the sample is too small to fit: {days} usable days, where {_ENOUGH_DAYS} are advised")
    if len(items) < _FEWEST_ITEMS:
        raise TableError(f"a fit needs {_FEWEST_ITEMS} items that have both a yes and a no, and it has {len(items)}")


def _sample_warnings(days: int, rarer: Mapping[str, int]) -> Iterator[str]:
    if days < _ENOUGH_DAYS:
        yield f"the sample is too small to trust the parameters: {days} days, where {_ENOUGH_DAYS} are advised"
    if constant := [item for item, count in rarer.items() if not count]:
        yield f"these items have the same answer on every day, so they were not fitted: {', '.join(constant)}"
    if rare := [item for item, count in rarer.items() if 0 < count < _RARE]:
        yield f"these items have a yes, or a no, on fewer than {_RARE} days: {', '.join(rare)}"


def _fit_warnings(factor: Factor, first: Fit, final: Fit) -> Iterator[str]:
    searches = {
        "the factor analysis": factor.converged,
        "the fit": first.converged,
        "the refit": final is first or final.converged,
    }
    for name, converged in searches.items():
        if not converged:
            yield f"{name} has not converged, so do not rely on it. Look for items that repeat each other, or add days"
    if factor.variance_explained <= LEAST_VARIANCE:
        yield (
            f"the first factor explains {factor.variance_explained:.1%} of the variance, not over {LEAST_VARIANCE:.0%}:"
            " the items may not measure one thing"
        )
    if weak := weak_items(final):
        yield f"the scale still holds weak items: {', '.join(weak)}"
    if unsettled := [item for item, errors in zip(final.items, final.errors, strict=True) if np.isnan(errors).any()]:
        yield f"the data do not settle these items' parameters: {', '.join(unsettled)}"
    if len({ITEMS.get(item) for item in final.items}) == 1:
        yield "the scale's items are not of several classes, so which of its ends is ultra-processed is unknown"


def _compare(
    fit: Fit,
    answers: Floats,
    column: str,
    groups: Mapping[str, Bools],
    warnings: list[str],
    advance: Callable[[], None],
) -> Comparison | None:
    large = {name: answers[members] for name, members in groups.items() if members.sum() >= LEAST_GROUP}
    topic = f"differential functioning by {column}"
    if not 2 <= len(large) <= MOST_GROUPS:
        warnings.append(
            f"{topic} was not tested: it needs 2 to {MOST_GROUPS} groups of {LEAST_GROUP} days, and has {len(large)}"
        )
        return None
    if small := [name for name in groups if name not in large]:
        warnings.append(f"{topic} leaves out groups under {LEAST_GROUP} days: {len(small)}, such as {quoted(small[0])}")
    comparison = compare_groups(fit, large, advance)
    if stalled := [test.item for test in comparison.tests if not test.converged]:
        warnings.append(f"the test of {topic} has not converged for: {', '.join(stalled)}")
    return comparison


def split_groups(labels: Sequence[str]) -> dict[str, Bools]:
    """The rows of each label. Numbers with over three values, such as ages, are split in two. Blanks have no group."""
    cells = np.array(labels, dtype=object)
    distinct = sorted(set(labels) - {""})
    try:
        numbers = {label: parse_number(label, "," if "," in label else ".") for label in distinct}
    except ValueError:
        return {label: cells == label for label in distinct}
    values = np.array([numbers.get(label, np.nan) for label in labels])
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(levels) <= 3:
        return {f"{level:g}": values == level for level in levels}
    middle = levels[np.abs(counts.cumsum()[:-1] - counts.sum() / 2).argmin()]
    return {f"up to {middle:g}": values <= middle, f"over {middle:g}": values > middle}
