"""Listing the roster's people, and finding them by id, name or number, whatever the case, accents and format."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Final

from sqlalchemy import Connection, and_, select, true

from dialogues.reading.phrases import words_of
from study.database import count_in, has_any
from study.enumerators.call_case import read_call_cases
from study.enumerators.calls import HAS_WRONG_NUMBER
from study.paging import Page, page_of
from study.roster.numbers import forms_of, normalise
from study.tables import calls, respondents

GROUPS: Final = {
    "": true(),
    "wrong_number": and_(
        respondents.c.id.in_(select(calls.c.respondent_id).where(calls.c.phone.is_not(None))),
        respondents.c.active,
        HAS_WRONG_NUMBER,
    ),
    "note": respondents.c.id.in_(select(calls.c.respondent_id).where(calls.c.note.is_not(None))),
}

_NAME_HEADING = re.compile(r"name|\b(?:pre|post|sur)?noms?\b|jina|nombre|apellido")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]")
_PHONE = re.compile(r"[\d\s+()./-]+")
_FEWEST_DIGITS = 4


def count_groups(connection: Connection) -> dict[str, int]:
    return {name: count_in(connection, respondents, condition) for name, condition in GROUPS.items()}


def list_people(connection: Connection, typed: str, group: str, number: int) -> Page:
    """A page of CallCases, in order of id: those found by a search, or else those of one of GROUPS."""
    ids = find_people(connection, typed) if typed else connection.scalars(select(respondents.c.id).where(GROUPS[group]))
    page = page_of(sorted(ids, key=lambda id: (len(id), id)), number)
    return replace(page, rows=read_call_cases(connection, page.rows))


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
