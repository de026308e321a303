"""Changing some keys of a study file's text, and leaving its comments and other keys as they are."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from bot.errors import UserError
from study.names import country_code, folded, language_code
from study.protocol_checks import Path as Keys

# Tables that are easier to read on one line.
_INLINE = ("only_if", "eligible_if", "text")


def edited(text: str, changes: Mapping[Keys, object]) -> str:
    """None removes a key, and an index just past the end of a list adds to it. A change adds missing tables."""
    with suppress(TOMLKitError, tomllib.TOMLDecodeError, LookupError, TypeError, ValueError, AttributeError):
        document, meant = tomlkit.parse(text), tomllib.loads(text)
        for keys, value in changes.items():
            _put(document, keys, value)
            _put(meant, keys, value)
        # In an unusual layout, tomlkit may put a key under the wrong heading.
        for result in ("".join(_with_comments(text, document.as_string())), document.as_string()):
            if _filled(tomllib.loads(result)) == _filled(meant):
                return result
    raise UserError("The study's text is laid out in a way that this form cannot change. Edit the whole text instead.")


def _put(table: Any, keys: Keys, value: object) -> None:
    key, rest = _as_spelled(table, keys[0]), keys[1:]
    is_there = key < len(table) if isinstance(key, int) else key in table
    if is_there and rest:
        _put(table[key], rest, value)
    elif value is None:
        if is_there:
            del table[key]
    elif isinstance(key, int) and not is_there:
        table.append(_item(table, key, _nested(rest, value)))
    else:
        table[key] = _item(table, key, _nested(rest, value))


def _nested(keys: Keys, value: object) -> object:
    if not keys:
        return value
    inner = _nested(keys[1:], value)
    return [inner] if isinstance(keys[0], int) else {keys[0]: inner}


def _item(parent: Any, key: str | int, value: object) -> object:
    if type(parent) in (dict, list) or not isinstance(value, dict):
        return value
    if key not in _INLINE and not isinstance(parent, InlineTable):
        return value
    table = tomlkit.inline_table()
    table.update({name: _item(table, name, each) for name, each in value.items()})
    return table


def _as_spelled(table: Any, key: str | int) -> str | int:
    """The file may have Quiet-From for quiet_from, Kenya for KE, or French for fr."""
    if isinstance(key, str) and key not in table:
        for written in table:
            for read in (folded, country_code, language_code):
                with suppress(ValueError):
                    if read(written) == key:
                        return str(written)
    return key


def _with_comments(old: str, new: str) -> Iterator[str]:
    """tomlkit removes with a table the comments that follow it, which are often about the next."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        yield from after[new_start:new_end]
        if kind != "equal":
            yield from (line for line in before[start:end] if line.startswith("#") and line not in after)


def _filled(value: object) -> object:
    """Without empty tables and lists, which may or may not be written."""
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := _filled(each)) not in ({}, [])}
    return list(map(_filled, value)) if isinstance(value, list) else value
