"""The screens that an enumerator sees. No option has a number, so that a typed number is always an id."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Final, Literal
from zoneinfo import ZoneInfo

from bot.config.configuration import Configuration
from bot.conversation.notices import name_among
from bot.providers.render import KEYBOARD_WIDTH, WHATSAPP_ROW_DESCRIPTION
from dialogues.engine.messages import Channel, Message, Option
from dialogues.engine.question import lines
from dialogues.reading.cues import WEEKDAYS
from dialogues.wording.gsm import segments, to_gsm
from dialogues.wording.voice import Voice
from study.enumerators.due import Due
from study.roster.people import Respondent

PAGE: Final[dict[Channel, int]] = {"telegram": 10, "whatsapp": 8, "sms": 5}
# The buttons of a card, and of each question to the enumerator. WhatsApp shows three at most.
BUTTONS: Final[dict[str, tuple[Literal["begin", "not_reached", "refused", "confirm", "list"], ...]]] = {
    "card": ("begin", "not_reached", "refused"),
    "confirm": ("confirm", "list"),
    "confirm_wrong_number": ("confirm", "list"),
    "ask_appointment": ("list",),
    "ask_note": ("list",),
}
NOTES_SHOWN: Final[dict[Channel, int]] = {"telegram": 3, "whatsapp": 3, "sms": 1}
_LONGEST_NAME = 30


def name_of(person: Respondent) -> str:
    name = name_among(person, [person])
    return "" if name == person.id else name


def token_for(view: str, *ids: str | None) -> str:
    """A token that ties a button to the very people whom its message showed."""
    return hashlib.blake2b(repr((view, ids)).encode(), digest_size=5).hexdigest()


@dataclass(frozen=True)
class Screens:
    config: Configuration
    language: str
    channel: Channel
    now: datetime

    @property
    def voice(self) -> Voice:
        return self.config.context.voice(self.language, self.channel)

    def say(self, key: str, **values: object) -> str:
        voice = self.voice
        return voice.say(f"desk.{key}", **{name: voice.echo(str(value)) for name, value in values.items()})

    def listing(self, page: Sequence[Due], first: int, total: int, resting: int) -> Message:
        later = self.say("resting", count=resting) if resting else None
        if not page:
            return Message(lines(self.say("nobody"), later))
        is_whole = len(page) == total
        title = self.say("due", total=total)
        part = self.say("due_page", first=first + 1, last=first + len(page), total=total)
        how = self.say("how") if is_whole else f"{self.say('how')} {self.say('how_more')}"
        more = self.say("more_row" if self.channel == "whatsapp" else "button.more")
        labels = [*map(self._label, page), *([] if is_whole else [more])]
        text = lines(title if is_whole else part, *map(self.line, page), later, how)
        return self._menu(text, labels, token_for("list", *(due.person.id for due in page)))

    def card(self, due: Due, closes: str | None) -> Message:
        """`closes` is the respondent whose parked interview would have to make room."""
        warning = closes and self.say("will_close", id=closes)
        text = lines(self.about(due), warning, self.say("card"))
        whole = lines(text, self.say("card_more"))
        # By SMS the rarer keywords are left to the help, where they would cost another segment.
        return self._buttons("card", due, text if self.channel == "sms" and segments(whole) > segments(text) else whole)

    def question(self, view: str, due: Due) -> Message:
        return self._buttons(view, due, self.say(view, who=self._who(due.person), phone=due.person.phone))

    def about(self, due: Due) -> str:
        """The respondent's line, and the latest notes."""
        notes = (call.note or "" for call in due.call_case.notes[-NOTES_SHOWN[self.channel] :])
        shown = (self.voice.say("desk.note", text=to_gsm(note) if self.channel == "sms" else note) for note in notes)
        return lines(self.line(due), *shown)

    def zone_of(self, due: Due) -> ZoneInfo:
        return ZoneInfo(self.config.place_of(due.person).timezone)

    def time(self, local: datetime, clock: str = "%H:%M") -> str:
        months = dict(enumerate(self.say("months").replace("،", ",").split(","), 1))
        weekday, month = self.voice.say(f"day.{WEEKDAYS[local.weekday()]}"), months.get(local.month, local.month)
        return self.say("time", weekday=weekday, day=local.day, month=month, clock=local.strftime(clock)).strip()

    def languages(self) -> str:
        names = (self.voice.echo(wording.texts["language.name"]) for wording in self.config.context.wordings.values())
        return self.voice.say("desk.languages", names=", ".join(names))

    def _buttons(self, view: str, due: Due, text: str) -> Message:
        return self._menu(text, [self.say(f"button.{word}") for word in BUTTONS[view]], token_for(view, due.person.id))

    def _menu(self, text: str, labels: Sequence[str], token: str) -> Message:
        options = tuple(Option(number, label) for number, label in enumerate(labels, 1))
        return Message(text, options, listed=False, token=token, menu_label=self.voice.say("common.menu"))

    def line(self, due: Due) -> str:
        language = self.config.context.wordings.get(due.call_case.case.language or "")
        agreed = due.appointment and self.time(due.appointment.astimezone(self.zone_of(due)))
        parts = (
            self._who(due.person),
            due.person.phone or self.say("no_number"),
            language and self.voice.echo(language.texts["language.name"]),
            due.calls and self.say("calls", count=due.calls),
            agreed and self.say("appointment_due" if due.is_expected(self.now) else "appointment", time=agreed),
            self.say("parked") if due.parked else due.is_call_back and self.say("call_back"),
        )
        return ", ".join(part for part in parts if isinstance(part, str) and part)

    def _who(self, person: Respondent) -> str:
        return self.voice.echo(f"{person.id} {name_of(person)[:_LONGEST_NAME]}")

    def _label(self, due: Due) -> str:
        """Cut to fit, as the renderer numbers a label that is too long, and a WhatsApp row with no description."""
        label, most = self._who(due.person), KEYBOARD_WIDTH
        if self.channel == "whatsapp":
            label, most = self.line(due), WHATSAPP_ROW_DESCRIPTION
        cut = label.encode("utf-16-le", "replace")[: 2 * most].decode("utf-16-le", "ignore")
        # Half of a time or a number would mislead.
        return cut.rsplit(", ", 1)[0] if cut != label else cut
