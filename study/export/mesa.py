"""The columns of the table that `dietchat mesa` reads."""

from scoring.mesa import CLASS_NAMES, ITEMS
from spreadsheets.columns import Column, column, within
from study.export.interviews import AGE, ID, RECALLED_DAY, WHOSE


def _item(item: str) -> Column:
    occasion = item.rpartition("_")[0].replace("_", " ").capitalize()
    return column(item, f"{occasion}: had {CLASS_NAMES[ITEMS[item]]} food", "yes_no", lambda day: day.items[item])


MESA = [
    ID,
    *WHOSE,
    RECALLED_DAY,
    AGE,
    *within(
        "record.mesa",
        *map(_item, ITEMS),
        column("foods", "MESA foods eaten, each counted once an occasion", "integer", "food_count"),
    ),
]
