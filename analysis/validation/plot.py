"""The Bland-Altman plot. Lines differ by dash and carry their own labels, so it needs no colour."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.arrays import Floats
from analysis.errors import AnalysisError
from analysis.plot_style import BAND, INK, STYLE
from analysis.validation.agreement import mean_difference

_MOST_PANELS = 13
_CROWDED = 2000


def bland_altman(panels: Mapping[str, tuple[Floats, Floats]], test_name: str, reference_name: str) -> Figure:
    """A panel for each title, from its people's test and reference values, all on the same axes."""
    if len(panels) > _MOST_PANELS:
        raise AnalysisError(f"a plot holds at most {_MOST_PANELS - 1} subgroups. Plot without --by")
    columns = 1 if len(panels) <= 3 else 2
    rows = math.ceil(len(panels) / columns)
    with rc_context(STYLE):
        figure = Figure(figsize=(7.5 * columns, 1.4 + 3 * rows))
        for place, (title, (test, reference)) in enumerate(panels.items(), start=1):
            first = figure.axes[0] if figure.axes else None
            axes = figure.add_subplot(rows, columns, place, sharex=first, sharey=first)
            axes.set_title(f"{title} (n = {test.size})")
            axes.set_xlabel(f"Mean of {test_name} and {reference_name}")
            axes.set_ylabel(f"{reference_name} minus {test_name}")
            _draw(axes, (test + reference) / 2, reference - test)
        figure.suptitle("Agreement between the methods. Grey bands are 95% intervals of the lines.", fontsize="medium")
    return figure


def _draw(axes: Axes, means: Floats, differences: Floats) -> None:
    crowded = means.size > _CROWDED
    size, alpha = (4, 0.2) if crowded else (18, 0.6)
    axes.scatter(means, differences, s=size, alpha=alpha, color=INK, linewidths=0, rasterized=crowded, zorder=2)
    axes.axhline(0, color="0.4", linewidth=0.8, linestyle=":")
    result = mean_difference(differences)
    lines = (("Upper limit", result.upper, "--"), ("Mean", result, "-"), ("Lower limit", result.lower, "--"))
    for name, line, dashes in lines if result.sd else lines[1:2]:
        if line.estimate is None or line.ci is None:
            continue
        axes.axhspan(*line.ci, color=BAND, linewidth=0, zorder=0)
        axes.axhline(line.estimate, color="black", linewidth=1.2, linestyle=dashes, zorder=3)
        value = np.format_float_positional(line.estimate, precision=3, fractional=False, trim="-")
        label = f"{name} {round(line.estimate) if abs(line.estimate) >= 100 else value}".replace("-", "−")
        axes.text(1.01, line.estimate, label, transform=axes.get_yaxis_transform(), verticalalignment="center")
