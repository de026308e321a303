"""Speaking one language on one channel."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from catalog.scripts import NON_LATIN, comma_of
from dialogues.wording.gsm import to_gsm
from dialogues.wording.texts import PLACEHOLDER, SMS_SUFFIX, Wording

LONGEST_ECHO = 60
_RIGHT_TO_LEFT_MARK = "\u200f"
# A line takes its direction from its first letter, and a comma between two Latin words would join them in one run.
_NEEDS_MARK = re.compile(rf"^(?=[\W\d]*?(?:$|(?!{NON_LATIN})[^\W\d]))(?=.)|(?<=[a-zA-Zà-ÿ])(?=[,،:] )", re.MULTILINE)


def _with_variants(texts: Mapping[str, str], variants: tuple[str, ...]) -> dict[str, str]:
    """The texts with each variant's in place. A later one wins, and may reword an earlier: `together.calcium.x`."""
    if not variants:
        return dict(texts)
    earlier, prefix = variants[:-1], f"{variants[-1]}."
    stand_ins = {key.removeprefix(prefix): text for key, text in texts.items() if key.startswith(prefix)}
    return _with_variants(texts, earlier) | _with_variants(stand_ins, earlier)


@dataclass(frozen=True)
class Voice:
    wording: Wording
    sms: bool
    # With the variant "calcium", the text `calcium.command.help` stands in for `command.help`.
    variants: tuple[str, ...] = ()

    @cached_property
    def _templates(self) -> Mapping[str, str]:
        return _with_variants(self._for_channel(), self.variants)

    def _for_channel(self) -> Mapping[str, str]:
        texts, own = self.wording.texts, self.wording.own
        if not self.sms:
            return texts
        forms = {key: key + SMS_SUFFIX if key + SMS_SUFFIX in texts else key for key in texts}
        return {key: texts[form] if form in own else to_gsm(texts[form]) for key, form in forms.items()}

    def template(self, key: str) -> str:
        return self._templates[key]

    def say(self, key: str, **values: object) -> str:
        template = self._templates[key]
        return PLACEHOLDER.sub(lambda match: str(values[match[1]]), template) if values else template

    def in_her_language(self, texts: Mapping[str, str]) -> str:
        """A programme's own text in her language, or else in the first language that it has."""
        return texts.get(self.wording.language) or next(iter(texts.values()), "")

    def echo(self, words: str) -> str:
        """Her words or a food's name, fit to stand inside one of our lines."""
        words = " ".join(words.split())
        if len(words) > LONGEST_ECHO:
            words = words[: LONGEST_ECHO - 3] + "..."
        return to_gsm(words) if self.sms else words

    def echo_all(self, names: Iterable[str]) -> str:
        distinct: dict[str, str] = {}
        for name in names:
            distinct.setdefault(name.casefold(), self.echo(name))
        return self.listed(distinct.values())

    def listed(self, texts: Iterable[str]) -> str:
        """The texts in a row, with the comma of the language's script."""
        return f"{comma_of(self.wording.texts['common.yes'])} ".join(texts)

    def directed(self, text: str) -> str:
        """The text with the invisible marks that keep right-to-left lines in order. SMS gets none, since each costs."""
        return _NEEDS_MARK.sub(_RIGHT_TO_LEFT_MARK, text) if self.wording.is_right_to_left and not self.sms else text

    def letter(self, latin: str) -> str:
        """A menu's letter, after the one that stands for it on a keyboard of her own script."""
        return f"{own}/{latin}" if (own := self._own_letters.get(latin)) else latin

    @cached_property
    def _own_letters(self) -> Mapping[str, str]:
        letters = (each.partition("/")[0].strip(" -") for each in self.template("words.grammar.letters").split(","))
        return dict(zip(ascii_uppercase, letters, strict=False))
