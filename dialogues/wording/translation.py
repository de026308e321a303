"""Translations as gettext PO text: each entry's context is its key, and its id the English."""

import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po, write_po

from catalog.scripts import is_latin
from dialogues.reading.commands import CARRIER_STOP_WORDS
from dialogues.wording.gsm import is_gsm, segments
from dialogues.wording.texts import PLACEHOLDER, SMS_SUFFIX, WORDS_PREFIX, Source, Wording

_PO_LINE = re.compile(r'(#.*)?|(msg[a-z_]+(\[\d\])? +)?"([^"\\]|\\.)*"')
# Texts that a release had, and that a programme's file may still hold.
_RETIRED = frozenset(
    """amount.cup enumerator.range.ask enumerator.range.how enumerator.range.line_top kind.other.not_food
    kind.top.sweet measure.four_teaspoons measure.quarter_cup measure.seven_teaspoons measure.small_cup
    measure.three_and_half_cups measure.two_thirds_cup measure.two_thirds_egg mesa_ask.when occasion.noted
    probe.together.low_fat probe.together.wholegrain range.ask range.ask_one range.how range.how_sms range.line
    range.line_top range.over words.but_had words.not_hers words.was_at""".split()  # noqa: SIM905
)
_MAY_NAME_STOP = ("consent.opt_out", "words.stop")


class TranslationError(ValueError):
    pass


@dataclass(frozen=True)
class Finding:
    key: str
    problem: str
    is_error: bool = False


class Entry(NamedTuple):
    key: str
    english: str
    translation: str
    note: str


def parse_translation(po: str) -> dict[str, str]:
    """The finished entries, by key. Drafts (gettext's "fuzzy"), empty ones and retired ones are left out."""
    # Babel takes whatever ends a line for its closing quote, and would cut a text short.
    for number, line in enumerate(po.split("\n"), start=1):
        if not _PO_LINE.fullmatch(line.strip()):
            raise TranslationError(f'not a valid PO file: line {number} should be a keyword and a "quoted text"')
    try:
        # Babel trusts the header's charset over the text that it is given.
        po = re.sub(r"charset=[\w-]+", "charset=utf-8", po, count=1)
        entries = read_po(io.StringIO(po), abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise TranslationError(f"not a valid PO file: {error}") from error
    return {
        str(entry.context or entry.id): entry.string
        for entry in entries
        if entry.id and isinstance(entry.string, str) and entry.string.strip() and not entry.fuzzy
        if entry.context not in _RETIRED
    }


def entries_of(source: Source, texts: Mapping[str, str], keys: Collection[str] = ()) -> Iterator[Entry]:
    """The entries for a translator. With `keys`, only those texts and their SMS forms, in that order."""
    for key in dict.fromkeys(form for each in keys or source.texts for form in (each, each + SMS_SUFFIX)):
        if english := source.texts.get(key) or (key in texts and _english_for(source, key)):
            yield Entry(key, english, texts.get(key, ""), source.notes[key.partition(".")[0]])


def write_translation(source: Source, language: str, texts: Mapping[str, str], keys: Collection[str] = ()) -> str:
    entries = Catalog(project="dietchat", header_comment=f"# dietchat wording: {language}", fuzzy=False)
    entries.locale = language
    for each in entries_of(source, texts, keys):
        entries.add(each.english, each.translation, context=each.key, auto_comments=[each.note])
    file = io.BytesIO()
    write_po(file, entries, width=110)
    return file.getvalue().decode()


def check_translation(
    source: Source, texts: Mapping[str, str], base: Wording | None, needed: Collection[str]
) -> list[Finding]:
    """A translation's faults. `base` is the built-in wording that it rewords; with none, it needs all `needed`."""
    findings = []
    for key, text in texts.items():
        if (english := _english_for(source, key)) is None:
            findings.append(Finding(key, "there is no text with this key", is_error=True))
            continue
        findings += _faults(key, text, english)
        if base is None or text != base.texts.get(key):
            findings += _cost(key, texts)
    return findings + [
        Finding(key, "missing, so the English is used") for key in needed if not base and key not in texts
    ]


def _english_for(source: Source, key: str) -> str | None:
    """The English text of a key. A translation may give any text an SMS form, even one that has none in English."""
    return source.texts.get(key) or source.texts.get(key.removesuffix(SMS_SUFFIX))


def _faults(key: str, text: str, english: str) -> Iterator[Finding]:
    needed, used = set(PLACEHOLDER.findall(english)), set(PLACEHOLDER.findall(text))
    for name in sorted(needed - used):
        yield Finding(key, f"the placeholder {{{name}}} is missing", is_error=True)
    for name in sorted(used - needed):
        yield Finding(key, f"{{{name}}} is not a placeholder of this text", is_error=True)
    if re.search(r"[{}]", PLACEHOLDER.sub("", text)):
        yield Finding(key, "a placeholder is broken: write it as {name}", is_error=True)
    offered = text.split(",") if key.startswith(WORDS_PREFIX) else re.findall(r"\b[A-Z]{3,}\b", text)
    for word in offered:
        if key.removesuffix(SMS_SUFFIX) not in _MAY_NAME_STOP and CARRIER_STOP_WORDS.is_all_of(word):
            yield Finding(key, f"sending '{word.strip()}' would unsubscribe her: use another word", is_error=True)


def _cost(key: str, texts: Mapping[str, str]) -> Iterator[Finding]:
    text = texts[key]
    # In another script nothing can be done about the alphabet, but a long text can be given a short form.
    is_dearer = not is_gsm(text) and (is_latin(text) or segments(text) > 1)
    if not key.startswith(WORDS_PREFIX) and key + SMS_SUFFIX not in texts and is_dearer:
        outside = " ".join(list(dict.fromkeys(c for c in text if not is_gsm(c)))[:5])
        yield Finding(key, f"costs more by SMS, 70 characters a segment ({segments(text)} here), because of {outside}")
