"""Finds and reads the study file."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from pydantic import ValidationError

from bot.config.settings import Settings
from bot.config.study_copy import LARGEST_FILE_BYTES, read_study_text
from bot.config.study_faults import cause, place, syntax_fault
from bot.config.wordings import load_wordings, require_instrument
from bot.errors import UserError
from dialogues.wording.texts import Wording
from study.protocol import VERSION, Study
from study.protocol_checks import mistakes_in

PLACEHOLDERS: Final = ("[ORGANISATION]", "[CONTACT]")
_MOST_LISTED = 20


@dataclass(frozen=True)
class Mistake:
    """`keys` are as in pydantic, with indexes for lists. A mistake in the whole text has none."""

    keys: tuple[str | int, ...]
    message: str

    def __str__(self) -> str:
        return ": ".join(filter(None, (place(self.keys), self.message)))


def load_study(settings: Settings, path: Path | None = None) -> Study | None:
    """None if the programme has no study file."""
    if path is None and settings.saved.study is not None:
        path, text = settings.study_path, settings.saved.study
    elif path := path or settings.study_file:
        text = read_study_text(path)
    else:
        return None
    study, mistakes = examine_study(text, load_wordings(settings.wording_dir)[0])
    if mistakes:
        raise refusal(path, mistakes)
    return study


def examine_study(
    text: str, wordings: Mapping[str, Wording], *, for_use: bool = False
) -> tuple[Study | None, list[Mistake]]:
    """The study, if it can be read at all, and its mistakes. One `for_use` may not keep the template's consent."""
    if len(text.encode()) > LARGEST_FILE_BYTES:
        return None, [Mistake((), f"it is over {LARGEST_FILE_BYTES:,} bytes, too large for a study")]
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return None, [Mistake((), syntax_fault(text, error))]
    except (RecursionError, ValueError):
        return None, [Mistake((), "a value in it is nested too deeply, or is too long a number")]
    # The version comes first, since a newer file may have keys that would each be called a mistake.
    version = content.pop(next((key for key in content if key.lower() == "version"), "version"), "")
    if fault := _fault_in_version(str(version).removesuffix(".0")):
        return None, [Mistake(("version",), fault)]
    try:
        study = Study.model_validate(content | {"version": VERSION})
    except ValidationError as error:
        return None, [Mistake(each["loc"], cause(each)) for each in error.errors()]
    mistakes = [Mistake(*each) for each in mistakes_in(study, wordings)] or _unworded(study, wordings)
    return study, [*mistakes, *(_placeholders(study) if for_use else ())]


def _fault_in_version(version: str) -> str | None:
    if version == str(VERSION):
        return None
    if version.isdecimal() and version.strip("0"):
        return f"it is for a newer dietchat. This one reads version {VERSION}"
    return f"start the file with the line: version = {VERSION}"


def _unworded(study: Study, wordings: Mapping[str, Wording]) -> list[Mistake]:
    try:
        for instrument in study.instruments:
            require_instrument(wordings, study.languages, instrument)
    except UserError as error:
        return [Mistake(("languages",), str(error))]
    return []


def _placeholders(study: Study) -> Iterator[Mistake]:
    for language in study.languages:
        if left := [each for each in PLACEHOLDERS if each in study.consent.get(language, "").upper()]:
            yield Mistake(("consent", language), f"it still holds {' and '.join(left)}. Put in your own words")


def refusal(path: Path, mistakes: Iterable[Mistake]) -> UserError:
    lines = list(dict.fromkeys(f"{path}: {mistake}" for mistake in mistakes))
    more = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return UserError("\n".join([*lines[:_MOST_LISTED], *more]))
