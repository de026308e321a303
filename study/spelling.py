"""The study file's values, however a programme spells them. A ValueError's text is fit for the user."""

import math
import re
from collections import Counter
from collections.abc import Callable
from datetime import date, datetime, time
from typing import Annotated, Any

from pydantic import BeforeValidator

from dialogues.own_questions.definition import ROSTER, Range, Wanted
from spreadsheets.errors import quoted
from spreadsheets.header import column_key
from study.names import country_code, folded, language_code, zone_name

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_CLOCK = re.compile(r"(\d\d?)(?: ?[:h.] ?(\d\d)?(?::00)?)? ?(am|pm)?")
_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,(?:\d\d?|\d{4,})")


def if_text(read: Callable[[str], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: read(value) if isinstance(value, str) else value)


def with_plain_keys(value: object) -> object:
    """Normalises a table's keys, so that Quiet-From is read as quiet_from."""
    if not isinstance(value, dict):
        return value
    keys = [folded(key) or key for key in value]
    if twice := next((key for key, count in Counter(keys).items() if count > 1), None):
        raise ValueError(f"{twice} is given twice")
    return dict(zip(keys, value.values(), strict=True))


def _as_list(value: object) -> object:
    """One item may stand without brackets, and several in one text."""
    if isinstance(value, str):
        return [item.strip() for item in re.split("[,;]", value) if item.strip()]
    return [value] if isinstance(value, dict | date | int) else value


def _day(value: object) -> date:
    if isinstance(value, date) and not isinstance(value, datetime):
        return value
    if not (found := _YEAR_FIRST.fullmatch(str(value).strip())):
        raise ValueError(f"{quoted(str(value))} is not a date written as year-month-day, like 2030-03-25")
    try:
        return date(*map(int, found.groups()))
    except ValueError:
        raise ValueError(f"{quoted(str(value))} is not in the calendar. Write year-month-day") from None


def _clock(value: object) -> time:
    if isinstance(value, time):
        return value
    found = None if isinstance(value, float) else _CLOCK.fullmatch(str(value).strip().lower())
    if not found or int(found[1]) > (12 if found[3] else 24) or int(found[2] or 0) > 59:
        raise ValueError(f'{quoted(str(value))} is not a time of day, like "20:30"')
    hour = int(found[1]) % 12 + 12 * (found[3] == "pm") if found[3] else int(found[1]) % 24
    return time(hour, int(found[2] or 0))


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value.replace(",", ".") if isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value) else value


def _name(value: object) -> object:
    return str(value).strip() if type(value) in (str, int) else value


def _question(value: Any) -> object:
    if not isinstance(question := with_plain_keys(value), dict):
        return value
    readers: dict[str, Callable[[Any], object]] = {
        "id": _name,
        "kind": lambda kind: folded(str(kind)),
        "text": _by_language,
        "choices": _choices,
        "rounds": lambda rounds: [_name(id) for id in ids] if isinstance(ids := _as_list(rounds), list) else rounds,
        "only_if": _conditions,
        "eligible_if": lambda wanted: None if wanted is None else _wanted("eligible_if", wanted),
    }
    implied = {"kind": "choice"} if question.get("choices") else {}
    return implied | {key: readers[key](each) if key in readers else each for key, each in question.items()}


def _conditions(table: object) -> dict[str, Wanted]:
    if not isinstance(table, dict):
        raise ValueError('write only_if as a table, like: only_if = { pregnant = "yes" }')
    conditions = {}
    for key, wanted in table.items():
        # Without quotation marks, TOML reads roster.arm as a table within the table.
        is_nested = f"{key.lower()}." == ROSTER and isinstance(wanted, dict)
        for name, each in ({ROSTER + k: v for k, v in wanted.items()} if is_nested else {key: wanted}).items():
            plain = name.strip().lower()
            plain = ROSTER + column_key(plain.removeprefix(ROSTER)) if plain.startswith(ROSTER) else plain
            if plain in conditions:
                raise ValueError(f"only_if names {plain} twice")
            conditions[plain] = _wanted(f"only_if, {quoted(name)}", each)
    return conditions


def _wanted(where: str, value: object) -> Wanted:
    if isinstance(ends := with_plain_keys(value), dict):
        given = {end: number for end, number in ends.items() if number is not None}
        are_numbers = all(type(number) in (int, float) and abs(number) < math.inf for number in given.values())
        if not (given and are_numbers and given.keys() <= Range.model_fields.keys()):
            raise ValueError(f"{where}: write a range with one end or both, like {{ lowest = 1, highest = 5 }}")
        if given.get("lowest", -math.inf) > given.get("highest", math.inf):
            raise ValueError(f"{where}: highest is below lowest")
        return Range(**given)
    values = value if isinstance(value, list | tuple) else [value]
    if not values or not all(isinstance(each, str | int | float) and str(each).strip() for each in values):
        raise ValueError(f'{where}: give an answer like "yes", a list like ["a", "b"] or a range like {{ lowest = 1 }}')
    return tuple("yes" if each is True else "no" if each is False else str(each).strip() for each in values)


def _choices(choices: object) -> object:
    return {id: _by_language(texts) for id, texts in choices.items()} if isinstance(choices, dict) else choices


def _by_language(texts: object) -> object:
    if not isinstance(texts, dict):
        return texts
    return {language_code(language): _name(text) for language, text in texts.items()}


ANY_CASE = if_text(folded)
LISTED = BeforeValidator(_as_list)
NUMBER = BeforeValidator(_number)
QUESTION = BeforeValidator(_question)

Name = Annotated[str, BeforeValidator(_name)]
Day = Annotated[date, BeforeValidator(_day)]
Clock = Annotated[time, BeforeValidator(_clock)]
Country = Annotated[str, if_text(country_code)]
Language = Annotated[str, if_text(language_code)]
Zone = Annotated[str, if_text(zone_name)]
