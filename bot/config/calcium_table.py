"""A programme's own calcium table, as CSV or Excel."""

from collections.abc import Callable
from pathlib import Path

from bot.errors import UserError
from scoring.calcium.items import ITEMS, MILLILITRES, PORTIONS
from scoring.calcium.table import CalciumTable, Food
from scoring.calcium.usda import USDA_TABLE
from spreadsheets.columns import Variable
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import Columns, column_key
from spreadsheets.reader import read_table
from spreadsheets.table import Row, Table
from spreadsheets.workbook_writer import write_workbook
from spreadsheets.writer import CSV_ENCODING, write_csv

_FORMAT = 1
_GRAMS = tuple(f"grams_{portion}" for portion in PORTIONS)
_CALCIUM = "calcium_mg_per_100g"
_HEADER = ("item", "source_id", "source_food", _CALCIUM, *_GRAMS, "portions", "format")
_COLUMNS = Columns(required=("item", "source_food", _CALCIUM, *_GRAMS, "format"), optional=("source_id", "portions"))
# Above any food, and any portion: a figure past these is in the wrong unit.
_MOST = {_CALCIUM: 3000, **dict.fromkeys(_GRAMS, 3000)}
_PORTIONS = {
    "size": "small, medium, big, two or more servings",
    "slice": "1, 2, 3, 4 or more slices",
    "piece": "1, 2, 3, 4 or more pieces",
    "spoon": "1, 2, 3, 4 or more tablespoons",
} | {scale: f"{scale} of {', '.join(map(str, volumes))} ml" for scale, volumes in MILLILITRES.items()}

NumberReader = Callable[[Row, str], float | None]


def write_calcium_table(path: Path, table: CalciumTable) -> None:
    rows: list[tuple[str | float, ...]] = []
    for item, food in table.foods.items():
        portions = _PORTIONS[ITEMS[item.removesuffix("_added")]]
        rows.append((item, food.source_id, food.description, food.mg_per_100g, *food.grams, portions, _FORMAT))
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, [("calcium", [Variable(name, name) for name in _HEADER], rows)])
    else:
        with path.open("w", newline="", encoding=CSV_ENCODING) as file:
            write_csv(file, _HEADER, rows)


def read_calcium_table(path: Path) -> CalciumTable:
    try:
        return _calcium_table(read_table(path, _COLUMNS))
    except TableError as error:
        raise UserError(f"The calcium table {path}: {error}") from None


def _calcium_table(table: Table) -> CalciumTable:
    number = table.number_reader((_CALCIUM, *_GRAMS))
    foods, seen = {}, set[str]()
    problems: list[Problem] = []
    for row in table.rows:
        try:
            item = _item(table, row, seen)
            seen.add(item)
            foods[item] = _food(table, row, number)
        except TableError as error:
            problems += error.problems
    if missing := [item for item in USDA_TABLE.foods if item not in seen]:
        problems.append(table.problem(f"there is no row for {', '.join(missing)}"))
    if problems:
        raise TableError(*problems)
    return CalciumTable({item: foods[item] for item in USDA_TABLE.foods})


def _item(table: Table, row: Row, seen: set[str]) -> str:
    typed = table.text(row, "item")
    item = column_key(typed)
    if item not in USDA_TABLE.foods:
        raise TableError(table.problem(f"{quoted(typed)} is not an item of the questionnaire", row, "item"))
    if item in seen:
        raise TableError(table.problem(f"{item} has a row already", row, "item"))
    return item


def _food(table: Table, row: Row, number: NumberReader) -> Food:
    if number(row, "format") not in (None, _FORMAT):
        raise TableError(table.problem(f"this version of dietchat reads only format {_FORMAT}", row, "format"))
    if not (description := table.text(row, "source_food")):
        raise TableError(table.problem("name the food that the figure comes from", row, "source_food"))
    figures = {}
    for column, most in _MOST.items():
        figure = number(row, column)
        if figure is None or not 0 <= figure <= most:
            raise TableError(table.problem(f"it needs a number from 0 to {most}", row, column))
        figures[column] = figure
    for smaller, column in zip((None, *_GRAMS), _GRAMS, strict=False):
        if figures[column] <= (figures[smaller] if smaller else 0):
            raise TableError(table.problem(f"it must be more than {smaller or 0}", row, column))
    return Food(table.text(row, "source_id"), description, figures[_CALCIUM], tuple(figures[each] for each in _GRAMS))
