"""Checks each person who is given, and lays the new values over those that are stored."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import median
from typing import Any, Final

from spreadsheets.errors import quoted
from spreadsheets.header import column_key
from spreadsheets.sheet import visible
from study.roster.cells import EITHER_WEIGHT, column_keys, read_cell, read_id
from study.roster.codes import new_code
from study.roster.doubts import name_in
from study.roster.numbers import country_of, normalise
from study.roster.people import Respondent

MOST_COLUMNS: Final = 200
LONGEST_HEADING: Final = 200
# From a small child to a heavy adult, also in pounds.
_LIGHTEST, _HEAVIEST = 15, 200


@dataclass(frozen=True)
class Fault:
    """`index` counts the people given from 0. `earlier` is the index of another who has the same id."""

    index: int
    column: str | None
    message: str
    earlier: int | None = None


def faulty(faults: Iterable[Fault]) -> set[int]:
    """The indexes of the people with a fault. Of two with one id, nothing tells which is right."""
    return {index for fault in faults for index in (fault.index, fault.earlier) if index is not None}


@dataclass
class Entries:
    """A national number is read in the row's country, else `country`, the stored country, or any of `countries`."""

    stored: Mapping[str, Respondent]
    country: str | None
    countries: Sequence[str]
    people: dict[str, Respondent] = field(default_factory=dict)
    places: dict[str, int] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    # By id: the name as it was given, and a weight whose heading does not say which kind it is.
    names: dict[str, str] = field(default_factory=dict)
    unclear_weights: dict[str, str] = field(default_factory=dict)

    def add(self, index: int, given: Mapping[str, object]) -> None:
        faults_before = len(self.faults)
        values = self._values(index, given)
        old = self.stored.get(values.get("id", ""))
        if "id" in values and (earlier := self.places.setdefault(values["id"], index)) != index:
            self.faults.append(Fault(index, "id", f"{quoted(values['id'])} is given twice", earlier))
        country_is_wrong = any(fault.column == "country" for fault in self.faults[faults_before:])
        if values.get("phone") and not country_is_wrong:
            country = values.get("country") or self.country or (old and old.country)
            try:
                values["phone"] = normalise(values["phone"], country or self.countries)
            except ValueError as error:
                self.faults.append(Fault(index, "phone", str(error)))
        if len(self.faults) == faults_before:
            self.people[values["id"]] = self._merged(old or Respondent(values["id"], new_code()), values)
            self.names[values["id"]] = name_in(values)
            if values.get("weight") and _has_unclear_weight(tuple(given)):
                self.unclear_weights[values["id"]] = values["weight"]

    def leave_out(self, indexes: Collection[int]) -> None:
        for id, index in self.places.items():
            if index in indexes:
                self.people.pop(id, None)

    def body_weights(self) -> Iterator[Fault]:
        """Finds sampling weights that look like kilograms, which would silently skew every estimate."""
        known = {id: old.columns["weight"] for id, old in self.stored.items() if "weight" in old.columns}
        new = {id: weight for id, weight in self.unclear_weights.items() if weight != known.get(id)}
        is_more_of_the_same = known.keys().isdisjoint(new) and _like_kilograms(known.values())
        if new and _like_kilograms(self.unclear_weights.values()) and not is_more_of_the_same:
            id, weight = next(iter(new.items()))
            advice = "Head the column 'sampling weight' or 'body weight', to say which it is"
            yield Fault(self.places[id], "weight", f"{weight} could be kilograms or a sampling weight. {advice}")

    def altered_ids(self) -> Iterator[Fault]:
        """Finds ids that a spreadsheet has altered, such as 007 to 7, which would enrol everyone a second time."""
        absent = {(_bare_id(id), old.phone): id for id, old in self.stored.items() if id not in self.places}
        for id, person in self.people.items():
            if id not in self.stored and (twin := absent.get((_bare_id(id), person.phone))):
                message = f"{quoted(id)} is new, but {quoted(twin)} is already on the roster with the same phone."
                yield Fault(self.places[id], "id", f"{message} Write her id as before, in a column formatted as text")

    def _values(self, index: int, given: Mapping[str, object]) -> dict[str, Any]:
        if len(given) > MOST_COLUMNS or "" in given or max(map(len, given), default=0) > LONGEST_HEADING:
            limits = f"at most {MOST_COLUMNS} columns, each with a name of up to {LONGEST_HEADING} characters"
            self.faults.append(Fault(index, None, f"a person may have {limits}"))
            return {}
        values: dict[str, Any] = {}
        names = column_keys(tuple(given))
        if len(set(names)) < len(names):
            self.faults.append(Fault(index, max(names, key=names.count), "it is given twice, under two names"))
        for name, value in {"id": None, **dict(zip(names, given.values(), strict=True))}.items():
            try:
                text = _as_text(value)
                values[name] = read_id(text) if name == "id" else read_cell(name, text)
            except ValueError as error:
                self.faults.append(Fault(index, name, str(error)))
        return values

    def _merged(self, old: Respondent, values: dict[str, Any]) -> Respondent:
        active = old.active if values.get("active") is None else values["active"]
        phone = values.get("phone", old.phone)
        country = values.get("country") or self._country(old, phone, cleared="country" in values)
        return old.with_cells(values | {"active": active, "country": country})

    def _country(self, old: Respondent, phone: str | None, *, cleared: bool) -> str | None:
        """The country follows the phone number, unless the programme gave another.

        A study's only country is written down, so that it holds when the study gains a second.
        """
        if old.country and not cleared and (phone == old.phone or old.country != country_of(old.phone)):
            return old.country
        return country_of(phone) or old.country or (self.countries[0] if len(self.countries) == 1 else None)


@lru_cache(16)
def _has_unclear_weight(headings: tuple[str, ...]) -> bool:
    return column_key(headings[column_keys(headings).index("weight")]) in EITHER_WEIGHT


def _like_kilograms(weights: Collection[str]) -> bool:
    return bool(weights) and _LIGHTEST <= median(map(float, weights)) <= _HEAVIEST


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return visible(value)
    if value is None:
        return ""
    if isinstance(value, int | float):
        return repr(value).removesuffix(".0").lower()
    raise ValueError("it must be text or a number")


def _bare_id(id: str) -> str:
    return id.casefold().removesuffix(".0").lstrip("0")
