"""The workbook of foods and the translations that a programme uploads, checked as the commands check them."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

from sqlalchemy import Engine

from bot.config.context import offered_languages
from bot.config.settings import Settings
from bot.config.study_file import examine_study
from bot.config.wordings import builtin_wordings, load_wordings, read_translation, translation_files
from bot.errors import UserError
from bot.operations.configuration import changing, read_study
from bot.operations.wording import export_translation, instruments_in_use
from catalog.builtin import builtin_rows
from catalog.workbook.reading import read_workbook
from catalog.workbook.writing import workbook_bytes
from dialogues.wording.texts import Wording
from spreadsheets.errors import Problem
from study.versions import CATALOGUE, add_version, read_uploads

LANGUAGE_CODE = re.compile("[a-z]{2,3}")
WORKBOOK_SUFFIXES = (".xlsx", ".csv")
TRANSLATION_SUFFIXES = (".xlsx", ".po")


@dataclass(frozen=True)
class Checked:
    """A file is stored only if it has no errors. A translation's problem has its key as `column`."""

    errors: list[Problem]
    warnings: list[Problem] = field(default_factory=list)
    added: int = 0
    changed: int = 0


def is_locked(settings: Settings, name: str) -> bool:
    return ("catalog" if name == CATALOGUE else "wording_dir") in settings.locked(Settings)


def upload_workbook(
    settings: Settings, database: Engine, suffix: str, content: bytes, author: str, now: datetime
) -> Checked:
    with _on_disk(settings, CATALOGUE, suffix, content) as path:
        report = read_workbook(path)
    if not report.errors:
        with changing(database) as connection:
            add_version(connection, CATALOGUE, content, suffix, author, now)
    return Checked(list(report.errors), list(report.warnings), len(report.added), len(report.changed))


def upload_translation(
    settings: Settings, database: Engine, language: str, suffix: str, content: bytes, author: str, now: datetime
) -> Checked:
    with _on_disk(settings, language, suffix, content) as path:
        try:
            texts, findings = read_translation(path, instruments_in_use(settings))
        except UserError as error:
            return Checked([Problem(str(error).replace(str(path), path.name))])
        errors = [Problem(each.problem, column=each.key) for each in findings if each.is_error]
        if errors or not texts:
            return Checked(errors or [Problem("the file holds no translated text")])
        _require_usable(settings, database, language, load_wordings(path.parent)[0])
    with changing(database) as connection:
        add_version(connection, language, content, suffix, author, now)
    return Checked([], [Problem(each.problem, column=each.key) for each in findings], changed=len(texts))


def remove_upload(settings: Settings, database: Engine, name: str, author: str, now: datetime) -> None:
    """Goes back to the built-in foods or wording."""
    _require_unlocked(settings, name)
    if name != CATALOGUE:
        _require_usable(settings, database, name, builtin_wordings())
    with changing(database) as connection:
        if name in read_uploads(connection):
            add_version(connection, name, b"", None, author, now)


def file_to_edit(settings: Settings, name: str) -> tuple[str, bytes]:
    """The file in use, or else the built-in foods or wording as a workbook. With its suffix."""
    if path := settings.catalog if name == CATALOGUE else translation_files(settings.wording_dir).get(name):
        return path.suffix.lower(), path.read_bytes()
    if name == CATALOGUE:
        return ".xlsx", builtin_workbook(with_foods=True)
    _require_language(name)
    with tempfile.TemporaryDirectory(prefix="dietchat-") as folder:
        export_translation(settings, path := Path(folder, f"{name}.xlsx"))
        return path.suffix, path.read_bytes()


@cache
def builtin_workbook(*, with_foods: bool) -> bytes:
    return workbook_bytes(list(builtin_rows()) if with_foods else [])


@contextmanager
def _on_disk(settings: Settings, name: str, suffix: str, content: bytes) -> Iterator[Path]:
    _require_unlocked(settings, name)
    if name != CATALOGUE:
        _require_language(name)
    if suffix not in (suffixes := WORKBOOK_SUFFIXES if name == CATALOGUE else TRANSLATION_SUFFIXES):
        raise UserError(f"The file's name must end in {' or '.join(suffixes)}.")
    with tempfile.TemporaryDirectory(prefix="dietchat-") as folder:
        path = Path(folder, name + suffix)
        path.write_bytes(content)
        yield path


def _require_language(code: str) -> None:
    if not LANGUAGE_CODE.fullmatch(code):
        raise UserError("A language's code has two or three small letters, such as yo.")


def _require_unlocked(settings: Settings, name: str) -> None:
    if is_locked(settings, name):
        raise UserError(f"DIETCHAT_{'CATALOG' if name == CATALOGUE else 'WORDING_DIR'} is set, and decides this.")


def _require_usable(settings: Settings, database: Engine, language: str, source: Mapping[str, Wording]) -> None:
    """Refuses to take the language from `source`, if that leaves the interview without wording that it needs."""
    wordings = {code: each for code, each in load_wordings(settings.wording_dir)[0].items() if code != language}
    wordings |= {language: source[language]} if language in source else {}
    if not (text := read_study(settings, database).text):
        offered_languages(settings, wordings)
    elif examine_study(text, wordings)[1]:
        raise UserError(f"The study needs the present wording in {language}. Take that language out of it first.")
