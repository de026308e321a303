"""Interviews that someone takes in the terminal to try dietchat out."""

from sqlalchemy import Engine, select

from study.database import add_missing
from study.events import Turn
from study.saving import save_events
from study.tables import interviews, practice, respondents, study_notes

_STUDY_DESCRIBED = "study-described"
_others = interviews.alias()
_practised = select(practice.c.interview_id)
_HAS_STUDY = (
    select(respondents.c.id).correlate(None).exists()
    | select(study_notes.c.name).where(study_notes.c.name == _STUDY_DESCRIBED).exists()
    | select(_others.c.id).where(_others.c.id.not_in(_practised)).exists()
)
# The condition that an interview counts. Practice does only while there is nothing else, so that exports can be tried.
COUNTS = interviews.c.id.not_in(_practised) | ~_HAS_STUDY


def has_study(database: Engine) -> bool:
    """Whether there is a roster, a study file, or an interview that was not practice."""
    with database.connect() as connection:
        return bool(connection.scalar(select(_HAS_STUDY)))


def end_practice(database: Engine) -> None:
    """Notes in SQL that there is a study file, so that practice interviews stop counting."""
    with database.begin() as connection:
        if connection.scalar(select(_practised.exists() & ~_HAS_STUDY)):
            add_missing(connection, study_notes, [{"name": _STUDY_DESCRIBED, "value": "yes"}])


def save_practice(database: Engine, turn: Turn) -> None:
    with database.begin() as connection:
        add_missing(connection, practice, [{"interview_id": turn.record.id}])
    save_events(database, [turn])
