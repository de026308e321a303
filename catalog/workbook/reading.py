"""Reading a programme's workbook, and laying it over the built-in foods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from rapidfuzz import fuzz, process

from catalog.builtin import builtin_catalogue, builtin_rows
from catalog.catalogue import ADDED_FOODS, Catalogue, ingredient_faults
from catalog.dqq import dqq_group
from catalog.food import Food
from catalog.rows import COLUMNS, RowError, column_of, parse_food
from catalog.workbook.cells import advise, complete
from catalog.workbook.layout import FOOD_COLUMNS, FORMAT_VERSION, INSTRUCTIONS, REMARK_COLUMNS, VERSION_LABEL
from catalog.workbook.precedence import Collisions
from spreadsheets.errors import Problem, TableError, quoted
from spreadsheets.header import column_key
from spreadsheets.reader import read_sheets, sheets_with_header
from spreadsheets.sheet import Sheet
from spreadsheets.table import Row, Table

# Looking for a near id is slow, and this many faults are not typos.
_MOST_SUGGESTIONS = 100


@dataclass(frozen=True)
class Report:
    """The outcome of reading a workbook. `catalogue` is None if there are errors. `added` and `changed` are ids."""

    catalogue: Catalogue | None
    errors: Sequence[Problem]
    warnings: Sequence[Problem] = ()
    added: Sequence[str] = ()
    changed: Sequence[str] = ()


def read_workbook(path: Path) -> Report:
    try:
        tables, warnings = _food_tables(path)
    except TableError as error:
        return Report(None, error.problems)
    layer = _Layer(warnings)
    for table in tables:
        for row in table.rows:
            layer.add(table, row)
    return layer.report()


class _Layer:
    def __init__(self, warnings: Sequence[Problem]) -> None:
        self._builtin = builtin_catalogue()
        self._builtin_cells = {cells["id"]: cells for cells in builtin_rows()}
        self._foods: dict[str, Food] = {}
        self._places: dict[str, tuple[Table, Row]] = {}
        self._errors: list[Problem] = []
        self._warnings = list(warnings)

    def add(self, table: Table, row: Row) -> None:
        typed = {column: self._text(table, row, column) for column in COLUMNS}
        if not any(typed.values()):
            return
        try:
            cells = complete(typed, self._builtin_cells)
            self._claim_id(cells["id"], table, row)
            food = parse_food(cells, self._builtin.probes)
        except RowError as error:
            self._errors += (table.problem(message, row, column) for column, message in error.problems.items())
            return
        builtin = self._builtin.foods.get(food.id)
        food = _with_fitting_dqq(food, builtin)
        advice = advise(typed, food, builtin, self._builtin_cells.get(food.id, {}))
        self._warnings += (table.problem(message, row, column) for column, message in advice)
        if food != builtin and self._places[food.id] == (table, row):
            self._foods[food.id] = food

    def report(self) -> Report:
        foods = {**self._builtin.foods, **dict(sorted(self._foods.items()))}
        self._check_dishes(foods)
        collisions = Collisions(foods, self._builtin.foods)
        self._warn_of(collisions, foods)
        return Report(
            catalogue=None if self._errors else Catalogue(collisions.settle(foods), self._builtin.probes),
            errors=_in_order(self._errors),
            warnings=_in_order(self._warnings),
            added=[key for key in self._foods if key not in self._builtin.foods],
            changed=[key for key in self._foods if key in self._builtin.foods],
        )

    def _text(self, table: Table, row: Row, column: str) -> str:
        try:
            return table.text(row, column)
        except TableError as error:
            self._errors += error.problems
            return ""

    def _claim_id(self, key: str, table: Table, row: Row) -> None:
        first_table, first_row = self._places.setdefault(key, (table, row))
        if first_row is not row:
            sheet = "" if first_table is table else f" of sheet '{first_table.sheet}'"
            message = f"'{key}' is already the id of row {first_row.number}{sheet}. Keep one row for each food"
            self._errors.append(table.problem(message, row, "id"))

    def _check_dishes(self, foods: dict[str, Food]) -> None:
        for key in ADDED_FOODS:
            if foods[key].dish:
                self._refuse(key, "group", f"the interview adds '{key}' to drinks: it cannot be a dish")
        single = [key for key, food in foods.items() if not food.dish]
        made_dishes: dict[str, list[str]] = {}
        for dish, ingredient in ingredient_faults(foods):
            if ingredient in foods and dish.id not in self._foods:
                made_dishes.setdefault(ingredient, []).append(dish.id)
            elif ingredient in foods:
                self._refuse(dish.id, "ingredients", f"'{ingredient}' is a dish: list its parts instead")
            elif ingredient not in self._places:
                self._refuse(dish.id, "ingredients", self._unknown(ingredient, single))
        for key, dishes in made_dishes.items():
            message = f"'{key}' cannot be a dish while it is an ingredient of others, such as {', '.join(dishes[:3])}"
            self._refuse(key, "group", message)

    def _unknown(self, ingredient: str, single: Sequence[str]) -> str:
        message = f"no food has the id '{ingredient}'."
        if len(self._errors) < _MOST_SUGGESTIONS and (
            near := process.extractOne(ingredient, single, scorer=fuzz.ratio, score_cutoff=75)
        ):
            return f"{message} Did you mean {near[0]}?"
        return f"{message} Find its id with `dietchat catalog search`, or add a row for it"

    def _warn_of(self, collisions: Collisions, foods: dict[str, Food]) -> None:
        for pairs, outcome in (
            (collisions.with_builtin, "the built-in food '{food}' ({kind}). Yours wins"),
            (collisions.within_workbook, "your food '{food}' ({kind}). Respondents may be asked which they mean"),
        ):
            for ours, other in pairs:
                column = column_of(ours.name)
                rival = outcome.format(food=other.food, kind=" or ".join(foods[other.food].groups) or "dish")
                self._warnings.append(self._at(ours.food, column, f"'{ours.name.text}' is also a name of {rival}"))

    def _refuse(self, key: str, column: str, message: str) -> None:
        self._errors.append(self._at(key, column, message))

    def _at(self, key: str, column: str, message: str) -> Problem:
        table, row = self._places[key]
        return table.problem(message, row, column)


def _with_fitting_dqq(food: Food, builtin: Food | None) -> Food:
    """The food with a DQQ group that fits its GDQS group, where the cell was blank or left from its old group."""
    if food.probes or (builtin and (food.group, food.dish) == (builtin.group, builtin.dish)):
        return food
    if food.dqq is None or (builtin and food.dqq == builtin.dqq):
        return replace(food, dqq=dqq_group(food.dqq, food.group or ""))
    return food


def _in_order(problems: Sequence[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.sheet or "", problem.row or 0))


def _food_tables(path: Path) -> tuple[list[Table], list[Problem]]:
    """Every sheet of foods, and warnings of what was not read. Raises TableError."""
    sheets = read_sheets(path, FOOD_COLUMNS)
    instructions = {sheet.name for sheet in sheets if _is_instructions(sheet)}
    sheets = [sheet for sheet in sheets if sheet.name not in instructions]
    if not sheets:
        raise TableError("it has no sheet of foods")
    tables = [Table(sheet, FOOD_COLUMNS) for sheet in sheets_with_header(sheets, FOOD_COLUMNS)]
    if misspelt := [problem for table in tables for problem in _misspelt_columns(table)]:
        raise TableError(*misspelt)
    return tables, list(_unread(sheets, tables))


def _is_instructions(sheet: Sheet) -> bool:
    """Whether this is the sheet of instructions, known by its version row. Raises TableError for another version."""
    for number, cells in sheet.rows[:5]:
        if len(cells) > 1 and column_key(cells[0]) == column_key(VERSION_LABEL):
            if cells[1] != str(FORMAT_VERSION):
                message = (
                    f"the format version is {quoted(cells[1])}, but this dietchat reads {FORMAT_VERSION}. Upgrade it"
                )
                raise TableError(Problem(message, sheet.name, number))
            return FOOD_COLUMNS.sheet_fit(sheet) < (1, 1)
    return sheet.name == INSTRUCTIONS


def _misspelt_columns(table: Table) -> Iterator[Problem]:
    missing = [column for column in COLUMNS if column not in table.headings]
    for key in table.headings:
        if key not in (*COLUMNS, *REMARK_COLUMNS) and (near := get_close_matches(key, missing, n=1, cutoff=0.75)):
            yield table.problem(f"no column has this name. Did you mean {near[0]}?", column=key)
    if {"id", "en", "fr"}.isdisjoint(table.headings):
        yield Problem("a column 'id', 'en' (English name) or 'fr' is needed", table.sheet, table.header_row)


def _unread(sheets: Sequence[Sheet], tables: Sequence[Table]) -> Iterator[Problem]:
    read = {table.sheet for table in tables}
    for sheet in sheets:
        if sheet.name not in read:
            yield Problem("it has no column headed 'group', so it was not read", sheet.name)
    for table in tables:
        yield from table.warnings
        for key in table.headings:
            if key not in (*COLUMNS, *REMARK_COLUMNS):
                yield table.problem("this is not one of the catalogue's columns, so it was not read", column=key)
