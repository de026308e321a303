"""What a report holds, before it becomes a page or a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    markup: str


@dataclass(frozen=True)
class Lead:
    """A paragraph that stands out."""

    text: str


Part = str | Lead | Table | Plot


@dataclass(frozen=True)
class Section:
    """A titled part of the report. Each string among its `parts` is a paragraph."""

    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Report:
    """`scope` says which part of the study it covers, if not the whole."""

    title: str
    subtitle: str
    scope: str
    first_page: Sequence[Section]
    details: Sequence[Section]
    warnings: Sequence[str]

    @property
    def sections(self) -> list[Section]:
        return [*self.first_page, *self.details]

    @property
    def tables(self) -> list[Table]:
        return [part for section in self.sections for part in section.parts if isinstance(part, Table)]
