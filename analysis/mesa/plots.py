"""Plots of a fitted scale. Lines differ by dash and label, so that they can be printed in grey."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Final

from matplotlib import rc_context
from matplotlib.figure import Figure

from analysis.mesa.calibration import weak_items
from analysis.mesa.findings import RELIABLE
from analysis.mesa.fitting import Fit
from analysis.mesa.levels import MEAN, SD, THETAS, class_curves, suggest_cutoffs
from analysis.mesa.model import information, probabilities
from analysis.plot_style import BAND, INK, STYLE
from scoring.mesa import CLASS_NAMES, ITEMS

_SCORES = MEAN + SD * THETAS
_SCORE_LIMITS = (_SCORES[0], _SCORES[-1])
_SCORE_LABEL = "Score (higher is more ultra-processed)"
_DASHES = {"mpf": "-", "pf": ":", "upf": "--"}
_PANELS_ACROSS = 3


@rc_context(STYLE)
def _item_curves(fit: Fit, path: Path) -> None:
    rows = math.ceil(len(fit.items) / _PANELS_ACROSS)
    figure = Figure(figsize=(8, 1 + 1.5 * rows))
    weak = weak_items(fit)
    for place, (item, chances) in enumerate(zip(fit.items, probabilities(fit.curves, THETAS), strict=True)):
        axes = figure.add_subplot(rows, _PANELS_ACROSS, place + 1, xlim=_SCORE_LIMITS)
        axes.plot(_SCORES, chances, _DASHES[ITEMS.get(item, "mpf")], color=INK)
        axes.set_title(item + " (weak)" * (item in weak), fontsize="medium")
        axes.set(ylim=(0, 1), yticks=(0, 0.5, 1), xticks=_SCORES[::200])
    figure.suptitle("Item curves")
    figure.supxlabel(_SCORE_LABEL, fontsize="medium")
    figure.supylabel("Chance of a yes", fontsize="medium")
    figure.savefig(path)


@rc_context(STYLE)
def _test_information(fit: Fit, path: Path) -> None:
    figure = Figure(figsize=(7, 4))
    axes = figure.add_subplot(xlim=_SCORE_LIMITS)
    axes.plot(_SCORES, information(fit.curves, THETAS), color=INK, label="Test information")
    axes.axhline(1 / (1 - RELIABLE), color="0.4", linestyle="--", label=f"Needed for a reliability of {RELIABLE}")
    axes.set(title="Where the scale is precise", xlabel=_SCORE_LABEL, ylabel="Information", ylim=(0, None))
    figure.legend(loc="outside lower center", ncols=2)
    figure.savefig(path)


@rc_context(STYLE)
def _levels(fit: Fit, path: Path) -> None:
    figure = Figure(figsize=(7, 4))
    axes = figure.add_subplot(xlim=_SCORE_LIMITS)
    means = class_curves(fit.items, fit.curves)
    for kind, chances in means.items():
        axes.plot(_SCORES, chances, _DASHES[kind], color=INK, label=CLASS_NAMES[kind].capitalize())
    if cutoffs := suggest_cutoffs(fit.items, fit.curves):
        axes.axvspan(*cutoffs, color=BAND, zorder=0)
        axes.text(cutoffs.mixed - 1, 1, f"healthy, below {cutoffs.mixed:g}", ha="right")
        axes.text(sum(cutoffs) / 2, 1, "mixed", ha="center")
        axes.text(cutoffs.unhealthy + 1, 1, f"unhealthy, from {cutoffs.unhealthy:g}")
    title = "Suggested levels" if cutoffs else "The item curves suggest no levels"
    axes.set(title=title, xlabel=_SCORE_LABEL, ylabel="Mean chance of a yes", ylim=(0, 1.08))
    if means:
        figure.legend(loc="outside lower center", ncols=3)
    figure.savefig(path)


PLOTS: Final[Mapping[str, Callable[[Fit, Path], None]]] = {
    "item_curves.png": _item_curves,
    "test_information.png": _test_information,
    "levels.png": _levels,
}
