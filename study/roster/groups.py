"""The columns by which people are grouped, and one spelling for each group."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Final

from study.enumerators.staff import id_key
from study.roster.people import FIELDS, Respondent

GROUPINGS: Final = ("site", "stratum", "cluster", "arm")


def group_of(person: Respondent, column: str) -> str | None:
    return getattr(person, FIELDS[column]) if column in FIELDS else person.columns.get(column)


def spell_alike(
    given: dict[str, Respondent], stored: Mapping[str, Respondent], column: str, preferred: Iterable[str] = ()
) -> None:
    """Gives each group its preferred or first spelling, whatever the case and spacing: Ahero and AHERO are one."""
    first = {id_key(spelling): spelling for spelling in preferred}
    for person in [*(person for id, person in stored.items() if id not in given), *given.values()]:
        if value := group_of(person, column):
            spelling = first.setdefault(id_key(value), value)
            if spelling != value and person.id in given:
                given[person.id] = _in_group(person, column, spelling)


def _in_group(person: Respondent, column: str, value: Any) -> Respondent:
    if column in FIELDS:
        return replace(person, **{FIELDS[column]: value})
    return replace(person, columns=person.columns | {column: value})
