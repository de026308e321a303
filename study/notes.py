"""What a programme has set while the study runs. It is in SQL, so every worker sees it and a backup keeps it."""

from datetime import UTC, datetime

from sqlalchemy import Connection, select

from study.database import add_missing, insert_into
from study.tables import study_notes

PAUSED = "paused"
# When a pause was last ended, so that no older backup brings it back.
RESUMED = "resumed"
# Stands beside PAUSED while a study that was made in the browser has never run.
NOT_LAUNCHED = "not-launched"
# A backup holds no settings, so this tells a restore that some must be entered again.
HAS_SETTINGS = "has-settings"


def read_notes(connection: Connection) -> dict[str, str]:
    return {row.name: row.value for row in connection.execute(select(study_notes))}


def put_note(connection: Connection, name: str, value: str) -> None:
    insert = insert_into(connection, study_notes).values(name=name, value=value)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def add_note(connection: Connection, name: str, value: str) -> None:
    """A note of that name that is already there stays as it is."""
    add_missing(connection, study_notes, [{"name": name, "value": value}])


def pause(connection: Connection, now: datetime) -> None:
    add_note(connection, PAUSED, now.isoformat(timespec="seconds"))


def resume(connection: Connection) -> None:
    connection.execute(study_notes.delete().where(study_notes.c.name.in_((PAUSED, NOT_LAUNCHED))))
    put_note(connection, RESUMED, datetime.now(UTC).isoformat())
