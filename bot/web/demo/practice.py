"""One practice chat: the real dialogue and a channel's real rendering, with nothing stored."""

import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel

from bot.providers.render import Button, Rendered, Style, keyboard_rows, render
from bot.web.link.screens import Screen, interview_screen, notice_screen
from dialogues.engine.context import AmountMethod, Context
from dialogues.engine.messages import Input, Message, Text
from dialogues.engine.state import State
from dialogues.engine.turn import begin, needs_new_interview, step
from dialogues.wording.gsm import segments


class Choices(BaseModel):
    channel: Literal["telegram", "whatsapp", "sms", "web"]
    language: str
    country: str | None = None
    amounts: AmountMethod | None = None
    instrument: str | None = None


@dataclass(frozen=True)
class Bubble:
    """A message from the bot, with its buttons in the rows that the app would show."""

    text: str
    style: Style
    rows: list[tuple[Button, ...]]
    menu_label: str
    picture: str | None
    segments: int


@dataclass
class Usage:
    replies: int = 0
    bot_messages: int = 0
    sms_segments: int = 0


class Practice:
    def __init__(self, context: Context, choices: Choices, timezone: str) -> None:
        options = replace(
            context.options,
            instrument=choices.instrument or context.options.instrument,
            languages=tuple(dict.fromkeys((*context.options.languages, choices.language))),
            amounts={choices.channel: choices.amounts} if choices.amounts else context.options.amounts,
            offer_erasure=False,
        )
        self.context, self.choices, self.timezone = replace(context, options=options), choices, timezone
        self.usage, self.last = Usage(), Message("")
        self.state = self._begin(datetime.now(UTC), previous=None)

    @property
    def greeting(self) -> str:
        return self.context.wording(self.choices.language).texts["words.greeting"].split(",")[0].strip().capitalize()

    @property
    def screen(self) -> Screen:
        """What the web link would show."""
        if self.state.is_live:
            return interview_screen(self.context, self.state, self.last, ["leave"])
        key = "ending.already_finished" if self.state.is_finished else "ending.closed"
        return notice_screen(self.context, self.state.language, key).saying(self.last.text)

    def segments(self, text: str) -> int:
        return segments(text) if self.choices.channel == "sms" else 0

    def reply(self, event: Input) -> list[Bubble]:
        now = datetime.now(UTC)
        if needs_new_interview(self.context, self.state, event, now):
            self.state = self._begin(now, previous=self.state)
        self.state, messages = step(self.context, self.state, event, now)
        self.last = messages[-1] if messages else self.last
        bubbles = [self._bubble(part) for message in messages for part in render(self.choices.channel, message)]
        self.usage.replies += 1
        self.usage.bot_messages += len(bubbles)
        self.usage.sms_segments += sum(bubble.segments for bubble in bubbles)
        self.usage.sms_segments += self.segments(event.text) if isinstance(event, Text) else 0
        return bubbles

    def _begin(self, now: datetime, previous: State | None) -> State:
        return begin(
            uuid.uuid4().hex,
            channel=self.choices.channel,
            country=self.choices.country,
            timezone=self.timezone,
            now=now,
            language=None if previous else self.choices.language,
            previous=previous,
            instrument=self.context.options.instrument,
        )

    def _bubble(self, part: Rendered) -> Bubble:
        stacked: list[tuple[Button, ...]] = [(button,) for button in part.buttons]
        rows = keyboard_rows(part.buttons) if part.style == "keyboard" else stacked
        return Bubble(part.text, part.style, rows, part.menu_label, part.picture, self.segments(part.text))
