"""What a report holds, before it becomes a page or a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analysis.intervals import Bounds


@dataclass(frozen=True)
class Value:
    """An estimate. Shares are in percent."""

    estimate: float
    ci: Bounds | None
    is_small: bool
    decimals: int = 1


@dataclass(frozen=True)
class Ratio:
    """A count, with its denominator."""

    part: int
    whole: int


Cell = str | int | float | Value | Ratio | None


@dataclass(frozen=True)
class Table:
    """A table. Each row has its block's name, which may be empty, and then a cell for each of the `headings`."""

    sheet: str
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""


@dataclass(frozen=True)
class Plot:
    title: str
    svg: bytes


@dataclass(frozen=True)
class Section:
    """A titled part of the report. Each string among its `parts` is a paragraph."""

    title: str
    parts: Sequence[str | Table | Plot]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: Sequence[Section]
    warnings: Sequence[str] = field(default=())

    @property
    def tables(self) -> list[Table]:
        return [part for section in self.sections for part in section.parts if isinstance(part, Table)]
