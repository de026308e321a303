"""How a message looks on each channel. No I/O and no SDK, so that a simulation sees just what a respondent sees."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from dialogues.engine.messages import Channel, Message, Option, Tap

Style = Literal["text", "keyboard", "buttons", "list", "ticks"]

TEXT_LIMIT: dict[Channel, int] = {"telegram": 4096, "whatsapp": 1600, "sms": 1600}
CAPTION_LIMIT = 1024

KEYBOARD_BUTTONS = 100
KEYBOARD_ROW = 5
# About what one row shows on a narrow phone; Telegram cuts the rest.
KEYBOARD_WIDTH = 32
KEYBOARD_PADDING = 4

WHATSAPP_BODY = 1024
# Each line of the body and each part of a row takes one of a template's 100 variables.
WHATSAPP_BODY_LINES = 60
WHATSAPP_BUTTONS, WHATSAPP_BUTTON_LABEL = 3, 20
WHATSAPP_ROWS, WHATSAPP_ROW_LABEL, WHATSAPP_ROW_DESCRIPTION = 10, 24, 72
WHATSAPP_BOXES, WHATSAPP_BOX_LABEL, WHATSAPP_BOX_DESCRIPTION = 20, 30, 300


@dataclass(frozen=True)
class Button:
    """The description, on a WhatsApp list or tick box, holds the whole of a label that was cut."""

    label: str
    payload: str
    description: str = ""


@dataclass(frozen=True)
class Rendered:
    """One message as the provider takes it. With a picture, the text is its caption."""

    text: str
    buttons: tuple[Button, ...] = ()
    style: Style = "text"
    picture: str | None = None
    menu_label: str = ""
    # For a relaying system, which may make its own buttons.
    options: tuple[Option, ...] = ()
    # The same message with tick boxes, or with buttons under its picture, for a provider that can send those.
    richer: "Rendered | None" = field(default=None, compare=False)


def render(channel: Channel, message: Message) -> tuple[Rendered, ...]:
    """One part, unless the text is past the provider's limit."""
    match channel:
        case "telegram":
            whole = _telegram(message)
        case "whatsapp":
            whole = replace(_whatsapp(message), richer=_whatsapp_richer(message))
        case "sms":
            whole = replace(_typed(message), picture=None)
        case "web":
            # The page makes its own buttons and tick boxes.
            return (Rendered(message.text),)
        case "terminal":
            return (_typed(message),)
        case "api" | "api_sms" | "api_pictures":
            return (replace(_typed(message), options=message.options),)
    return _split(whole, TEXT_LIMIT[channel])


def render_typed(channel: Channel, message: Message) -> tuple[Rendered, ...]:
    """Renders the message without buttons."""
    return _split(_typed(message), TEXT_LIMIT[channel])


def parse_payload(payload: str) -> Tap | None:
    found = re.fullmatch(r"(.*):([0-9]{1,4})", payload)
    return Tap(found[1], int(found[2])) if found else None


def keyboard_rows(buttons: tuple[Button, ...]) -> list[tuple[Button, ...]]:
    """The buttons of a row are equally wide, so the longest label decides how many fit."""
    widest = max(len(button.label) for button in buttons) + KEYBOARD_PADDING
    across = max(1, min(KEYBOARD_ROW, (KEYBOARD_WIDTH + KEYBOARD_PADDING) // widest))
    return [buttons[start : start + across] for start in range(0, len(buttons), across)]


def _typed(message: Message) -> Rendered:
    return Rendered(_numbered(message, message.options if message.listed else ()), picture=message.picture)


def _telegram(message: Message) -> Rendered:
    alone = [option for option in message.options if option.alone]
    if not 0 < len(alone) <= KEYBOARD_BUTTONS:
        return _typed(message)
    if _all_fit(alone, KEYBOARD_WIDTH):
        text = _with_combinable(message)
        buttons = tuple(Button(option.label, _payload(message, option)) for option in alone)
    else:
        text = _numbered(message, message.options)
        buttons = tuple(Button(_cut(_line(option), KEYBOARD_WIDTH), _payload(message, option)) for option in alone)
    return Rendered(text, buttons, "keyboard", message.picture)


def _whatsapp(message: Message) -> Rendered:
    alone = [option for option in message.options if option.alone]
    if message.picture or not 0 < len(alone) <= WHATSAPP_ROWS:
        return _typed(message)
    distinct = len({option.label for option in alone}) == len(alone)
    if len(alone) <= WHATSAPP_BUTTONS and distinct and _all_fit(alone, WHATSAPP_BUTTON_LABEL):
        buttons = tuple(Button(option.label, _payload(message, option)) for option in alone)
        menu = Rendered(_with_combinable(message), buttons, "buttons")
    else:
        menu = _whatsapp_list(message, alone)
    if _length(menu.text) > WHATSAPP_BODY or menu.text.count("\n") >= WHATSAPP_BODY_LINES:
        return _typed(message)
    return menu


def _whatsapp_richer(message: Message) -> Rendered | None:
    """It keeps the numbered text, so that typing works too, and so that the keys in a picture still have a meaning."""
    typed, options = _typed(message), message.options
    if _length(typed.text) > WHATSAPP_BODY:
        return None
    if message.picture:
        menu = _whatsapp(replace(message, picture=None))
        return replace(typed, buttons=menu.buttons, style="buttons") if menu.style == "buttons" else None
    fits = len(options) <= WHATSAPP_BOXES and _all_fit(options, WHATSAPP_BOX_DESCRIPTION)
    if not fits or all(option.alone for option in options):
        return None
    # Ticks come back as the keys that could have been typed.
    boxes = (_row(o.label, f"{message.token}:{o.key}", WHATSAPP_BOX_LABEL, WHATSAPP_BOX_DESCRIPTION) for o in options)
    return Rendered(typed.text, tuple(boxes), "ticks", menu_label=_menu_label(message))


def _whatsapp_list(message: Message, alone: list[Option]) -> Rendered:
    rows = (_row(o.label, _payload(message, o), WHATSAPP_ROW_LABEL, WHATSAPP_ROW_DESCRIPTION) for o in alone)
    whole = _all_fit(alone, WHATSAPP_ROW_DESCRIPTION)
    text = _with_combinable(message) if whole else _numbered(message, message.options)
    return Rendered(text, tuple(rows), "list", menu_label=_menu_label(message))


def _row(words: str, payload: str, label_limit: int, description_limit: int) -> Button:
    label = _cut(words, label_limit)
    return Button(label, payload, "" if label == words else _cut(words, description_limit))


def _menu_label(message: Message) -> str:
    return _cut(message.menu_label or "Menu", WHATSAPP_BUTTON_LABEL)


def _with_combinable(message: Message) -> str:
    """Options that can be chosen together are typed, so they need their numbers."""
    return _numbered(message, [option for option in message.options if message.listed and not option.alone])


def _numbered(message: Message, options: Iterable[Option]) -> str:
    return "\n".join([message.text, *map(_line, options)])


def _line(option: Option) -> str:
    return f"{option.key} {option.label}"


def _payload(message: Message, option: Option) -> str:
    return f"{message.token}:{option.number}"


def _all_fit(options: Iterable[Option], limit: int) -> bool:
    return all(_length(option.label) <= limit for option in options)


def _length(text: str) -> int:
    """Providers count UTF-16 units, of which an emoji takes two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _start(text: str, limit: int) -> str:
    units = text[:limit].encode("utf-16-le", "replace")
    return units[: 2 * limit].decode("utf-16-le", "ignore")


def _cut(text: str, limit: int) -> str:
    return text if _length(text) <= limit else _start(text, limit - 1).rstrip() + "…"


def _split(whole: Rendered, limit: int) -> tuple[Rendered, ...]:
    """Breaks at a line's end, or else a word's. The picture goes with the first part, the buttons with the last."""
    parts = []
    rest = whole
    while _length(rest.text) > (room := CAPTION_LIMIT if rest.picture else limit):
        start = _start(rest.text, room)
        end = next((at for at in (start.rfind("\n"), start.rfind(" ")) if at > 0), len(start))
        parts.append(Rendered(start[:end], picture=rest.picture))
        rest = replace(rest, text=rest.text[end:].lstrip(), picture=None)
    return (*parts, rest) if rest.text else tuple(parts)
