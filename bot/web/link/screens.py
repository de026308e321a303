"""What the page shows at one moment. No I/O, so that the demo shows just what a respondent sees."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, Self

from bot.conversation.notices import voices
from dialogues.engine.context import Context
from dialogues.engine.messages import Message, Option
from dialogues.engine.state import State
from dialogues.instruments import instrument_of
from dialogues.wording.voice import Voice

# The value of a button that is not one of the question's options.
Action = Literal["begin", "rejoin", "resume", "restart", "back", "help", "leave", "erase"]
EXITS: tuple[Action, ...] = ("leave", "erase")


@dataclass(frozen=True)
class Field:
    """The text field. Unless it `is_main`, it stands below the options, for corrections and other words."""

    keyboard: Literal["text", "numeric", "decimal"] = "text"
    is_main: bool = False
    is_long: bool = False
    joins_ticks: bool = False


@dataclass(frozen=True)
class Screen:
    """`texts` is by language, with several where the respondent's is not known. The first voice labels the buttons."""

    voices: tuple[Voice, ...]
    texts: Mapping[str, str]
    options: tuple[Option, ...] = ()
    token: str = ""
    picture: str | None = None
    field: Field | None = None
    percent: int | None = None
    actions: tuple[Action, ...] = ()
    is_finished: bool = False
    note: str = ""
    # Lines that stay below the text, whatever it says.
    footer: tuple[str, ...] = ()

    @property
    def voice(self) -> Voice:
        return self.voices[0]

    @property
    def boxes(self) -> list[Option]:
        return [option for option in self.options if not option.alone]

    @property
    def buttons(self) -> list[Option]:
        return [option for option in self.options if option.alone]

    def saying(self, text: str) -> Self:
        return replace(self, texts={self.voice.wording.language: text})


def notice_screen(context: Context, language: str | None, key: str, *actions: Action) -> Screen:
    """With no language, it is in all of the study's."""
    speakers = [
        context.voice(voice.wording.language, "web", ("enrolled",)) for voice in voices(context, "web", [language])
    ]
    texts = {voice.wording.language: voice.say(key) for voice in speakers}
    return Screen(tuple(speakers), texts, actions=actions, is_finished=key == "ending.already_finished")


def menu_screen(voice: Voice, message: Message) -> Screen:
    return Screen((voice,), {voice.wording.language: message.text}, message.options, message.token, message.picture)


def interview_screen(context: Context, state: State, message: Message, exits: Iterable[Action] = ()) -> Screen:
    """An interview under way, where `message` is the last thing that it said."""
    voice = context.voice(state.language, "web", state.variants)
    screen = menu_screen(voice, message)
    if state.status == "paused" or not message.token:
        return replace(screen, options=(), actions=("resume", *exits))
    # A chat gives the progress in words, and the page as a bar.
    percent = 5 * round(20 * state.progress)
    screen = screen.saying(message.text.replace(f"{voice.say('common.progress', percent=percent)} ", "", 1))
    actions: tuple[Action, ...] = ("back", "help") if state.undo else ("help",)
    field = _field(context, state, message)
    return replace(screen, field=field, percent=percent if state.consent else None, actions=(*actions, *exits))


def _field(context: Context, state: State, message: Message) -> Field | None:
    own = next((each for each in context.options.questions if state.question == f"own.{each.id}"), None)
    if state.question == "age":
        return Field("numeric", is_main=True)
    if own and own.kind == "number":
        # A phone's number pad may have no minus sign.
        return Field("text" if (own.lowest or 0) < 0 else "decimal", is_main=True)
    if own and own.kind == "text":
        return Field(is_main=True, is_long=True)
    if not state.consent and message.options:
        return None
    is_open, has_boxes = (
        state.question in instrument_of(state).open_questions,
        any(not o.alone for o in message.options),
    )
    is_main = not message.options or (is_open and not has_boxes and len(message.options) <= 2)
    return Field(is_main=is_main, is_long=is_main and state.question in ("occasion", "change"), joins_ticks=is_open)
