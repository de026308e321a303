"""Keeps the study file and the study's latest stored version the same, or says why they differ."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from sqlalchemy import Connection

from bot.config.settings import Settings
from bot.config.study_copy import StudyCopy
from bot.config.study_file import checked_study, examine_study
from bot.config.wordings import load_wordings
from bot.errors import UserError
from study.audit import COMMAND_LINE, record
from study.database import Lock, take_lock
from study.effects import Effect, effects_of
from study.protocol import Study
from study.versions import STUDY, add_version, latest_study, read_versions, text_of


@dataclass(frozen=True)
class Trouble:
    """Why the file is not the study in use, which is then the latest version."""

    kind: Literal["faulty", "conflict", "missing", "unwritable"]
    detail: str


def copy_of(settings: Settings) -> StudyCopy:
    return StudyCopy(settings.study_path, settings.data_dir)


def synchronise(connection: Connection, settings: Settings, now: datetime) -> Trouble | None:
    """Stores an edit by hand as a version, or brings a stale file up to date."""
    copy = copy_of(settings)
    try:
        if copy.relation(connection, text := copy.text()) != "same":
            # A save may be half done, so the file is looked at again under the lock.
            take_lock(connection, Lock.CONFIGURATION)
            text = copy.text()
        relation = copy.relation(connection, text)
        if text is not None and relation == "edited":
            store_file(connection, settings, text, None, now)
    except UserError as error:
        return Trouble("faulty", str(error))
    if not (versions := read_versions(connection)):
        return None
    latest = versions[-1]
    if relation == "conflict":
        return Trouble(relation, f"{copy.path} was edited from another version than the latest, {latest.number}.")
    if relation == "missing":
        return Trouble(relation, f"{copy.path} is missing.")
    if relation == "stale":
        try:
            copy.write(text_of(connection, latest))
        except UserError as error:
            return Trouble("unwritable", f"{error} It does not hold the latest version, {latest.number}.")
    if relation == "stale" or text == text_of(connection, latest):
        copy.mark(latest)
    return None


def store_file(connection: Connection, settings: Settings, text: str, author: str | None, now: datetime) -> None:
    study = checked_study(settings.study_path, text, load_wordings(settings.wording_dir)[0], for_use=True)
    require_harmless(effects_on_stored(connection, settings, study, now.date()))
    stored = add_version(connection, STUDY, text.encode(), ".toml", author, now)
    # A page records its own changes.
    if author is None and stored.number > 1:
        record(connection, COMMAND_LINE, "change_study", str(stored.number), now)


def effects_on_stored(connection: Connection, settings: Settings, study: Study, today: date) -> list[Effect]:
    """What this study would do in place of the latest version."""
    if (text := latest_study(connection)) is None:
        return []
    old, _ = examine_study(text, load_wordings(settings.wording_dir)[0])
    return effects_of(connection, old, study, today) if old else []


def require_harmless(effects: Iterable[Effect]) -> None:
    if refused := [f"{each.kind.replace('_', ' ')}: {each.subject}" for each in effects if each.is_refused]:
        raise UserError(
            f"The change is not taken, as answers already given would be lost or misread ({'; '.join(refused)})."
            " Keep that as it was, and add a new one beside it."
        )
