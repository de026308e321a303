"""Finds and reads the study file."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from bot.config.settings import Settings
from bot.config.study_copy import LARGEST_FILE_BYTES, read_study_text
from bot.config.study_faults import cause, place, syntax_fault
from bot.config.wordings import load_wordings, require_instrument
from bot.errors import UserError
from dialogues.wording.texts import Wording
from study.protocol import VERSION, Study
from study.protocol_checks import Path as Keys
from study.protocol_checks import mistakes_in

_PLACEHOLDERS = ("[ORGANISATION]", "[CONTACT]")
_MOST_LISTED = 20


@dataclass(frozen=True)
class Mistake:
    """`keys` are as in pydantic, with indexes for lists. A mistake in the whole text has none."""

    keys: Keys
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
    return checked_study(path, text, load_wordings(settings.wording_dir)[0])


def checked_study(path: Path, text: str, wordings: Mapping[str, Wording], *, for_use: bool = False) -> Study:
    study, mistakes = examine_study(text, wordings, for_use=for_use)
    if study is None or mistakes:
        raise refusal(path, mistakes)
    return study


def examine_study(
    text: str, wordings: Mapping[str, Wording], *, for_use: bool = False
) -> tuple[Study | None, list[Mistake]]:
    """The study, if it can be read at all, and its mistakes. One `for_use` may keep none of the placeholders."""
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
    for keys, text in own_texts(study):
        if left := unfilled(text):
            yield Mistake(keys, f"it still holds {left}. Put in your own words")


def unfilled(text: str) -> str:
    """The template's placeholders that are left in the text, if any. Other words in brackets may be meant."""
    return " and ".join(each for each in _PLACEHOLDERS if each in text.upper())


def own_texts(study: Study) -> Iterator[tuple[Keys, str]]:
    """The study's texts and each country's, under the keys at which they are written."""
    general = list(texts_of(study))
    yield from general
    for country in study.by_country:
        own = (each for each in texts_of(study.in_country(country)) if each not in general)
        yield from ((("by_country", country, *keys), text) for keys, text in own)


def texts_of(study: Study) -> Iterator[tuple[Keys, str]]:
    if study.contact:
        yield ("contact",), study.contact
    groups: dict[Keys, Mapping[str, str]] = {("consent",): study.consent}
    for at, question in enumerate(study.questions):
        groups["questions", at, "text"] = question.text
        groups |= {("questions", at, "choices", id): texts for id, texts in question.choices.items()}
    for keys, texts in groups.items():
        yield from (((*keys, language), texts[language]) for language in study.languages if language in texts)


def refusal(path: Path, mistakes: Iterable[Mistake]) -> UserError:
    lines = list(dict.fromkeys(f"{path}: {mistake}" for mistake in mistakes))
    more = [f"and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    return UserError("\n".join([*lines[:_MOST_LISTED], *more]))
