"""A submitted form, and the message that it stands for."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Final, Self

from bot.providers.messages import storable
from bot.providers.render import TEXT_LIMIT
from bot.web.link.screens import Screen
from dialogues.engine.messages import Input, Tap, Text, Ticks
from dialogues.engine.question import lines
from study.roster.codes import code_in

LONGEST_TEXT: Final = TEXT_LIMIT["telegram"]
# English commands work in every language.
_COMMANDS: Final = {
    "begin": "hi",
    "rejoin": "start",
    "resume": "continue",
    "restart": "restart",
    "back": "back",
    "help": "?",
    "leave": "stop",
}
_TICK = "tick-"


@dataclass(frozen=True)
class Form:
    """`turn` names the page that was filled in, and `button` is empty for Next."""

    turn: str = ""
    button: str = ""
    ticks: tuple[str, ...] = ()
    text: str = ""

    @classmethod
    def of(cls, fields: Mapping[str, str]) -> Self:
        ticks = tuple(name.removeprefix(_TICK) for name in fields if name.startswith(_TICK))
        text = storable(fields.get("text", "")).replace("\r\n", "\n").strip()[:LONGEST_TEXT]
        return cls(fields.get("turn", ""), fields.get("button", ""), ticks, text)

    @property
    def fields(self) -> dict[str, str]:
        return {"turn": self.turn, "button": self.button, "text": self.text} | {_TICK + key: "on" for key in self.ticks}

    @property
    def message_id(self) -> str:
        """The same for the same answer to the same page, however often it is sent."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    def input_for(self, screen: Screen) -> Input | Screen:
        """The message, or else the screen with a note on why there is none. Only what the screen offers is taken."""
        voice, (action, _, language) = screen.voice, self.button.partition(":")
        if action == "leave" or action in screen.actions:
            if action == "erase":
                return Text(voice.template("words.privacy.erase").split(",")[0])
            names = {each.wording.language: each.say("language.name") for each in screen.voices}
            return Text(names.get(language, _COMMANDS[action]))
        if self.button:
            return self._tap(screen)
        return self._answer(screen) if screen.field else self.out_of_date(screen)

    def out_of_date(self, screen: Screen) -> Screen:
        voice = screen.voice
        unused = self.text and screen.field and voice.say("page.not_used", words=voice.echo(self.text))
        return replace(screen, note=lines(unused or None, voice.say("page.stale")))

    def _tap(self, screen: Screen) -> Input | Screen:
        option = next((option for option in screen.buttons if str(option.number) == self.button), None)
        if option is None:
            return self.out_of_date(screen)
        # Taking the button would lose the words or ticks without a sign.
        return _noting(screen, "page.mixed") if self.text or self.ticks else Tap(screen.token, option.number)

    def _answer(self, screen: Screen) -> Input | Screen:
        assert screen.field
        keys = " ".join(option.key for option in screen.boxes if option.key in self.ticks)
        if code_in(self.text):
            # A code would join this link to another person, or to an enumerator's list.
            return _noting(screen, "problem.unclear")
        # A bare number beside ticks would be read as one more tick.
        if keys and self.text and not (screen.field.joins_ticks and any(map(str.isalpha, self.text))):
            return _noting(screen, "page.mixed")
        if keys:
            return Ticks(lines(keys, " ".join(self.text.split())), screen.token)
        return Text(self.text) if self.text else _noting(screen, "page.empty")


def _noting(screen: Screen, key: str) -> Screen:
    return replace(screen, note=screen.voice.say(key))
