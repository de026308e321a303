"""Reading a reply that is one number, such as an age. Whatever could mean two things means nothing."""

import re
from collections.abc import Mapping
from decimal import Decimal

from dialogues.engine.question import Turn
from dialogues.reading.phrases import in_order, words_of

_FIGURE = re.compile(r"[-−]?[.,]?\d+(?:[.,]\d+)*")
# A figure such as "1,500" is refused, since it is one number in English and another in French.
_PLAIN = re.compile(r"-?\d{1,9}([.,]\d\d?)?")


def number_in(turn: Turn, text: str, *meanings: str, subject: str = "") -> Decimal | None:
    """The one number in a reply. Words with these meanings, or from `subject`, may stand beside it: "3 children"."""
    figures = _FIGURE.findall(text)
    beside = turn.words("filler", *meanings).without(_FIGURE.sub(" ", text))
    spelt = spelt_numbers(turn)
    if not figures and words_of(beside) in spelt:
        return Decimal(spelt[words_of(beside)])
    harmless = set(words_of(turn.words("less", "more", "no").without(subject))) - {phrase[0] for phrase in spelt}
    if len(figures) != 1 or not _PLAIN.fullmatch(figures[0]) or not harmless.issuperset(words_of(beside)):
        return None
    return Decimal(figures[0].replace(",", "."))


def spelt_numbers(turn: Turn) -> Mapping[tuple[str, ...], int]:
    return in_order(",".join(map(turn.voice.template, ("words.numbers", "words.opening.eleven_to_twenty"))))
