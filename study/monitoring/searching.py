"""Finding people by id, name or number, whatever the case, the accents and the number's format."""

import json
import re
from contextlib import suppress
from functools import cache

from sqlalchemy import Connection, select

from dialogues.reading.phrases import words_of
from study.database import has_any
from study.roster.numbers import forms_of, normalise
from study.tables import respondents

_NAME_HEADING = re.compile(r"name|\b(?:pre|post|sur)?noms?\b|jina|nombre|apellido")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")
_PHONE = re.compile(r"[\d\s+()./-]+")
_FEWEST_DIGITS = 4


def find_people(connection: Connection, typed: str) -> list[str]:
    """The ids of those whose id or names hold each typed word, or whose number holds the typed one.

    A whole id finds only its owner, so that a link shows one person.
    """
    if has_any(connection, respondents, respondents.c.id == typed):
        return [typed]
    words, numbers = [_bare(word) for word in words_of(typed) if _bare(word)], _numbers_in(typed)
    if not words:
        return []
    rows = connection.execute(select(*respondents.c["id", "phone", "columns"])).all()
    if whole := [row.id for row in rows if _bare(row.id) == "".join(words)]:
        return sorted(whole)

    def matches(id: str, phone: str | None, columns: str) -> bool:
        if numbers and phone and any(number in form for form in forms_of(phone) for number in numbers):
            return True
        # The groups of a phone number are not words.
        if numbers:
            return "".join(words) in _bare(id)
        text = " ".join(map(_bare, (id, *(cell for key, cell in json.loads(columns).items() if _is_name(key)))))
        return all(word in text for word in words)

    return sorted(row.id for row in rows if matches(*row))


def _numbers_in(typed: str) -> set[str]:
    """Its digits without the zeros that are only dialled, and the whole number if it is international."""
    digits = "".join(str(int(each)) for each in typed if each.isdecimal())
    if len(digits) < _FEWEST_DIGITS or not _PHONE.fullmatch(typed):
        return set()
    with suppress(ValueError):
        return {digits.lstrip("0"), normalise(typed)}
    return {digits.lstrip("0") if len(digits.lstrip("0")) >= _FEWEST_DIGITS else digits}


def _bare(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text.lower()) if text.isascii() else "".join(words_of(text))


@cache
def _is_name(heading: str) -> bool:
    return bool(_NAME_HEADING.search(" ".join(words_of(heading))))
