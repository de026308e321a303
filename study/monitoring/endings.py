"""How and where an interview ended, as SQL expressions. Only an unfinished interview's record is read."""

from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Text, case, cast, func

from dialogues.recall.day import MAIN_MEALS, OCCASIONS
from study.database import json_text
from study.tables import interviews

UNDER_WAY: Final = ("open", "paused")
LEFT: Final = ("expired", "stopped", "declined", "incomplete")
INELIGIBLE: Final = ("under_age", "screened_out")
# A declined interview has no open question, so it is counted under this one.
CONSENT: Final = "consent"


def status_shown(connection: Connection) -> ColumnElement[Any]:
    """The status, but one of INELIGIBLE for a declined interview that was no refusal."""
    status = interviews.c.status
    return case(
        (status != "declined", status),
        (_field(connection, "consent") == "under_age", "under_age"),
        (_field(connection, "screened_out").is_not(None), "screened_out"),
        else_=status,
    )


def left_at(connection: Connection) -> ColumnElement[Any]:
    """The last question, with its meal, as in "occasion.lunch". In three meal questions that is "period.lunch"."""
    question = interviews.c.question

    def first_untold(section: str, meals: tuple[str, ...]) -> ColumnElement[Any]:
        untold = ((_field(connection, "occasions", meal).is_(None), f"{section}.{meal}") for meal in meals)
        return case(*untold, else_=question)

    screened = "own." + cast(_field(connection, "screened_out"), Text)
    declined = case((_field(connection, "consent") == "under_age", "age"), else_=func.coalesce(screened, CONSENT))
    has_periods = cast(_field(connection, "meal_questions"), Text) == str(len(MAIN_MEALS))
    meal = case((has_periods, first_untold("period", MAIN_MEALS)), else_=first_untold("occasion", OCCASIONS))
    return case((interviews.c.status == "declined", declined), (question == "occasion", meal), else_=question)


def _field(connection: Connection, *path: str) -> ColumnElement[Any]:
    return json_text(connection, interviews.c.record, *path)
