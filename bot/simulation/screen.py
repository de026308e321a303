"""A message as a respondent sees it: lines of text, and options with numbers or buttons."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from bot.providers.render import Button, Rendered
from dialogues.wording.texts import PLACEHOLDER
from dialogues.wording.voice import Voice

_NUMBERED = re.compile(r"^(?:\S+/(?=[A-J] ))?(\d+|[A-J]) (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Reply:
    """For a tap, `text` is the button's label, which could have been typed instead."""

    text: str
    payload: str | None = None


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = PLACEHOLDER.split(template)
    body = "".join(f"(?P<{piece}>.+?)" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    return re.compile(f"{body}$", re.MULTILINE)


class Screen:
    """Recognises the wording's sentences in a message, as someone who knows the language would."""

    def __init__(self, parts: Sequence[Rendered], voice: Voice) -> None:
        self.voice = voice
        progress = _pattern(voice.template("common.progress")).pattern.removesuffix("$").replace(".+?", r"\d+")
        self.text = re.sub(f"(?m)^{progress} ", "", "\n".join(part.text for part in parts).replace("\u200f", ""))
        # Options come only at the end of a message, so a line such as "A small glass" higher up is not one.
        listed = takewhile(bool, map(_NUMBERED.match, reversed(self.text.split("\n"))))
        self.numbers = {line[2]: line[1] for line in reversed(list(listed)) if line}
        self.buttons = {self._whole_label(button): button for part in parts for button in part.buttons}

    def _whole_label(self, button: Button) -> str:
        label = button.description or button.label
        listed = (whole for whole, n in self.numbers.items() if f"{n} {whole}".startswith(label.removesuffix("…")))
        return next(listed, label) if " " in label else label

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys((*self.numbers, *self.buttons)))

    def says(self, key: str) -> re.Match[str] | None:
        """Finds the wording's sentence in the message. The match has a group for each of its blanks."""
        return _pattern(self.voice.template(key)).search(self.text)

    def parse(self, key: str, text: str) -> re.Match[str] | None:
        """Like `says`, for a label or a name that is the whole sentence."""
        return _pattern(self.voice.template(key)).match(text)

    def offers(self, key: str) -> bool:
        return any(self.parse(key, label) for label in self.labels)

    def choose(self, key: str) -> Reply:
        offered = (label for label in self.labels if self.parse(key, label))
        return self.choose_label(next(offered, None) or self.voice.say(key))

    def choose_label(self, label: str) -> Reply:
        if label in self.buttons:
            return Reply(label, self.buttons[label].payload)
        return Reply(self.numbers.get(label, label))

    def tick(self, labels: Iterable[str]) -> Reply:
        numbers = " ".join(self.numbers[label] for label in labels)
        return Reply(numbers) if numbers else self.choose("common.none")
