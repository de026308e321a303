"""The report's plots. Their rows are like a table's: the name of a block, a label, then values."""

import io
import textwrap
import warnings
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from analysis.plot_style import BAND, FILLS, INK, plot_style
from analysis.report.content import Cell, Plot, Value
from analysis.report.words import Words
from analysis.user_table import printable

Rows = Sequence[Sequence[Cell]]

# More rows would not fit a page. The table beside the plot has them all.
_MOST_ROWS = 32
_WIDE_ENOUGH_FOR_A_LABEL = 5


@plot_style()
def dots(title: str, axis: str, rows: Rows, words: Words, *, as_bars: bool = False) -> Plot:
    """Each estimate with its interval."""
    figure, axes, placed = _frame(rows, axis, words)
    for place, values in placed:
        if value := values[0]:
            if as_bars:
                axes.barh(place, value.estimate, height=0.7, color=FILLS[1])
            else:
                axes.plot(value.estimate, place, "o", color=INK, mfc="white" if value.is_small else INK, zorder=3)
            if value.ci:
                axes.plot(value.ci, (place, place), color="black", linewidth=1)
            label = words.number(value.estimate, value.decimals)
            axes.text(1.01, place, label, transform=axes.get_yaxis_transform(), va="center")
    axes.grid(axis="x", color=BAND)
    return _plot(figure, title, rows, words)


@plot_style()
def stacks(title: str, names: Sequence[str], rows: Rows, words: Words) -> Plot:
    """Stacked bars of shares that add up to 100, from the lightest fill to the darkest."""
    figure, axes, placed = _frame(rows, words("plot.percent"), words)
    for place, values in placed:
        left = 0.0
        for fill, value in zip(FILLS, values, strict=False):
            if value and value.estimate:
                axes.barh(place, value.estimate, 0.8, left, color=fill, edgecolor="white", linewidth=0.8)
                if value.estimate >= _WIDE_ENOUGH_FOR_A_LABEL:
                    ink, middle = "black" if fill in FILLS[:2] else "white", left + value.estimate / 2
                    axes.text(middle, place, words.number(value.estimate), color=ink, ha="center", va="center", size=8)
                left += value.estimate
    axes.set_xlim(0, 100)
    keys = [Patch(facecolor=fill, edgecolor="0.4", label=name) for fill, name in zip(FILLS, names, strict=False)]
    figure.legend(handles=keys, loc="outside upper right", ncols=len(keys))
    return _plot(figure, title, rows, words)


def _frame(rows: Rows, axis: str, words: Words) -> tuple[Figure, Axes, list[tuple[int, list[Value | None]]]]:
    labels: list[str] = []
    placed, headings, last_block = [], [], ""
    for block, name, *cells in rows[:_MOST_ROWS]:
        if block != last_block:
            last_block = str(block)
            headings.append(len(labels))
            labels.append(_short(last_block))
        values = [cell if isinstance(cell, Value) else None for cell in cells]
        placed.append((len(labels), values))
        labels.append(_short(str(name)) + " †" * any(value.is_small for value in values if value))
    figure = Figure(figsize=(7.2, 0.9 + 0.185 * len(labels)))
    axes = figure.add_subplot()
    ticks = axes.set_yticks(range(len(labels)), labels)
    for place in headings:
        ticks[place].label1.set_fontweight("bold")
    axes.set(ylim=(len(labels) - 0.4, -0.6), xlabel=axis, axisbelow=True)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: words.number(x, len(f"{x:g}".partition(".")[2][:3]))))
    return figure, axes, placed


def _short(text: str) -> str:
    label = printable(text)
    return textwrap.shorten(label, 48, placeholder="…").removeprefix("…") or f"{label[:47]}…"


def _plot(figure: Figure, title: str, rows: Rows, words: Words) -> Plot:
    svg = io.BytesIO()
    with warnings.catch_warnings():
        # The browser draws the text, with fonts that have more scripts than ours.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Plot(words("plot.first_rows", title=title, count=_MOST_ROWS) if rows[_MOST_ROWS:] else title, svg.getvalue())
