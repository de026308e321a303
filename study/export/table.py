"""A table declares each column once. Its rows, its labels and the codebook all follow from that."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from spreadsheets.variables import Kind, Variable, legal_names

Source = TypeVar("Source")

SEPARATOR = " | "


@dataclass(frozen=True, kw_only=True)
class Column(Variable):
    get: Callable[[Any], object]


@dataclass(frozen=True)
class Table(Generic[Source]):
    """Each thing that `read` gives is a row. Missing values are None."""

    name: str
    label: str
    columns: Sequence[Column]
    read: Callable[[], Iterable[Source]]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self) -> Iterator[list[object]]:
        getters = [column.get for column in self.columns]
        return ([get(source) for get in getters] for source in self.read())

    def as_dict(self, source: Source) -> dict[str, Any]:
        return {column.name: column.get(source) for column in self.columns}

    def dicts(self) -> Iterator[dict[str, Any]]:
        return map(self.as_dict, self.read())


def column(
    name: str, label: str, kind: Kind | Mapping[str, str] = "text", get: str | Callable[[Any], object] | None = None
) -> Column:
    """`kind` may be the labels of its choices. `get` may name an attribute, and by default is the column's name."""
    getter = get if callable(get) else attrgetter(get or name)
    if isinstance(kind, Mapping):
        return Column(name, label, "choice", kind, get=getter)
    return Column(name, label, kind, get=getter)


def within(part: str | Callable[[Any], object], *columns: Column) -> list[Column]:
    """The columns of one part of a row's source. Where there is no such part, they are missing."""
    find = part if callable(part) else attrgetter(part)

    def moved(get: Callable[[Any], object]) -> Callable[[Any], object]:
        return lambda source: None if (found := find(source)) is None else get(found)

    return [replace(each, get=moved(each.get)) for each in columns]


def labelled(codes: Iterable[str], **labels: str) -> dict[str, str]:
    """A code without a label of its own is put into words."""
    return {code: labels.get(code, code.replace("_", " ").capitalize()) for code in codes}


def joined(texts: Iterable[object]) -> str | None:
    return SEPARATOR.join(map(str, texts)) or None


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


def codebook_of(tables: Sequence[Table[Any]]) -> Table[Entry]:
    def entries() -> Iterator[Entry]:
        for table in tables:
            for each, legal in zip(table.columns, legal_names(table.names), strict=True):
                yield Entry(table.name, each, legal)

    return Table("codebook", "The columns of each table", COLUMNS, entries)
