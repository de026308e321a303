"""Reading the built-in wording, and a programme's own translation files over it."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from bot.errors import UserError
from dialogues.wording.texts import Source, Wording
from dialogues.wording.translation import Finding, TranslationError, check_translation, parse_translation

LARGEST_FILE_BYTES = 2_000_000
_BUILT_IN = files("dialogues.wording")


def wording_parts() -> list[Traversable]:
    """The folders of the built-in wording, each with its English and its translations. The interview's comes first."""
    parts = [folder for folder in _BUILT_IN.iterdir() if (folder / "en.toml").is_file()]
    return sorted(parts, key=lambda part: (part.name != "interview", part.name))


@cache
def english_source() -> Source:
    return Source.parse(*((part / "en.toml").read_text(encoding="utf-8") for part in wording_parts()))


@cache
def builtin_wordings() -> Mapping[str, Wording]:
    wordings = {"en": _in_english("en")}
    for file in sorted((file for part in wording_parts() for file in part.iterdir()), key=lambda file: file.name):
        language, _, suffix = file.name.partition(".")
        if suffix == "po":
            texts = parse_translation(file.read_text(encoding="utf-8"))
            wordings[language] = wordings.get(language, _in_english(language)).reworded(texts, own=False)
    return wordings


def _in_english(language: str) -> Wording:
    return Wording(language, english_source().texts)


def read_translation(path: Path) -> tuple[dict[str, str], list[Finding]]:
    """The file's name is its language."""
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise UserError(f"{path} is over {LARGEST_FILE_BYTES:,} bytes, too large for a translation.")
        texts = parse_translation(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8. Save it again with that encoding.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except TranslationError as error:
        raise UserError(f"{path} is {error}") from None
    return texts, check_translation(english_source(), texts, builtin_wordings().get(path.stem.lower()))


def load_wordings(folder: Path | None) -> tuple[Mapping[str, Wording], list[str]]:
    """Every language, and warnings about the programme's files."""
    wordings, warnings = dict(builtin_wordings()), []
    if folder and not folder.is_dir():
        raise UserError(f"DIETCHAT_WORDING_DIR is {folder}, which is not a folder.")
    for path in sorted(folder.glob("*.[pP][oO]") if folder else ()):
        texts, findings = read_translation(path)
        if errors := [finding for finding in findings if finding.is_error]:
            raise UserError(
                f"{path}, {errors[0].key}: {errors[0].problem}. See all with: dietchat wording check {path}"
            )
        if findings:
            warnings.append(
                f"{path}: {len(findings)} texts are missing or cost more by SMS. See: dietchat wording check {path}"
            )
        language = path.stem.lower()
        wordings[language] = wordings.get(language, _in_english(language)).reworded(texts, own=True)
    return wordings, warnings
