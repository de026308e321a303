"""Reading the built-in wording, and a programme's own translation files over it."""

import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from bot.errors import UserError
from dialogues.instruments import INSTRUMENTS
from dialogues.wording.texts import Source, Wording, parse_builtin
from dialogues.wording.translation import Finding, TranslationError, check_translation, parse_translation
from dialogues.wording.usage import instruments_covered, keys_to_translate
from spreadsheets.errors import TableError
from spreadsheets.header import Columns

LARGEST_FILE_BYTES = 2_000_000
WORKBOOK_FORMAT = 1
_BUILT_IN = files("dialogues.wording")
_ANY_LANGUAGE = "any_language"


def wording_parts() -> dict[str, Traversable]:
    """The folders of the built-in wording by name, each with its English and its translations.

    The interview's comes first. An instrument's own is the folder `wording` beside its class.
    """
    parts = {folder.name: folder for folder in _BUILT_IN.iterdir()}
    parts |= {id: Path(inspect.getfile(type(each))).with_name("wording") for id, each in INSTRUMENTS.items()}
    names = sorted(parts, key=lambda name: (name != "interview", name))
    return {name: parts[name] for name in names if (parts[name] / "en.toml").is_file()}


@cache
def english_source() -> Source:
    return Source.parse(
        {name: (part / "en.toml").read_text(encoding="utf-8") for name, part in wording_parts().items()}
    )


@cache
def builtin_wordings() -> Mapping[str, Wording]:
    codes = sorted(file.name.removesuffix(".toml") for file in (_BUILT_IN / _ANY_LANGUAGE).iterdir())
    return {"en": _in_english("en")} | {code: Wording(code, _Translation(code)) for code in codes if code != "en"}


class _Translation(Mapping[str, str]):
    """One language's built-in texts. Only the few that work in any language's interview are read at once."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._always = self._part(_BUILT_IN / _ANY_LANGUAGE)

    def _part(self, part: Traversable) -> dict[str, str]:
        file = part / f"{self._language}.toml"
        return parse_builtin(file.read_text(encoding="utf-8"))[0] if file.is_file() else {}

    @cached_property
    def _whole(self) -> Mapping[str, str]:
        texts = {key: text for part in wording_parts().values() for key, text in self._part(part).items()}
        return _in_english(self._language).reworded(english_source().completed(texts), own=False).texts

    def __getitem__(self, key: str) -> str:
        return self._always.get(key) or self._whole[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole)

    def __len__(self) -> int:
        return len(self._whole)


def _in_english(language: str) -> Wording:
    return Wording(language, english_source().texts)


def require_instrument(wordings: Mapping[str, Wording], languages: Iterable[str], instrument: str) -> None:
    def covers(language: str) -> bool:
        return instrument in instruments_covered(english_source(), wordings[language])

    if lacking := [language for language in languages if not covers(language)]:
        offered = f"There is for {', '.join(filter(covers, wordings))}, and docs/languages.md says how to add your own."
        raise UserError(f"There is no wording of the {instrument} interview for {', '.join(lacking)}. {offered}")


def read_translation(path: Path, instruments: Iterable[str] = ("gdqs",)) -> tuple[dict[str, str], list[Finding]]:
    """A PO file or an Excel workbook, whose name is its language."""
    try:
        if path.stat().st_size > LARGEST_FILE_BYTES:
            raise UserError(f"{path} is over {LARGEST_FILE_BYTES:,} bytes, too large for a translation.")
        is_po = path.suffix.lower() == ".po"
        texts = parse_translation(path.read_text(encoding="utf-8-sig")) if is_po else _read_workbook(path)
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8. Save it again with that encoding.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except TranslationError as error:
        raise UserError(f"{path} is {error}") from None
    except TableError as error:
        raise UserError(f"{path}: {error}") from None
    source, base = english_source(), builtin_wordings().get(path.stem.lower())
    needed = dict.fromkeys(key for instrument in instruments for key in keys_to_translate(source, instrument))
    return texts, check_translation(source, texts, base, needed)


def _read_workbook(path: Path) -> dict[str, str]:
    from spreadsheets.reader import read_table

    table, texts = read_table(path, Columns(("key", "translation"), ("format",))), dict[str, str]()
    for row in table.rows:
        key, text = table.text(row, "key").lower(), table.text(row, "translation")
        if "format" in table.headings and table.text(row, "format") not in ("", str(WORKBOOK_FORMAT)):
            raise TableError(table.problem(f"this dietchat reads only format {WORKBOOK_FORMAT}", row, "format"))
        if text and (not key or texts.setdefault(key, text) != text):
            raise TableError(table.problem("each translation needs its own key, as it was exported", row, "key"))
    return texts


def translation_files(folder: Path | None) -> dict[str, Path]:
    """A programme's own, by language. Other workbooks in the folder are left alone."""
    if folder and not folder.is_dir():
        raise UserError(f"DIETCHAT_WORDING_DIR is {folder}, which is not a folder.")
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir() if folder else ()):
        is_po, is_workbook = path.suffix.lower() == ".po", re.fullmatch(r"[a-z]{2,3}\.xlsx", path.name.lower())
        if (is_po or is_workbook) and (other := found.setdefault(path.stem.lower(), path)) != path:
            raise UserError(f"{other} and {path} are for the same language. Keep one of them.")
    return found


def load_wordings(folder: Path | None) -> tuple[Mapping[str, Wording], list[str]]:
    """Every language, and warnings about the programme's files."""
    wordings, warnings = dict(builtin_wordings()), []
    for language, path in translation_files(folder).items():
        texts, findings = read_translation(path)
        if errors := [finding for finding in findings if finding.is_error]:
            raise UserError(
                f"{path}, {errors[0].key}: {errors[0].problem}. See all with: dietchat wording check {path}"
            )
        if findings:
            warnings.append(
                f"{path}: {len(findings)} texts are missing or cost more by SMS. See: dietchat wording check {path}"
            )
        texts = texts if language in wordings else english_source().completed(texts)
        wordings[language] = wordings.get(language, _in_english(language)).reworded(texts, own=True)
    return wordings, warnings
