"""The wording for those who check it: a script for an ethics board, and files for a translator."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font

from bot.config.settings import Settings
from bot.config.study_file import load_study
from bot.config.wordings import WORKBOOK_FORMAT, builtin_wordings, english_source
from bot.errors import UserError
from bot.operations.files import writing
from dialogues.engine.context import Context, Options
from dialogues.engine.messages import Channel
from dialogues.engine.question import lines
from dialogues.instruments import INSTRUMENTS
from dialogues.opening.consent import ADULT_FROM
from dialogues.own_questions.conditions import in_order_asked
from dialogues.own_questions.definition import rules_of
from dialogues.wording.texts import SMS_SUFFIX, Wording
from dialogues.wording.translation import Entry, entries_of, write_translation
from dialogues.wording.usage import instruments_covered, keys_to_translate, keys_used
from dialogues.wording.voice import Voice

_AUDIENCES = ("enumerator", "together", "enrolled")
_FOR_MINORS = ("opening.for_guardian", "opening.ask_guardian", "opening.guardian_yes", "opening.ask_assent")


def export_translation(settings: Settings, path: Path, instrument: str | None = None) -> int:
    """The texts of the study's instruments, most used first, with any built-in translation. Returns how many."""
    language, source = path.stem.lower(), english_source()
    if path.suffix.lower() not in (".po", ".xlsx") or not re.fullmatch("[a-z]{2,3}", language):
        raise UserError(f"Name the file after its language's code, such as yo.xlsx or yo.po, not {path.name}.")
    if path.exists():
        raise UserError(f"{path} already exists, and may hold someone's work. Move it away first.")
    built_in, keys = builtin_wordings().get(language), list[str]()
    texts = {
        key: text
        for key, text in (built_in.texts.items() if built_in else ())
        if language == "en" or text != source.texts.get(key)
    }
    for each in instruments_in_use(settings, instrument):
        needed = set(keys_to_translate(source, each))
        keys += [key for key in keys_used(source, each) if key in needed or key in texts]
    # A text that happens to read the same in both languages is not missing.
    texts |= {
        key: source.texts[key] for key in keys if built_in and key not in texts and not _is_untranslated(built_in, key)
    }
    entries = list(entries_of(source, texts, keys))
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix.lower() == ".po":
            path.write_text(write_translation(source, language, texts, keys), encoding="utf-8")
        else:
            _write_workbook(path, entries, is_model_translated=bool(built_in) and language != "en")
    return len(entries)


def instruments_in_use(settings: Settings, chosen: str | None = None) -> list[str]:
    study = None if chosen else load_study(settings)
    return study.instruments if study else [chosen or "gdqs"]


def _is_untranslated(wording: Wording, key: str) -> bool:
    part = english_source().parts[key]
    return part in INSTRUMENTS and part not in instruments_covered(english_source(), wording)


def _write_workbook(path: Path, entries: list[Entry], *, is_model_translated: bool) -> None:
    book = Workbook()
    sheet = book.worksheets[0]
    origin = "These texts are model-translated, and no native speaker has checked them. " if is_model_translated else ""
    sheet.append([f"{origin}Edit the column translation. Keep each {{placeholder}}. The most used texts come first."])
    sheet.append(["key", "english", "translation", "note", "format"])
    for entry in entries:
        sheet.append([*entry, WORKBOOK_FORMAT])
        for cell in sheet[sheet.max_row][:4]:
            # Excel would take a text that starts with = for a formula, and turn 1/2 into a date.
            cell.data_type, cell.number_format, cell.alignment = "s", "@", Alignment(wrap_text=True, vertical="top")
    for letter, width in zip("ABCDE", (28, 60, 60, 45, 8), strict=True):
        sheet[f"{letter}2"].font, sheet.column_dimensions[letter].width = Font(bold=True), width
    sheet.freeze_panes = "A3"
    book.save(path)


def script_lines(context: Context, language: str, channel: Channel, country: str | None = None) -> Iterator[str]:
    """With no country, the script has the texts of each that differs."""
    options = context.options.in_country(country) if country else context.options
    voice, instrument = context.voice(language, channel), context.options.instrument
    yield f"# Interview script: {instrument}, {voice.say('language.name')}, {channel}, version {voice.wording.version}"
    yield "\nA word in {braces} is filled in during the interview, for example with her own foods."
    if own := list(_study_texts(options, voice)):
        yield "\n## The study's own texts\n\n*Its consent text stands in for `purpose`. Its questions come last, unless"
        yield "they say otherwise.*\n"
        yield from own
    keys = script_keys(options)
    sections = list(english_source().notes)
    for section, names in groupby(sorted(keys, key=lambda name: sections.index(_section(name))), key=_section):
        yield f"\n## {section.replace('_', ' ').capitalize()}\n\n*{english_source().notes[section]}*\n"
        yield from (_entry(name.partition(".")[2], voice.template(keys[name])) for name in names)


def _study_texts(options: Options, voice: Voice) -> Iterator[str]:
    if not (options.ages.is_any_adult or INSTRUMENTS[options.instrument].takes_minors):
        yield _entry("ages", str(options.ages))
    for country in (None, *options.by_country):
        local, where = options.in_country(country), f" in {country}" if country else ""
        if local.consent:
            yield _entry(f"consent{where}", voice.in_her_language(local.consent))
        if local.contact:
            yield _entry(f"contact{where}", local.contact)
    for own in in_order_asked(options.questions):
        rules = "; ".join(rules_of(own))
        texts = map(voice.in_her_language, (own.text, *own.choices.values()))
        yield _entry(own.id, lines(*texts, rules and f"*({rules})*"))


def script_keys(options: Options) -> dict[str, str]:
    """Each text's name, and the key that holds it: the instrument's variant, where it has one."""
    instrument = options.instrument
    takes_minors = INSTRUMENTS[instrument].takes_minors or options.ages.youngest < ADULT_FROM
    texts, used = english_source().texts, set(keys_used(english_source(), instrument))
    keys = {}
    for key in texts:
        audiences = list(takewhile(_AUDIENCES.__contains__, key.split(".")))
        rest = ".".join(key.split(".")[len(audiences) :])
        general = rest.removeprefix(f"{instrument}.")
        if key.endswith(SMS_SUFFIX) or key not in used:
            continue
        if general != rest and general in texts:
            keys[".".join((*audiences, general))] = key
        else:
            keys.setdefault(key, key)
    return {name: key for name, key in keys.items() if takes_minors or not name.endswith(_FOR_MINORS)}


def _section(key: str) -> str:
    return key.partition(".")[0]


def _entry(name: str, text: str) -> str:
    return f"- `{name}`: " + text.replace("\n", "  \n  ")
