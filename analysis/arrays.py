"""Columns in memory. A missing number is NaN, and a missing label has the code MISSING."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from analysis.errors import AnalysisError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

MISSING: Final = -1

_DIGITS = re.compile(r"([0-9]{1,18})")
_RISING = ("low", "middle", "moderate", "high", "very_high")


@dataclass(frozen=True)
class Labels:
    """A column of text: each row's code is its place in `levels`."""

    levels: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, texts: Sequence[str | None], levels: Iterable[str] | None = None) -> Self:
        """Codes the texts. None and "" are missing. `levels` fixes their order, and may have one that nobody has."""
        ordered = tuple(_in_order({text for text in texts if text}) if levels is None else levels)
        codes = {None: MISSING, "": MISSING} | {level: code for code, level in enumerate(ordered)}
        return cls(ordered, np.fromiter((codes[text] for text in texts), np.intp, len(texts)))

    def texts(self) -> list[str]:
        levels = (*self.levels, "")
        return [levels[code] for code in self.codes.tolist()]

    def masks(self) -> Iterator[tuple[str, Bools]]:
        return ((level, self.codes == code) for code, level in enumerate(self.levels))

    def within(self, rows: Bools) -> dict[str, Bools]:
        """These rows, by level. A level that has none of them is left out."""
        return {level: found for level, mask in self.masks() if (found := mask & rows).any()}

    def where(self, test: Callable[[str], bool]) -> Bools:
        """The rows whose level passes the test."""
        return np.isin(self.codes, [code for code, level in enumerate(self.levels) if test(level)])

    def indicators(self) -> Iterator[tuple[str, Floats]]:
        """For each level, a column of 1 and 0 whose mean is its share."""
        return ((level, np.where(self.codes == MISSING, np.nan, mask)) for level, mask in self.masks())

    def find(self, name: str, what: str) -> str:
        """The level that the user means, in any letter case."""
        for level in self.levels:
            if level.casefold() == name.strip().casefold():
                return level
        raise AnalysisError(f"no row has the {what} {name!r}. There are: {', '.join(map(repr, self.levels[:12]))}")


def first_repeat(*columns: Ints) -> int | None:
    """The first row whose codes all equal those of an earlier row."""
    order = np.lexsort(columns)
    repeats = order[1:][np.all([np.diff(column[order]) == 0 for column in columns], axis=0)]
    return int(repeats.min()) if repeats.size else None


def _in_order(levels: set[str]) -> list[str]:
    """Sorts levels as people expect: low before high, round 2 before round 10, and é before f."""
    if levels.issubset(_RISING):
        return sorted(levels, key=_RISING.index)
    return sorted(
        levels,
        key=lambda level: (_DIGITS.sub(lambda run: run[0].zfill(18), normalize("NFKD", level.casefold())), level),
    )
