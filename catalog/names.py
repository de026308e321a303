"""A food's names, and the built-in files that name the foods in each language."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Final

from catalog.loading import DATA

LONGEST_NAME: Final = 80
# The file of names for each language. Each is read when it is first needed.
NAME_FILES: Final[Mapping[str, Path]] = {path.stem: path for path in sorted((DATA / "names").glob("*.csv"))}

_COUNTRY = re.compile(r"[A-Z]{2}")
_CONTROL = re.compile(r"[\x00-\x1f]")


@dataclass(frozen=True, slots=True)
class Name:
    """A food's name. `countries` are where it means this food, if others share it. A local one may have no language.

    One that `is_added` comes from a programme's workbook or review, and so wins over the built-in ones.
    """

    text: str
    language: str | None
    countries: tuple[str, ...] = ()
    is_added: bool = field(default=False, compare=False)

    @property
    def is_proper(self) -> bool:
        return self.text != self.text.lower()


def names_in(language: str) -> Mapping[str, tuple[Name, ...]]:
    """The names in that language's file, by food id."""
    return _read(language) if language in NAME_FILES else {}


@cache
def _read(language: str) -> dict[str, tuple[Name, ...]]:
    with NAME_FILES[language].open(encoding="utf-8", newline="") as file:
        return {row["id"]: parse_names(row["names"], language) for row in csv.DictReader(file)}


def parse_names(text: str, language: str) -> tuple[Name, ...]:
    return tuple(parse_name(name, language) for part in text.split(";") if (name := part.strip()))


def parse_name(text: str, language: str | None) -> Name:
    words, _, countries = text.partition("@")
    words = words.strip()
    if len(words) > LONGEST_NAME:
        raise ValueError(f"'{words[:30]}...' is over {LONGEST_NAME} characters long. Separate names with ;")
    if not any(map(str.isalnum, words)) or _CONTROL.search(words):
        raise ValueError(f"{text!r} is not a name")
    return Name(words, language, parse_countries(countries) if countries else ())


@cache
def parse_countries(text: str) -> tuple[str, ...]:
    codes = tuple(code.upper() for code in re.split(r"[\s;/,]+", text) if code)
    for code in codes:
        if not _COUNTRY.fullmatch(code):
            raise ValueError(f"'{code}' is not a two-letter country code")
    return codes
