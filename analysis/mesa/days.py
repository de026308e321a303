"""Reading a user's table of days: a row a day, a yes/no column an item."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.arrays import Floats
from analysis.user_table import Source, UserTable, answer_of
from scoring.mesa import ITEMS
from spreadsheets.errors import TableError, quoted
from spreadsheets.header import column_key

_USUAL_GROUPINGS = ("sex", "age")
_MOST_ITEMS = 60


@dataclass(frozen=True)
class Days:
    """A table of days. `answers` holds 1, 0 and NaN, and `foods` each day's count or NaN. A missing label is empty."""

    ids: Sequence[str]
    items: tuple[str, ...]
    answers: Floats
    foods: Floats
    groupings: Mapping[str, Sequence[str]]
    warnings: Sequence[str]


def read_days_to_fit(source: Source, sheet: str | None, groupings: Sequence[str]) -> Days:
    """With no `groupings` named, sex and age are read if they are there. Raises TableError."""
    table = UserTable(source, sheet, ("id", *groupings), (*ITEMS, "foods"))
    by = [column_key(name) for name in groupings] or [key for key in _USUAL_GROUPINGS if key in table]
    items = [key for key in table.columns if key in ITEMS]
    if len(items) == len(ITEMS):
        return _days(table, items, by)
    known = {"id", "foods", *ITEMS, *by, *_USUAL_GROUPINGS}
    yes_no = [key for key in table.columns if key not in known and _holds_answers(table, key)]
    if items:
        table.warnings.append(f"these items have no column: {', '.join(item for item in ITEMS if item not in items)}")
        if yes_no:
            table.warnings.append(f"these yes/no columns are not MESA items, and were not used: {', '.join(yes_no)}")
    elif not yes_no:
        raise TableError("no column is an item. Give each a column of 0 and 1, such as lunch_upf")
    elif len(yes_no) > _MOST_ITEMS:
        raise TableError(f"it has {len(yes_no)} yes/no columns, and at most {_MOST_ITEMS} can be fitted")
    else:
        table.warnings.append("no column is named like a MESA item, so every yes/no column is taken as one")
    return _days(table, items or yes_no, by)


def read_days_to_score(source: Source, sheet: str | None, items: Sequence[str]) -> Days:
    """Raises TableError."""
    return _days(UserTable(source, sheet, ("id", *items), ("foods",)), items, ())


def _days(table: UserTable, items: Sequence[str], by: Sequence[str]) -> Days:
    ids = table.texts("id")
    table.refuse(~table.where("id"), "id", "the id is blank")
    if repeated := [person for person, rows in Counter(ids).items() if rows > 1]:
        table.warn("id", f"ids on several rows: {len(repeated)}, such as {quoted(repeated[0])}. Each row counts")
    foods = table.numbers("foods")
    table.refuse((foods < 0) | (foods % 1 > 0), "foods", "this is not a count of foods")
    groupings = {key: [" ".join(text.casefold().split()) for text in table.texts(key)] for key in by}
    return Days(ids, tuple(items), table.yes_no(items), foods, groupings, table.warnings)


def _holds_answers(table: UserTable, column: str) -> bool:
    """Whether over 90% of a column is yes or no, so that one typo is reported and does not lose the column."""
    try:
        filled = Counter(filter(None, table.texts(column)))
    except TableError:
        return False
    return sum(rows for text, rows in filled.items() if answer_of(text) is not None) > 0.9 * filled.total()
