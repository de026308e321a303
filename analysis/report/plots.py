"""The report's plots, as markup. Positions are percentages and text is not scaled, so they fit any width."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from analysis.report.content import Cell, Plot, Value
from analysis.report.templates import TEMPLATES
from analysis.report.words import Words

# Rows are like a table's: the name of a block, a label, then values.
Rows = Sequence[Sequence[Cell]]

# Each line of a trend has its own marker and dash, and there are this many.
MOST_LINES: Final = 4
# More rows would not fit a page. The table beside the plot has them all.
_MOST_ROWS = 32
_MOST_STEPS = 4
_MOST_ROUNDS_NAMED = 4
_LETTERS_ON_A_PHONE = 40


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Mapping[float, str]

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def percent(self, value: float) -> str:
        return f"{100 * self.share(value):.1f}%"


def dots(title: str, unit: str, rows: Rows, words: Words, *, as_bars: bool = False) -> Plot:
    """Each estimate with its interval."""
    axis = _axis([row[2] for row in rows[:_MOST_ROWS]], words, [0] * as_bars)
    return _rows_plot(title, rows, words, unit=unit, axis=axis, as_bars=as_bars, names=())


def stacks(title: str, names: Sequence[str], rows: Rows, words: Words) -> Plot:
    """Stacked bars of shares that add up to 100, from the lightest fill to the darkest."""
    return _rows_plot(title, rows, words, unit=words("plot.percent"), axis=_axis((), words, [0, 100]), names=names)


def trend(title: str, rounds: Sequence[str], lines: Mapping[str, Sequence[Value | None]], words: Words) -> Plot:
    """Each line's estimates over the rounds, as one SVG element that needs no style sheet."""
    every = math.ceil(len(rounds) / _MOST_ROUNDS_NAMED)
    named = range((len(rounds) - 1) % every, len(rounds), every)
    markup = TEMPLATES.get_template("trend.svg.jinja").render(
        title=title,
        rounds={place: _short(rounds[place], _LETTERS_ON_A_PHONE // len(named)) for place in named},
        count=len(rounds),
        lines=[(_short(name, _LETTERS_ON_A_PHONE), values) for name, values in lines.items()],
        axis=_axis([value for values in lines.values() for value in values], words),
        words=words,
    )
    return Plot(title, markup)


def _rows_plot(title: str, rows: Rows, words: Words, **look: object) -> Plot:
    markup = TEMPLATES.get_template("rows.html.jinja").render(rows=rows[:_MOST_ROWS], words=words, **look)
    return Plot(words("plot.first_rows", title=title, count=_MOST_ROWS) if rows[_MOST_ROWS:] else title, markup)


def _axis(cells: Sequence[Cell], words: Words, also: Sequence[float] = ()) -> Axis:
    """An axis between round numbers that holds every estimate and interval."""
    ends = [*also, *(end for cell in cells if isinstance(cell, Value) for end in (cell.estimate, *(cell.ci or ())))]
    low, high = min(ends, default=0), max(ends, default=0)
    if high - low <= 1e-6:
        low, high = max(low - 1, min(low, 0)), high + 1
    least = (high - low) / _MOST_STEPS
    power = math.floor(math.log10(least))
    step = next(size * 10.0**power for size in (1, 2, 2.5, 5, 10) if size * 10.0**power >= least)
    first = math.floor(low / step)
    ticks = [step * number for number in range(first, max(math.ceil(high / step), first + 1) + 1)]
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    return Axis(ticks[0], ticks[-1], {tick: words.number(tick, decimals) for tick in ticks})


def _short(text: str, most: int) -> str:
    return textwrap.shorten(text, most, placeholder="…").removeprefix("…") or text[: most - 1] + "…" * bool(text)
