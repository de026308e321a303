"""The stored versions of the programme's files: its study, its workbook of foods and its translations."""

import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final

from sqlalchemy import Connection, select

from study.database import has_any
from study.tables import file_versions

# Any other name is the language of a translation.
STUDY: Final = "study"
CATALOGUE: Final = "catalogue"


@dataclass(frozen=True)
class Version:
    """An edit of the file by hand has no `author`. An upload that was taken away has no `suffix`."""

    number: int
    id: str
    name: str
    at: datetime
    author: str | None
    suffix: str | None


def read_versions(connection: Connection, name: str = STUDY) -> list[Version]:
    """Oldest first. Numbers are counted and not stored, so that a backup can be merged into another history."""
    query = select(*file_versions.c["id", "at", "author", "suffix"]).where(file_versions.c.name == name)
    rows = connection.execute(query.order_by(file_versions.c.at, file_versions.c.id))
    return [Version(n, row.id, name, row.at, row.author, row.suffix) for n, row in enumerate(rows, 1)]


def read_uploads(connection: Connection) -> dict[str, Version]:
    """The latest version of each workbook or translation that is in use."""
    names = connection.scalars(select(file_versions.c.name).where(file_versions.c.name != STUDY).distinct())
    latest = (read_versions(connection, name)[-1] for name in sorted(names))
    return {version.name: version for version in latest if version.suffix}


def content_of(connection: Connection, version: Version) -> bytes:
    query = select(file_versions.c.content).where(file_versions.c.id == version.id)
    return bytes(connection.execute(query).scalar_one())


def text_of(connection: Connection, version: Version) -> str:
    return content_of(connection, version).decode()


def latest_study(connection: Connection) -> str | None:
    versions = read_versions(connection)
    return text_of(connection, versions[-1]) if versions else None


def is_stored(connection: Connection, text: str) -> bool:
    return has_any(connection, file_versions, file_versions.c.name == STUDY, file_versions.c.content == text.encode())


def add_version(
    connection: Connection, name: str, content: bytes, suffix: str | None, author: str | None, now: datetime
) -> Version:
    """Needs Lock.CONFIGURATION. The new version is the latest, even if this machine's clock is behind another's."""
    earlier = read_versions(connection, name)
    at, id = max(now, earlier[-1].at + timedelta(milliseconds=1)) if earlier else now, uuid.uuid4().hex
    row = {"id": id, "name": name, "at": at, "author": author, "suffix": suffix, "content": content}
    connection.execute(file_versions.insert(), row)
    return Version(len(earlier) + 1, id, name, at, author, suffix)
