"""Every text of one instrument's interview, as Markdown."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from bot.config.wordings import english_source, wording_parts
from dialogues.engine.context import Context, Options
from dialogues.engine.messages import Channel
from dialogues.instruments import INSTRUMENTS
from dialogues.recall.instrument import Recall
from dialogues.wording.texts import SMS_SUFFIX, Source
from dialogues.wording.voice import Voice

_AUDIENCES = ("enumerator", "together", "enrolled")
# MESA always asks about six occasions, and so never about a period.
_ONLY_GDQS = (
    "period",
    "kind",
    "placing",
    "frying",
    "extras",
    "amount",
    "cube",
    "compare",
    "range",
    "measure",
    "feedback",
)
_ONLY_RECALLS = ("occasion", "doubt", "which_food", "dish", "review", "correction")
_PROBES_OF_MESA = ("probe.assumed", "probe.sweetness", "probe.iced_tea")


def script_lines(context: Context, language: str, channel: Channel) -> Iterator[str]:
    voice, instrument = context.voice(language, channel), context.options.instrument
    yield f"# Interview script: {instrument}, {voice.say('language.name')}, {channel}, version {voice.wording.version}"
    yield "\nA word in {braces} is filled in during the interview, for example with her own foods."
    yield from _study_texts(context.options, voice)
    keys = _keys_of(instrument)
    sections = list(english_source().notes)
    for section, names in groupby(sorted(keys, key=lambda name: sections.index(_section(name))), key=_section):
        yield f"\n## {section.replace('_', ' ').capitalize()}\n\n*{english_source().notes[section]}*\n"
        yield from (_entry(name.partition(".")[2], voice.template(keys[name])) for name in names)


def _study_texts(options: Options, voice: Voice) -> Iterator[str]:
    if options.consent or options.questions:
        yield "\n## The study's own texts\n\n*Its consent text stands in for `purpose`. Its questions come last.*\n"
    if options.consent:
        yield _entry("consent", voice.in_her_language(options.consent))
    for own in options.questions:
        yield _entry(own.id, "\n".join(map(voice.in_her_language, (own.text, *own.choices.values()))))


def _keys_of(instrument: str) -> dict[str, str]:
    """Each text's name, and the key that holds it: the instrument's variant, where it has one."""
    texts, foreign = english_source().texts, _keys_of_others(instrument)
    keys = {}
    for key in texts:
        audiences = list(takewhile(_AUDIENCES.__contains__, key.split(".")))
        rest = ".".join(key.split(".")[len(audiences) :])
        general = rest.removeprefix(f"{instrument}.")
        if key.endswith(SMS_SUFFIX) or key in foreign or not _is_used(instrument, general):
            continue
        if general != rest and general in texts:
            keys[".".join((*audiences, general))] = key
        else:
            keys.setdefault(key, key)
    return keys


def _keys_of_others(instrument: str) -> set[str]:
    others = (part for part in wording_parts() if part.name in INSTRUMENTS and part.name != instrument)
    return set(Source.parse(*((part / "en.toml").read_text(encoding="utf-8") for part in others)).texts)


def _is_used(instrument: str, key: str) -> bool:
    if instrument == "gdqs":
        return True
    if _section(key) == "probe":
        return instrument == "mesa" and key.startswith(_PROBES_OF_MESA)
    is_recall = any(name == instrument and isinstance(each, Recall) for name, each in INSTRUMENTS.items())
    return _section(key) not in _ONLY_GDQS and (is_recall or _section(key) not in _ONLY_RECALLS)


def _section(key: str) -> str:
    return key.partition(".")[0]


def _entry(name: str, text: str) -> str:
    return f"- `{name}`: " + text.replace("\n", "  \n  ")
