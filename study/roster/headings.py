"""Decides which column of the roster each heading of a file is, or says what the programme must decide."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Final, Literal

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection

from spreadsheets.header import column_key
from spreadsheets.sheet import visible
from study.names import folded
from study.notes import put_note, read_notes
from study.roster.cells import EITHER_WEIGHT, FALLBACK_IDS, KNOWN_COLUMNS, known_column
from study.roster.doubts import holds_name
from study.roster.entries import LONGEST_HEADING, MOST_COLUMNS
from study.roster.survey_tools import (
    choice_columns,
    group_separator,
    is_export,
    is_submission_id,
    own_columns,
    short_name,
)

# What the programme has said that its headings mean is kept in this note, for later imports.
_MAPPING_NOTE = "roster_mapping"
# Whoever has these can answer as the respondent, so they must not reach the exports.
LINK_COLUMNS: Final = ("join_code", "telegram_link", "whatsapp_link", "web_link")
# In a sheet of bad rows, it says what is wrong with each.
REASON_COLUMN: Final = "why_not_imported"

# Mapped in this import or an earlier one, or read by its heading. The rest say why a heading is not read.
Basis = Literal["mapped", "kept", "heading", "tool", "choice", "surplus", "ours", "undecided"]

_LOOKS_LIKE = {
    "id": re.compile(r"id(?:_|$)|(?:^|_)(?:ident|code)"),
    "phone": re.compile(r"phone|(?:^|_)(?:tel|mobile|cell|whatsapp|simu|portable)"),
}
_MOST_SHOWN = 20


class Mapped(BaseModel):
    """An empty `column` ignores the heading. `instead_of` has the other headings that could have been that column."""

    model_config = ConfigDict(frozen=True)

    heading: str
    column: str
    instead_of: tuple[str, ...] = ()


class _StoredMapping(BaseModel):
    version: Literal[1] = 1
    columns: list[Mapped]


def heading_form(heading: str) -> str:
    """Ignores case and spacing, but not punctuation, which tells `_id` from `id`."""
    return " ".join(visible(heading).casefold().split())


def read_mapping(connection: Connection) -> list[Mapped]:
    stored = read_notes(connection).get(_MAPPING_NOTE)
    return _StoredMapping.model_validate_json(stored).columns if stored else []


def save_mapping(connection: Connection, mapping: Iterable[Mapped]) -> None:
    put_note(connection, _MAPPING_NOTE, _StoredMapping(columns=list(mapping)).model_dump_json())


class _Claim(IntEnum):
    """Of the headings that could be one column, that with the lowest claim is."""

    MAPPED = 0
    KEPT = 1
    OWN_NAME = 2
    OTHER_NAME = 3
    IN_GROUP = 4
    FALLBACK = 5


@dataclass
class Reading:
    """`heading` is as a mapping names it: the second of two alike ends in (2). With no `column`, it is not read."""

    heading: str
    column: str | None
    basis: Basis = "heading"


@dataclass(frozen=True)
class Question:
    """Answered by mapping a heading, probably one of the `candidates`, to the `column`."""

    column: str
    candidates: list[str]
    message: str


def map_option(heading: str, column: str) -> str:
    pair = f"{heading}={column}"
    return f"--map {shlex.quote(pair)}" if re.search(r'["$`!\\]', pair) else f'--map "{pair}"'


def choose_among(column: str, candidates: Sequence[str], why: str) -> Question:
    options = " or ".join(map_option(each, column) for each in candidates)
    return Question(column, list(candidates), f"{why}. Say which column is the {column}: {options}")


class Layout:
    """`readings` are in the order of the headings. `mapping` is what to keep once the file is imported.

    `given` maps headings to columns, or to "" to ignore them. `in_use` has the columns that the study knows already.
    """

    def __init__(
        self, headings: Sequence[str], given: Mapping[str, str], kept: Sequence[Mapped], in_use: Container[str]
    ) -> None:
        self.headings = [" ".join(heading.split()) for heading in headings]
        self.is_export = is_export(self.headings)
        self.questions: list[Question] = []
        self.readings = [Reading(label, None) for label in _numbered(self.headings)]
        self._forms = [heading_form(reading.heading) for reading in self.readings]
        self._name_by_heading(in_use)
        self._mapped = self._apply(given, kept)
        self.may_be_kilograms = False
        for column, claims in self._claims().items():
            self._settle(column, claims)
        self._name_apart()
        if self.is_export:
            self._drop_surplus(in_use)
        self.mapping = list(self._mapped.values())

    @property
    def columns(self) -> list[str]:
        return [reading.column for reading in self.readings if reading.column]

    @property
    def submission_ids(self) -> list[str]:
        return [each.heading for each in self.readings if each.basis == "tool" and is_submission_id(each.heading)]

    def question_about(self, column: Literal["id", "phone"], why: str) -> Question:
        """For a column that no heading names."""
        others = [each.heading for each in self.readings if each.column and each.column not in KNOWN_COLUMNS]
        likely = [heading for heading in others if _LOOKS_LIKE[column].search(folded(heading))]
        if column == "id" and self.submission_ids:
            why += f", and {self.submission_ids[0]!r} is the survey tool's, which differs in each form that is sent"
            likely += self.submission_ids[:1]
        if likely:
            return choose_among(column, likely[:_MOST_SHOWN], why)
        headings = [each.heading for each in self.readings if each.heading]
        shown = ", ".join(each[:60] for each in headings[:_MOST_SHOWN]) + ", ..." * (len(headings) > _MOST_SHOWN)
        advice = f"If it has another heading, give {map_option('HEADING', column)}"
        return Question(column, [], f"{why}. {advice}. The columns are: {shown}")

    def _name_by_heading(self, in_use: Container[str]) -> None:
        separator, own = group_separator(self.headings), own_columns(self.headings)
        choices = choice_columns(self.headings, separator) if separator else ()
        for heading, reading in zip(self.headings, self.readings, strict=True):
            name = short_name(heading, separator, in_use) if separator else column_key(heading)
            if heading in own:
                reading.basis = "tool"
            elif heading in choices and column_key(heading) not in in_use:
                reading.basis = "choice"
            else:
                reading.column = name or None

    def _apply(self, given: Mapping[str, str], kept: Sequence[Mapped]) -> dict[str, Mapped]:
        """Returns the whole mapping, in which what is given replaces what was kept for the same heading or column."""
        new = {heading_form(heading): column_key(column.strip()) for heading, column in given.items()}
        taken = {_meant(column) for column in new.values() if column}
        mapped = {
            form: each
            for each in kept
            if (form := heading_form(each.heading)) not in self._forms or _meant(each.column) not in taken
        }
        for form, reading in zip(self._forms, self.readings, strict=True):
            if form in new:
                mapped[form] = Mapped(heading=reading.heading, column=new[form])
            if form in mapped:
                reading.column, reading.basis = mapped[form].column or None, "mapped" if form in new else "kept"
            if reading.column in (*LINK_COLUMNS, REASON_COLUMN):
                reading.column, reading.basis = None, "ours"
        return mapped

    def _claims(self) -> dict[str, dict[int, _Claim]]:
        """For each known column, the places of the headings that could be it."""
        claims: dict[str, dict[int, _Claim]] = defaultdict(dict)
        has_sampling_weight = any(map(_is_sampling_weight, self.columns))
        for place, reading in enumerate(self.readings):
            if not (name := reading.column):
                continue
            column = known_column(name)
            if column and reading.basis != "heading":
                claims[column][place] = _Claim.MAPPED if reading.basis == "mapped" else _Claim.KEPT
            elif name in EITHER_WEIGHT and has_sampling_weight:
                reading.column = "body_weight"
            elif column and name != column_key(self.headings[place]):
                claims[column][place] = _Claim.IN_GROUP
            elif column:
                claims[column][place] = _Claim.OWN_NAME if name == column else _Claim.OTHER_NAME
            elif folded(name) in FALLBACK_IDS and reading.basis == "heading":
                claims["id"][place] = _Claim.FALLBACK
        return claims

    def _settle(self, column: str, claims: Mapping[int, _Claim]) -> None:
        best = min(claims.values())
        first, *rivals = (place for place, claim in claims.items() if claim == best)
        others = [place for place in claims if place != first]
        if best == _Claim.MAPPED:
            passed_over = {"instead_of": tuple(self._forms[place] for place in others)}
            self._mapped[self._forms[first]] = self._mapped[self._forms[first]].model_copy(update=passed_over)
        elif best == _Claim.KEPT:
            # A choice that was made for another file says nothing about headings which that file lacked.
            rivals = [at for at in others if self._forms[at] not in self._mapped[self._forms[first]].instead_of]
        for place in others:
            if claims[place] != _Claim.FALLBACK:
                key = column_key(self.headings[place])
                self.readings[place].column = f"other_{key}" if key == column or _is_sampling_weight(key) else key
        if rivals:
            undecided = [self.readings[place] for place in (first, *rivals)]
            candidates = [reading.heading for reading in undecided]
            why = f"{' and '.join(map(repr, candidates))} could each be the {column}"
            self.questions.append(choose_among(column, candidates, why))
            for reading in undecided:
                reading.column, reading.basis = None, "undecided"
        else:
            self.may_be_kilograms |= self.readings[first].column in EITHER_WEIGHT
            self.readings[first].column = column

    def _name_apart(self) -> None:
        """Questions of one name in two groups keep their groups. A form's labels can also repeat, or be very long."""
        counts = Counter(self.columns)
        taken = {each.column for each in self.readings if each.basis != "heading" or each.column in KNOWN_COLUMNS}
        for heading, reading in zip(self.headings, self.readings, strict=True):
            if reading.column and reading.basis == "heading" and reading.column not in KNOWN_COLUMNS:
                name = column_key(heading) if counts[reading.column] > 1 else reading.column
                if self.is_export:
                    stem = name = name[: LONGEST_HEADING - 10].rstrip("_") or name
                    number = 1
                    while name in taken:
                        name = f"{stem}_{(number := number + 1)}"
                    taken.add(name)
                reading.column = name

    def _drop_surplus(self, in_use: Container[str]) -> None:
        """A whole questionnaire may be exported, with far more columns than a roster holds."""
        if len(self.columns) > MOST_COLUMNS:
            for reading in self.readings:
                name = reading.column
                if (
                    name
                    and reading.basis == "heading"
                    and not (name in KNOWN_COLUMNS or name in in_use or holds_name(name))
                ):
                    reading.column, reading.basis = None, "surplus"


def _meant(name: str) -> str:
    return known_column(name) or name


def _is_sampling_weight(name: str) -> bool:
    return known_column(name) == "weight" and name not in EITHER_WEIGHT


def _numbered(headings: Sequence[str]) -> Iterator[str]:
    seen = Counter[str]()
    for heading in headings:
        seen[form := heading_form(heading)] += 1
        yield f"{heading} ({seen[form]})" if heading and seen[form] > 1 else heading
