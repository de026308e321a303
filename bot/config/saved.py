"""What was saved from the browser, read from SQL: the settings' last source, after the environment and `.env`."""

import hashlib
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import Connection, inspect, select

from bot.config.study_copy import StudyCopy
from bot.errors import UserError
from spreadsheets.private_file import private_file
from study.database import DatabaseUnavailable, connect_database, reaching_database
from study.tables import saved_settings
from study.versions import CATALOGUE, Version, content_of, read_uploads, read_versions, text_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Saved:
    # The providers' settings and the public URL, by name.
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    catalog: Path | None = None
    wording_dir: Path | None = None
    # The stored study's text, to use in place of the file: if the file differs from it, and in a task's process.
    study: str | None = None


def read_values(connection: Connection) -> dict[str, str]:
    return {row.name: row.value for row in connection.execute(select(saved_settings))}


def read_saved(connection: Connection, data_dir: Path) -> Saved:
    """Uploads are copied to the data folder, so that they are read just as the programme's own files are."""
    uploads = read_uploads(connection)
    workbook = uploads.pop(CATALOGUE, None)
    return Saved(
        read_values(connection),
        _unpacked(connection, data_dir, [workbook]) / _file_name(workbook) if workbook else None,
        _unpacked(connection, data_dir, list(uploads.values())) if uploads else None,
    )


def saved_for_command(records_url: str, data_dir: Path, study_path: Path) -> Saved:
    """Stores nothing, so that trying a draft cannot change a live study. A command reports an outage by itself."""
    with (
        suppress(DatabaseUnavailable),
        connect_database(records_url) as database,
        reaching_database(),
        database.connect() as connection,
    ):
        if inspect(connection).has_table(saved_settings.name):
            study = _stored_study_if_file_differs(connection, StudyCopy(study_path, data_dir))
            return replace(read_saved(connection, data_dir), study=study)
    return Saved()


def _stored_study_if_file_differs(connection: Connection, copy: StudyCopy) -> str | None:
    try:
        relation = copy.relation(connection, copy.text())
    except UserError:
        # Whatever needs the study says what is wrong with its file.
        return None
    if relation in ("same", "edited"):
        return None
    latest = read_versions(connection)[-1]
    log.warning("%s does not hold the stored study, so version %s is used in its place.", copy.path, latest.number)
    return text_of(connection, latest)


def _unpacked(connection: Connection, data_dir: Path, versions: Sequence[Version]) -> Path:
    """A folder named after its content, so that nothing changes under a reader."""
    folder = data_dir / "uploads" / hashlib.sha256(repr([each.id for each in versions]).encode()).hexdigest()[:16]
    try:
        for version in versions:
            if not (path := folder / _file_name(version)).exists():
                data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.mkdir(parents=True, exist_ok=True)
                with private_file(path) as partial:
                    partial.write_bytes(content_of(connection, version))
    except OSError as error:
        raise UserError(f"The uploaded files cannot be copied to {folder}: {error.strerror}.") from None
    return folder


def _file_name(version: Version) -> str:
    return Path(f"{version.name}{version.suffix}").name
