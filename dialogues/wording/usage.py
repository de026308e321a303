"""Which texts an instrument uses, which of them a translator must write, and which instruments a language covers."""

from collections.abc import Mapping
from typing import Final

from dialogues.instruments import INSTRUMENTS
from dialogues.recall.instrument import Recall
from dialogues.wording.texts import SMS_SUFFIX, WORDS_PREFIX, Source, Wording, is_shown

# A key is used by all instruments, unless it is in the part of one, or its longest prefix here says otherwise.
_USED_BY: Final[Mapping[str, str]] = {
    prefix: user
    for user, prefixes in {
        "gdqs": "period kind placing frying extras probe amount cube compare range measure feedback",
        "recalls": "occasion doubt which_food dish review correction probe.assumed probe.sweetness probe.iced_tea",
        "minors": "together opening.ask_age opening.answer_together words.opening.says",
    }.items()
    for prefix in prefixes.split()
}
_FOR_ENUMERATORS: Final = ("enumerator.", "desk.", "words.desk.", "placing.", "read_aloud.")
_AUDIENCES: Final = ("enumerator.", "enrolled.", "web.")
# The sections of the wording, from the most shown to the least. Word lists come after all texts.
_MOST_USED: Final = """
    language consent day period common review dish extras amount compare range measure ending occasion which_food probe
    cube frying problem kind correction doubt command invitation opening answer
    """.split()  # noqa: SIM905
# Few languages have a use for these lists, or words of their own for them.
_OPTIONAL: Final = tuple(
    WORDS_PREFIX + name
    for name in """
    grammar. regional. verb. wish.reaction desk.plain_ cue.they_ate cue.i_ate cue.gave_me cue.was_of cue.take cue.away
    cue.idiom cue.this_is amount.four amount.five amount.third amount.matchbox amount.cl amount.ounce amount.pound
    """.split()  # noqa: SIM905
)


def keys_used(source: Source, instrument: str, *, enumerators: bool = True) -> list[str]:
    """The keys that an instrument uses, the most used first. `enumerators` adds those that only enumerators meet."""
    own = INSTRUMENTS[instrument]
    users = {"all", instrument, *(["recalls"] * isinstance(own, Recall)), *(["minors"] * own.takes_minors)}
    keys = (key for key in source.texts if enumerators or not key.startswith(_FOR_ENUMERATORS))
    return sorted((key for key in keys if _user_of(source, key) in users), key=_rank)


def keys_to_translate(source: Source, instrument: str, *, enumerators: bool = True) -> list[str]:
    """All that a new language needs: no short forms, optional lists, texts without words, or English said twice."""
    needed: dict[str, str] = {}
    for key in keys_used(source, instrument, enumerators=enumerators):
        if not (key.endswith(SMS_SUFFIX) or key.startswith(_OPTIONAL)) and source.has_words(key):
            needed.setdefault(source.texts[key] if is_shown(key) else key, key)
    return list(needed.values())


def instruments_covered(source: Source, wording: Wording) -> list[str]:
    """The instruments that a language has: the GDQS, and any other whose own texts are mostly translated."""

    def is_translated(part: str) -> bool:
        keys = [key for key, each in source.parts.items() if each == part and is_shown(key) and key in wording.texts]
        return 2 * sum(wording.texts[key] != source.texts[key] for key in keys) >= len(keys)

    return [name for name in INSTRUMENTS if wording.language == "en" or is_translated(name)]


def _user_of(source: Source, key: str) -> str:
    general = _general(key)
    if (part := source.parts.get(general, source.parts[key])) in INSTRUMENTS:
        return part
    names = general.removesuffix(SMS_SUFFIX).split(".")
    if owner := next((name for name in names[:2] if name in INSTRUMENTS), None):
        return owner
    prefixes = (".".join(names[:length]) for length in range(len(names), 0, -1))
    return next((_USED_BY[prefix] for prefix in prefixes if prefix in _USED_BY), "all")


def _general(key: str) -> str:
    """The general key that a key for enumerators, enrolled respondents or the web page stands in for."""
    return _general(key.partition(".")[2]) if key.startswith(_AUDIENCES) else key


def _rank(key: str) -> tuple[bool, int]:
    section = key.partition(".")[0]
    return not is_shown(key), _MOST_USED.index(section) if section in _MOST_USED else len(_MOST_USED)
