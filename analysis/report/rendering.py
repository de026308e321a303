"""A report as an HTML page, and as an Excel workbook."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from analysis.report.content import Cell, Lead, Ratio, Report, Table, Value
from analysis.report.population import FEWEST_DEGREES, FEWEST_PEOPLE
from analysis.report.templates import TEMPLATES
from analysis.report.words import Words
from spreadsheets.columns import Rows, Variable
from spreadsheets.workbook_writer import write_workbook

_SUFFIXES: dict[type, tuple[str, ...]] = {Value: ("low", "high", "small"), Ratio: ("whole", "percent")}


def render_page(report: Report, words: Words) -> str:
    """One HTML file, which loads nothing and runs nothing."""
    small = words("page.small", people=FEWEST_PEOPLE, degrees=FEWEST_DEGREES)
    return TEMPLATES.get_template("page.html.jinja").render(report=report, words=words, small=small)


def save_workbook(path: Path, report: Report, words: Words) -> None:
    """Writes a sheet a table, after one of contents and text. Each end of an interval gets a cell of its own."""
    contents = [
        (report.title, f"{report.subtitle} {report.scope}".strip()),
        *((table.sheet, table.title, table.note) for table in report.tables),
        *(
            (section.title, part.text if isinstance(part, Lead) else part)
            for section in report.sections
            for part in section.parts
            if isinstance(part, str | Lead)
        ),
    ]
    first = (words("sheet.contents"), [Variable(words(f"excel.{name}"), "") for name in ("part", "text")], contents)
    write_workbook(path, [first, *(_sheet(table, words) for table in report.tables)])


def _sheet(table: Table, words: Words) -> tuple[str, Sequence[Variable], Rows]:
    extras = [
        next((_SUFFIXES[type(cell)] for cell in column if type(cell) in _SUFFIXES), ())
        for column in zip(*table.rows, strict=True)
    ]
    headings = (words("excel.block"), words("excel.row"), *table.headings[1:])
    names = [
        name
        for heading, suffixes in zip(headings, extras, strict=False)
        for name in (heading, *(words(f"excel.{suffix}", of=heading) for suffix in suffixes))
    ]
    rows = (
        [value for cell, suffixes in zip(row, extras, strict=True) for value in _spread(cell, len(suffixes))]
        for row in table.rows
    )
    return table.sheet, [Variable(name, "") for name in names], rows


def _spread(cell: Cell, extras: int) -> Iterator[object]:
    if isinstance(cell, Value):
        yield from (cell.estimate, *(cell.ci or (None, None)), cell.is_small)
    elif isinstance(cell, Ratio):
        yield from (cell.part, cell.whole, 100 * cell.part / cell.whole if cell.whole else None)
    else:
        yield from (cell, *[None] * extras)
