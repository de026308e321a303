"""A scale's item parameters, from a saved fit or from a table that a programme typed in."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from analysis.arrays import Floats
from analysis.mesa.fitting import direction_of
from analysis.mesa.model import curves_from
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import Columns, column_key
from spreadsheets.reader import read_table
from spreadsheets.table import Row, Table

_MOST_BYTES = 1_000_000
_COLUMNS = Columns(
    ("item", "a", "b"),
    ("t", "tau"),
    {"alpha": "a", "α": "a", "discrimination": "a", "delta": "b", "δ": "b", "location": "b"}
    | {"τ": "tau", "tau1": "tau", "a1": "a", "b1": "b", "t1": "t"},
)
# A typed location beyond this is on the scale of 100, or has lost its decimal mark.
_FARTHEST_TYPED = 50


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    item: str = Field(min_length=1)
    a: float = Field(gt=0)
    b: float
    t: float


class Scale(BaseModel):
    """A scale, as its JSON file holds it. `days` is the size of the sample fitted, or None for typed-in parameters."""

    model_config = ConfigDict(frozen=True)

    format: Literal["dietchat-mesa-scale"] = "dietchat-mesa-scale"
    version: Literal[1]
    days: int | None = None
    converged: bool = True
    items: tuple[Item, ...] = Field(min_length=1)

    @field_validator("items")
    @classmethod
    def _each_once(cls, items: tuple[Item, ...]) -> tuple[Item, ...]:
        if len({each.item for each in items}) < len(items):
            raise ValueError("an item is listed twice")
        return items

    @property
    def names(self) -> list[str]:
        return [each.item for each in self.items]

    @property
    def curves(self) -> Floats:
        return curves_from(np.array([[each.a, each.b, each.t] for each in self.items]))


def read_scale(path: Path) -> Scale:
    """Reads the file that `mesa fit` saved. Raises TableError."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES)
        return Scale.model_validate_json(content.decode("utf-8-sig", errors="replace"))
    except OSError as error:
        raise TableError(f"it cannot be read: {error.strerror}") from None
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("version",) and first["type"] != "missing":
            raise TableError("this version of the scale file is unknown. Update dietchat") from None
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise TableError(f"it is not a scale from `mesa fit` ({cause}). For a table, use --parameters") from None


def read_parameters(path: Path) -> tuple[Scale, list[str]]:
    """A scale and warnings from a table of items, with thresholds as t or as the paper's tau, -t. Raises TableError."""
    table = read_table(path, _COLUMNS)
    thresholds = [key for key in ("t", "tau") if key in table.headings]
    if len(thresholds) != 1:
        raise TableError(table.problem("it needs one column of thresholds: tau as in the paper, or t, which is -tau"))
    if not table.rows:
        raise TableError(table.problem("there are no rows under the header"))
    scale = Scale(version=1, items=_typed_items(table, thresholds[0]))
    if direction_of(scale.names, np.array([each.b for each in scale.items])) < 0:
        raise TableError("its ultra-processed items lie below the others, which reverses the scale. Check b's signs")
    warnings = list(map(str, table.warnings))
    if np.median([each.t for each in scale.items]) < 0:
        warnings.append(f"check the signs under {thresholds[0]}: t is usually positive, and the paper's tau negative")
    return scale, warnings


def _typed_items(table: Table, threshold: str) -> tuple[Item, ...]:
    number = table.number_reader(["a", "b", threshold])
    items: dict[str, Item] = {}
    problems: list[Problem] = []
    for row in table.rows:
        try:
            name = column_key(table.text(row, "item"))
            if not name or name in items:
                fault = f"{quoted(name)} is listed twice" if name else "the item has no name"
                raise TableError(table.problem(fault, row, "item"))
            a, b, t = (_parameter(table, number, row, column) for column in ("a", "b", threshold))
            items[name] = Item(item=name, a=a, b=b, t=-t if threshold == "tau" else t)
        except TableError as error:
            problems += error.problems
    if problems:
        raise TableError(*problems)
    return tuple(items.values())


def _parameter(table: Table, number: Callable[[Row, str], float | None], row: Row, column: str) -> float:
    if (value := number(row, column)) is None:
        fault = "it is blank. Fill it in, or remove the item's row"
    elif column == "a" and value <= 0:
        fault = f"{value:g} is no discrimination: it must be above 0"
    elif abs(value) > _FARTHEST_TYPED:
        fault = f"{value:g} is too large. Give parameters on the scale of mean 0 and SD 1"
    else:
        return value
    raise TableError(table.problem(fault, row, column))
