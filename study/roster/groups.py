"""The columns by which people are grouped, and one spelling for each group."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from study.roster.people import Respondent

GROUPINGS: Final = ("site", "stratum", "cluster", "arm")


def group_of(person: Respondent, column: str) -> str | None:
    return person.site if column == "site" else person.columns.get(column)


def spell_groups_alike(given: dict[str, Respondent], stored: Mapping[str, Respondent]) -> None:
    """Gives each group its first spelling, whatever the case and spacing, so that Ahero and AHERO are one cluster."""
    people = [*(person for id, person in stored.items() if id not in given), *given.values()]
    for column in GROUPINGS:
        first: dict[str, str] = {}
        for person in people:
            if value := group_of(person, column):
                spelling = first.setdefault(" ".join(value.casefold().split()), value)
                if spelling != value and person.id in given:
                    given[person.id] = _in_group(given[person.id], column, spelling)


def _in_group(person: Respondent, column: str, value: str) -> Respondent:
    if column == "site":
        return replace(person, site=value)
    return replace(person, columns=person.columns | {column: value})
