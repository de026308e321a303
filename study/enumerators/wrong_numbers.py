"""Numbers that an enumerator found to be someone else's. A report holds for one person and that number only."""

from typing import Any

from sqlalchemy import ColumnElement, select

from study.tables import calls, respondents

_IS_REPORT = calls.c.outcome == "wrong_number"


def is_reported(respondent_id: ColumnElement[Any], *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Whether that person has a report that meets the conditions on `calls`."""
    reports = select(calls.c.id).where(_IS_REPORT, calls.c.respondent_id == respondent_id, *conditions)
    return reports.correlate_except(calls).exists()


# A condition on `respondents`: the roster still gives a number that was reported.
HAS_WRONG_NUMBER = is_reported(respondents.c.id, calls.c.phone == respondents.c.phone)
