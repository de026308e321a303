"""The study's versions, and how two texts of it differ."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from sqlalchemy import Connection

from bot.config.settings import Settings
from bot.config.study_sync import copy_of
from bot.errors import UserError
from study.versions import read_versions, text_of

_LINES_AROUND = 2


@dataclass(frozen=True)
class Line:
    change: Literal["kept", "removed", "added"]
    text: str


def version_text(connection: Connection, number: int) -> str | None:
    versions = read_versions(connection)
    return text_of(connection, versions[number - 1]) if 1 <= number <= len(versions) else None


def file_text(settings: Settings) -> str | None:
    """None if there is no study file, or it is not text."""
    try:
        return copy_of(settings).text()
    except UserError:
        return None


def differences(before: str, after: str) -> list[list[Line]]:
    """Each run of changed lines, with a few around it."""
    old, new, runs = before.splitlines(), after.splitlines(), []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_LINES_AROUND):
        lines: list[Line] = []
        for tag, old_from, old_to, new_from, new_to in group:
            lines += (Line("kept" if tag == "equal" else "removed", text) for text in old[old_from:old_to])
            lines += (Line("added", text) for text in new[new_from:new_to] if tag != "equal")
        runs.append(lines)
    return runs
