"""Finds and reads the study file."""

import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final

from pydantic import ValidationError

from bot.config.settings import Settings
from bot.config.study_faults import cause, place, syntax_fault
from bot.config.wordings import load_wordings, require_instrument
from bot.errors import UserError
from spreadsheets.csv_file import decode
from study.protocol import VERSION, Study
from study.protocol_checks import mistakes_in

LARGEST_FILE_BYTES: Final = 200_000
_MOST_LISTED = 20


def load_study(settings: Settings, path: Path | None = None) -> Study | None:
    """None if the programme has no study file."""
    if (path := path or settings.study_file) is None:
        return None
    content = _parsed(path)
    try:
        study = Study.model_validate(content | {"version": _version(path, content)})
    except ValidationError as error:
        raise _refusal(path, ((place(each["loc"]), cause(each)) for each in error.errors())) from None
    wordings, _ = load_wordings(settings.wording_dir)
    if mistakes := [(place(keys), message) for keys, message in mistakes_in(study, wordings)]:
        raise _refusal(path, mistakes)
    try:
        for instrument in study.instruments:
            require_instrument(wordings, study.languages, instrument)
    except UserError as error:
        raise _refusal(path, [("languages", str(error))]) from None
    return study


def _parsed(path: Path) -> dict[str, Any]:
    text = _text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {syntax_fault(text, error)}") from None
    except (RecursionError, ValueError):
        raise UserError(f"{path}: a value in it is nested too deeply, or is too long a number") from None


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"The study file {path} cannot be read: {error.strerror}. See: dietchat study init") from None
    if len(content) > LARGEST_FILE_BYTES:
        raise UserError(f"{path} is over {LARGEST_FILE_BYTES:,} bytes, too large for a study file.")
    if (text := decode(content)) is None:
        raise UserError(f"{path} is not plain text. Save it from a text editor such as Notepad, as UTF-8.")
    # A Mac may store é as two characters, which would double the cost of an SMS.
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def _version(path: Path, content: dict[str, Any]) -> int:
    """Checks the version first, since a newer file may have keys that would each be called a mistake."""
    key = next((key for key in content if key.lower() == "version"), "version")
    version = str(content.pop(key, "")).removesuffix(".0")
    if version == str(VERSION):
        return VERSION
    if version.isdecimal() and version.strip("0"):
        raise UserError(f"{path}: version: it is for a newer dietchat. This one reads version {VERSION}")
    raise UserError(f"{path}: version: start the file with the line: version = {VERSION}")


def _refusal(path: Path, mistakes: Iterable[tuple[str, str]]) -> UserError:
    lines = list(dict.fromkeys(": ".join(filter(None, (str(path), *mistake))) for mistake in mistakes))
    more = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return UserError("\n".join([*lines[:_MOST_LISTED], *more]))
