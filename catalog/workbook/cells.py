"""A row as a nutritionist types it: completing it like a built-in one, and warning of what may be unintended."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress

from anyascii import anyascii
from babel import Locale

from catalog.food import DISH, NOT_SCORED, Food
from catalog.rows import COLUMNS, RowError, column_of
from catalog.workbook.layout import CLEAR
from spreadsheets.header import column_key
from spreadsheets.numbers import parse_number

Cells = Mapping[str, str]

_LONGEST_ID = 60
_GROUP_WORDS = {"not_scored": NOT_SCORED, "mixed_dish": DISH}
_MOST_NAMES_SHOWN = 5
# Exports of the first release have no cores and fewer unit weights, so a blank here is not taken for an edit.
_OFTEN_BLANK = ("id", "core", "unit_g")


def complete(typed: Cells, builtin: Mapping[str, Cells]) -> dict[str, str]:
    """Fill a row's blanks from the built-in food of its id, or else from its own id or name. Raises RowError."""
    cells = _tidy(typed)
    if not cells["id"]:
        cells = _with_id_from_name(cells, builtin)
    if base := builtin.get(cells["id"]):
        cells = _with_blanks_from(base, cells)
    elif not cells["en"] and not cells["fr"]:
        cells["en"] = cells["id"].replace("_", " ")
    return {column: "" if text == CLEAR else text for column, text in cells.items()}


def _tidy(typed: Cells) -> dict[str, str]:
    """Tidies a row's cells. Ids may be typed as words ("Whole grains"), and listed with commas or on separate lines."""
    cells = {column: _one_line(typed[column]) for column in COLUMNS}
    for column in ("dqq", "unit_g", "common"):
        # What is no number is left for the row's parser to report.
        with suppress(ValueError):
            cells[column] = f"{round(parse_number(cells[column], None), 2):g}"
    for column in ("group", "ingredients", "core", "fried", "mesa", "tags"):
        items = (item.strip() for item in re.split(r"[;,]", cells[column]))
        cells[column] = ";".join("?" * item.startswith("?") + column_key(item) for item in items if item)
    cells["group"] = _GROUP_WORDS.get(cells["group"], cells["group"])
    cells["id"] = cells["id"].lower().replace(" ", "_")
    return cells


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(re.sub(r"[\r\n]+", ";", text).split()))


def _with_id_from_name(cells: dict[str, str], builtin: Mapping[str, Cells]) -> dict[str, str]:
    language = "en" if cells["en"] else "fr"
    name = _ids_of_names(cells[language])[0]
    if not name.strip("-"):
        raise RowError({"id": "an id or a name is needed"})
    if base := builtin.get(name):
        if name not in _ids_of_names(base[language]):
            other = base["en"].partition(";")[0]
            raise RowError({"id": f"an id is needed: '{name}' is taken by the built-in food '{other}'"})
        # A row that names a built-in food adds to its names, and takes none away.
        cells = cells | {column: _joined(cells[column], base[column]) for column in ("en", "fr", "local")}
    return cells | {"id": name}


def _ids_of_names(names: str) -> list[str]:
    return [column_key(anyascii(name.partition("@")[0]))[:_LONGEST_ID] for name in names.split(";")]


def _joined(typed: str, base: str) -> str:
    known = {name.casefold() for name in base.split(";")}
    added = (name for part in typed.split(";") if (name := part.strip()) and name.casefold() not in known)
    return typed if typed == CLEAR else ";".join((base, *added)).strip(";")


def _with_blanks_from(base: Cells, cells: dict[str, str]) -> dict[str, str]:
    filled = {column: cells[column] or base[column] for column in COLUMNS}
    if filled["group"] != DISH:
        filled["ingredients"] = cells["ingredients"]
    # A recipe that the programme rewrote keeps as much of the built-in core as it still lists.
    recipe = filled["ingredients"].split(";")
    filled["core"] = cells["core"] or ";".join(key for key in base["core"].split(";") if key in recipe)
    return filled


def advise(typed: Cells, food: Food, builtin: Food | None, builtin_cells: Cells) -> Iterator[tuple[str, str]]:
    """The warnings about a valid row that may not say what its author meant, each with its column."""
    if builtin:
        yield from _on_override(typed, food, builtin, builtin_cells)
    if food == builtin:
        return
    if food.dish and not food.ingredients:
        yield "ingredients", "this dish has none, so respondents will have to type them"
    for column in ("en", "fr", "local"):
        if "," in typed[column]:
            yield column, "a comma is part of the name. Separate several names with ;"
    yield from _on_codes(food, builtin)


def _on_override(typed: Cells, food: Food, builtin: Food, builtin_cells: Cells) -> Iterator[tuple[str, str]]:
    if not typed["id"]:
        yield "id", f"this row changes the built-in food '{food.id}'. To add another food, give it an id of its own"
    kept = {name.text.casefold() for name in food.names}
    if lost := list(dict.fromkeys(name.text for name in builtin.names if name.text.casefold() not in kept)):
        shown = "; ".join(lost[:_MOST_NAMES_SHOWN]) + "; ..." * (len(lost) > _MOST_NAMES_SHOWN)
        yield "id", f"'{food.id}' is no longer found by these built-in names, which the row leaves out: {shown}"
    # In a row that came from an export, a blank is a cell that was emptied.
    if all(typed[column] for column in ("en", "fr", "common")):
        for column, text in builtin_cells.items():
            if text and not typed[column] and column not in _OFTEN_BLANK and (food.dish or column != "ingredients"):
                yield column, f"a blank cell keeps the built-in value. To remove it, type {CLEAR}"


def _on_codes(food: Food, builtin: Food | None) -> Iterator[tuple[str, str]]:
    english = Locale("en")
    for country in food.countries:
        if country not in english.territories:
            yield "countries", f"{country} is not a country's code"
    for name in food.names:
        if builtin and name in builtin.names:
            continue
        column = column_of(name)
        if name.language and name.language not in english.languages:
            yield column, f"'{name.language}' is not a language that we know. Countries are in capitals, as in KE:chapo"
        for country in name.countries:
            if country not in english.territories:
                yield column, f"{country} is not a country's code. Languages are in small letters, as in sw:ndengu"
