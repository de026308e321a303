"""The templates of the page and its plots. They escape whatever they are given."""

from itertools import groupby
from operator import itemgetter
from typing import Final

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.report.content import Value

TEMPLATES: Final = Environment(
    loader=PackageLoader("analysis.report", "markup"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "kind": lambda part: type(part).__name__,
    "blocks": lambda rows: [(name, list(block)) for name, block in groupby(rows, itemgetter(0))],
    "has_small": lambda rows: any(isinstance(cell, Value) and cell.is_small for row in rows for cell in row),
}
