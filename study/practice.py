"""Interviews that someone takes in the terminal to try dietchat out."""

from sqlalchemy import Engine, select

from study.database import add_missing
from study.events import Turn
from study.notes import add_note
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
# A practice interview counts as a result only while there is no study, so that exports can be tried.
IS_COUNTED = interviews.c.id.not_in(_practised) | ~_HAS_STUDY


def has_study(database: Engine) -> bool:
    """Whether there is a roster, a study file, or an interview that was not practice."""
    with database.connect() as connection:
        return bool(connection.scalar(select(_HAS_STUDY)))


def end_practice(database: Engine) -> None:
    """Notes in SQL that there is a study file, so that practice interviews stop counting."""
    with database.begin() as connection:
        if connection.scalar(select(_practised.exists() & ~_HAS_STUDY)):
            add_note(connection, _STUDY_DESCRIBED, "yes")


def save_practice(database: Engine, turn: Turn) -> None:
    with database.begin() as connection:
        add_missing(connection, practice, [{"interview_id": turn.record.id}])
    save_events(database, [turn])
