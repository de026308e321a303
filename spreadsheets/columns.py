"""The columns of a written table: what each says of itself, and how it gets its value. No I/O."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Final, Literal

from anyascii import anyascii

# The cells of a "choice" are keys of its `choices`, and a "time" is in UTC. Any cell may be None.
Kind = Literal["text", "integer", "number", "yes_no", "choice", "date", "time"]

SEPARATOR = " | "
# Stata allows 32, but the name of a variable's value labels is its own and up to three digits.
_LONGEST_NAME: Final = 29
_RESERVED: Final = re.compile(
    r"byte|double|float|if|in|int|long|strl|str\d.*|using|all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with|\d.*|"
)


@dataclass(frozen=True)
class Variable:
    name: str
    label: str
    kind: Kind = "text"
    # Each value's label. Stata and SPSS number them from 1, in this order.
    choices: Mapping[str, str] = field(default_factory=dict)


Rows = Iterable[Sequence[object]]


def legal_names(names: Sequence[str]) -> list[str]:
    """Unique names that both Stata and SPSS take. One that is legal already stays as it is."""
    wanted = [_legal(name) for name in names]
    taken = {name for name, legal in zip(names, wanted, strict=True) if name == legal}
    result = []
    for name, first in zip(names, wanted, strict=True):
        legal, number = first, 1
        while legal != name and legal in taken:
            number += 1
            legal = f"{first[: _LONGEST_NAME - len(str(number)) - 1]}_{number}"
        taken.add(legal)
        result.append(legal)
    return result


def _legal(name: str) -> str:
    plain = re.sub(r"[^a-z0-9]+", "_", anyascii(name).lower()).strip("_")
    return (f"v_{plain}" if _RESERVED.fullmatch(plain) else plain)[:_LONGEST_NAME].rstrip("_")


@dataclass(frozen=True, kw_only=True)
class Column(Variable):
    get: Callable[[Any], object]


def column(
    name: str, label: str, kind: Kind | Mapping[str, str] = "text", get: str | Callable[[Any], object] | None = None
) -> Column:
    """A column. `kind` may be the labels of its choices. `get` may name an attribute, by default the column's name."""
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
    """A label for each code. A code without a label of its own is put into words."""
    return {code: labels.get(code, readable(code)) for code in codes}


def readable(code: str) -> str:
    return code.replace("_", " ").capitalize()


def joined(texts: Iterable[object]) -> str | None:
    return SEPARATOR.join(map(str, texts)) or None
