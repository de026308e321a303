"""What goes into a turn and what comes out. None of it knows a provider."""

from dataclasses import dataclass
from typing import Literal

# On the API's three, another system carries the messages: as plain text, by SMS, or with pictures.
Channel = Literal["telegram", "whatsapp", "sms", "terminal", "api", "api_sms", "api_pictures", "web"]


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Continuation(Text):
    """A text sent before our reply to the last message went out, which therefore cannot answer that reply."""


@dataclass(frozen=True)
class Ticks(Text):
    """Ticked boxes, as the keys that could have been typed. The token keeps an old form from answering anew."""

    token: str


@dataclass(frozen=True)
class Tap:
    """A button. The token of its message keeps an old button from answering a new question."""

    token: str
    number: int


@dataclass(frozen=True)
class Edit:
    """She changed a message that she had already sent."""

    text: str


@dataclass(frozen=True)
class Late:
    """A message that reached us after a later one of hers, and so answers nothing."""

    text: str


@dataclass(frozen=True)
class Attachment:
    """A voice note, photo, sticker or the like, with no caption. A caption is a Text."""


@dataclass(frozen=True)
class OptOut:
    """The provider says that she blocked us or unsubscribed."""


@dataclass(frozen=True)
class Timeout:
    """The interview has reached its `expires_at`."""


Input = Text | Tap | Edit | Late | Attachment | OptOut | Timeout


@dataclass(frozen=True)
class Option:
    """A choice in a menu. Where several may be chosen, one that is `alone` is a whole answer, and so can be a button.

    Where a digit could be a count, the options have letters, and their numbers serve only for taps.
    """

    number: int
    label: str
    alone: bool = True
    letter: str = ""

    @property
    def key(self) -> str:
        """What is typed to choose this option."""
        return self.letter or str(self.number)


@dataclass(frozen=True)
class Message:
    """Text, perhaps with a menu and a picture. A typed key or label always answers the menu.

    With `listed` false, the text or picture already explains the options, so they are shown as buttons or not at all.
    `menu_label` names the button that opens a list, where the channel has one.
    """

    text: str
    options: tuple[Option, ...] = ()
    listed: bool = True
    token: str = ""
    picture: str | None = None
    menu_label: str = ""
