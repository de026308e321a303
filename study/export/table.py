"""A table declares each column once. Its rows, its labels and the codebook all follow from that."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from spreadsheets.columns import Column, column, joined, legal_names


@dataclass(frozen=True)
class Table:
    """Each item that `read` yields is a row. Missing values are None."""

    name: str
    label: str
    columns: Sequence[Column]
    read: Callable[[], Iterable[Any]]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self) -> Iterator[list[object]]:
        getters = [column.get for column in self.columns]
        return ([get(source) for get in getters] for source in self.read())

    def as_dict(self, source: object) -> dict[str, Any]:
        return {column.name: column.get(source) for column in self.columns}


class Entry(NamedTuple):
    table: str
    column: Column
    legal_name: str


def _values(entry: Entry) -> str | None:
    if entry.column.kind == "yes_no":
        return joined(("0 = No", "1 = Yes"))
    choices = enumerate(entry.column.choices.items(), start=1)
    return joined(f"{code} ({number}) = {label}" for number, (code, label) in choices)


COLUMNS = [
    column("table", "Table"),
    column("name", "Name in CSV and Excel", get="column.name"),
    column("stata_spss_name", "Name in Stata and SPSS", get="legal_name"),
    column("type", "Type", get="column.kind"),
    column("label", "Meaning", get="column.label"),
    column("values", "Each value, its number in Stata and SPSS, and its meaning", get=_values),
]


def codebook_of(tables: Sequence[Table]) -> Table:
    def entries() -> Iterator[Entry]:
        for table in tables:
            for each, legal in zip(table.columns, legal_names(table.names), strict=True):
                yield Entry(table.name, each, legal)

    return Table("codebook", "The columns of each table", COLUMNS, entries)
