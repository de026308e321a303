"""Refusing a sample in which a respondent lacks a stratum, cluster or weight, and would silently be left out."""

import numpy as np

from analysis.arrays import Bools
from analysis.errors import AnalysisError
from analysis.user_table import UserTable

_MOST_NAMED = 10


def refuse_gaps(table: UserTable, column: str, lacking: Bools) -> None:
    """Refuses the rows `lacking` a column, except those with a blank `respondent_id`, who are outside the roster."""
    ids = table.texts("respondent_id")
    if "respondent_id" in table:
        lacking = lacking & np.array([bool(id) for id in ids], bool)
    if table.is_from_study and lacking.any():
        raise no_place(column, [ids[row] for row in np.flatnonzero(lacking)])
    table.refuse(lacking, column, "it is blank or NA, though other rows have one. Give it, or delete the row")


def no_place(column: str, respondents: list[str]) -> AnalysisError:
    ids = sorted(set(respondents))
    named = ", ".join(ids[:_MOST_NAMED]) + (f" and {len(ids) - _MOST_NAMED} more" if ids[_MOST_NAMED:] else "")
    return AnalysisError(
        f"these respondents have no {column}, though others have one: {named}. Give it in the roster, and import that"
        " again with: dietchat roster import"
    )
