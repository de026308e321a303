"""A food as a row of text cells: the one format of the built-in files and of programmes' workbooks."""

import re
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Final, TypeVar, cast, get_args

from catalog.dqq import DQQ_GROUPS, USUAL_DQQ
from catalog.food import DISH, FOOD_GROUPS, TAGS, Food, Fried, Probe
from catalog.names import Name, parse_countries, parse_name, parse_names
from scoring.mesa import MESA_FOODS

COLUMNS: Final = (
    *("id", "en", "fr", "local", "group", "ingredients", "core", "fried", "dqq", "mesa", "unit_g", "common"),
    *("countries", "tags"),
)
MOST_PROBES: Final = 2

_ID = re.compile(r"[a-z0-9][a-z0-9_]{0,59}")
_LOCAL_NAME = re.compile(r"([a-z]{2,3}|[A-Z]{2})\s*:\s*(.+)")

T = TypeVar("T")


class RowError(ValueError):
    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__("; ".join(f"{column}: {problem}" for column, problem in problems.items()))
        self.problems = problems


def parse_food(row: Mapping[str, str], probes: Mapping[str, Probe]) -> Food:
    """Raises RowError with a problem for each column at fault."""
    problems: dict[str, str] = {}

    def cell(column: str, parse: Callable[[str], T], otherwise: T) -> T:
        try:
            return parse(row.get(column, "").strip())
        except ValueError as error:
            problems[column] = str(error)
            return otherwise

    unclassified: tuple[str | None, tuple[Probe, ...]] = (None, ())
    unnamed: tuple[Name, ...] = ()
    group, food_probes = cell("group", lambda text: _classification(text, probes), unclassified)
    food = Food(
        id=cell("id", _id, ""),
        names=(
            *cell("en", lambda text: parse_names(text, "en"), unnamed),
            *cell("fr", lambda text: parse_names(text, "fr"), unnamed),
            *cell("local", _local_names, unnamed),
        ),
        group=None if group == DISH else group,
        probes=food_probes,
        dish=group == DISH,
        ingredients=cell("ingredients", lambda text: tuple(map(_id, _items(text))), ()),
        core=cell("core", lambda text: tuple(map(_id, _items(text))), ()),
        fried=cast(Fried, cell("fried", lambda text: _one_of(text or "never", get_args(Fried)), "never")),
        dqq=cell("dqq", lambda text: _whole_number(text, DQQ_GROUPS) if text else USUAL_DQQ.get(group or ""), None),
        mesa=cell("mesa", lambda text: _one_of(text, MESA_FOODS) if text else None, None),
        unit_g=cell("unit_g", _grams, None),
        common=cell("common", lambda text: _whole_number(text or "2", range(1, 4)), 2),
        countries=cell("countries", parse_countries, ()),
        tags=cell("tags", lambda text: frozenset(_one_of(tag, TAGS) for tag in _items(text)), frozenset()),
    )
    if not row.get("en", "").strip("; ") and not row.get("fr", "").strip("; "):
        problems["en"] = "a name is needed, in English or French"
    if food.ingredients and not food.dish and "group" not in problems:
        problems["ingredients"] = f"only a food whose group is '{DISH}' has ingredients: empty this cell"
    if (extra := [key for key in food.core if key not in food.ingredients]) and "ingredients" not in problems:
        problems["core"] = f"'{extra[0]}' is not among this food's ingredients: add it there, or remove it here"
    if problems:
        raise RowError(problems)
    return food


def column_of(name: Name) -> str:
    return name.language if name.language in ("en", "fr") else "local"


def _items(text: str) -> list[str]:
    return [item for part in text.split(";") if (item := part.strip())]


def _id(text: str) -> str:
    if not _ID.fullmatch(text.lower()):
        raise ValueError(f"'{text}' is not an id: use up to 60 letters without accents, digits and _")
    return text.lower()


def _one_of(text: str, allowed: Collection[str]) -> str:
    if text.lower() not in allowed:
        if near := get_close_matches(text.lower(), allowed, n=3, cutoff=0.7):
            raise ValueError(f"'{text}' is not on the list. Did you mean {' or '.join(near)}?")
        raise ValueError(f"'{text}' is not one of: {', '.join(allowed)}")
    return text.lower()


def _whole_number(text: str, allowed: range) -> int:
    if not text.isdecimal() or int(text) not in allowed:
        raise ValueError(f"'{text}' is not a whole number from {allowed[0]} to {allowed[-1]}")
    return int(text)


def _grams(text: str) -> float | None:
    if not text:
        return None
    if not re.fullmatch(r"\d{1,4}([.,]\d{1,2})?", text) or not (grams := float(text.replace(",", "."))):
        raise ValueError(f"'{text}' is not a weight in grams above 0")
    return grams


def _local_names(text: str) -> tuple[Name, ...]:
    names = []
    for item in _items(text):
        if not (match := _LOCAL_NAME.fullmatch(item)):
            raise ValueError(f"'{item}' needs its language or country first, as in sw:ndengu or KE:chapo")
        origin, words = match.groups()
        names.append(parse_name(f"{words}@{origin}", None) if origin.isupper() else parse_name(words, origin))
    return tuple(names)


def _classification(text: str, probes: Mapping[str, Probe]) -> tuple[str | None, tuple[Probe, ...]]:
    if not text:
        raise ValueError("a group is needed")
    if not text.startswith("?"):
        return _one_of(text, (*FOOD_GROUPS, DISH)), ()
    asked = tuple(probes[_one_of(probe.lstrip("?"), probes)] for probe in _items(text))
    if len(asked) > MOST_PROBES:
        raise ValueError(f"a food has at most {MOST_PROBES} probes")
    leaves_open = [any(answer.group is None for answer in probe.answers) for probe in asked]
    if leaves_open[-1]:
        raise ValueError(f"?{asked[-1].id} does not always settle the group: add a second probe, such as ?grain")
    if not all(leaves_open[:-1]):
        raise ValueError(f"?{asked[0].id} always settles the group: remove the second probe")
    return None, asked
