"""What passes between the bot and a provider: addresses, messages, receipts and errors."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, cast

import phonenumbers
from pydantic import BaseModel, ConfigDict

from bot.config.places import country_of_phone
from bot.providers.render import Rendered
from dialogues.engine.messages import Channel, Input
from study.events import DeliveryStatus
from study.roster.numbers import forms_of

PAID_CHANNELS: tuple[Channel, ...] = ("sms", "whatsapp")


# An older message is not sent: "yesterday" has moved on, and WhatsApp's window has closed.
STALE_AFTER = timedelta(hours=24)


@dataclass(frozen=True)
class Address:
    """A phone number, a Telegram chat id, a WhatsApp user id, or a respondent's id on the API or the web."""

    channel: Channel
    id: str

    def __str__(self) -> str:
        # The API's channels share one key, so a respondent has one conversation whatever the caller can show.
        return f"{self.channel.partition('_')[0]}:{self.id}"

    @classmethod
    def parse(cls, written: str) -> "Address":
        channel, _, id = written.partition(":")
        return cls(cast("Channel", channel), id)

    @property
    def is_user_id(self) -> bool:
        """Whether this is an id, such as KE.1349, that WhatsApp gives to someone who hides their number."""
        return self.channel == "whatsapp" and not self.id.startswith("+")

    @property
    def country(self) -> str | None:
        if self.is_user_id:
            country = self.id.partition(".")[0]
            return country if country in phonenumbers.SUPPORTED_REGIONS else None
        return country_of_phone(self.id)

    @property
    def twins(self) -> list["Address"]:
        """The same phone on the other channel, and under any other form of its number."""
        if self.channel not in PAID_CHANNELS or not self.id.startswith("+"):
            return []
        every = (Address(channel, form) for form in forms_of(self.id) for channel in PAID_CHANNELS)
        return [address for address in every if address != self]


@dataclass(frozen=True)
class Incoming:
    address: Address
    # The provider's id, which is the same on a redelivery.
    id: str
    input: Input
    # The URL at which the provider reached the bot, if known.
    base_url: str | None = None
    # When the message was sent, if its webhook came late, or never came and it had to be fetched.
    missed_at: datetime | None = None
    # On WhatsApp, the sender's phone number where `address` is a user id, or the other way round.
    other_address: Address | None = None
    # The name of the provider that brought it.
    provider: str | None = None
    # Late webhooks come one by one, whereas fetched messages come together and are read as one burst.
    is_late_webhook: bool = False


@dataclass(frozen=True)
class AddressChange:
    """A WhatsApp user has a new number or user id. Each side holds the number, the user id, or both in that order."""

    id: str
    old: tuple[Address, ...]
    new: tuple[Address, ...]


class Outgoing(BaseModel):
    """A message in the outbox. `typed` is the same menu with numbers, for when buttons cannot be sent.

    With `template`, that approved WhatsApp template goes instead of the content, filled with the JSON `variables`.
    A `respondent_id` marks an invitation, reminder or nudge, which the provider must drop if it cannot send it
    within `valid_seconds`. One that `is_requested` by a supervisor may go in the quiet hours.
    """

    model_config = ConfigDict(hide_input_in_errors=True)

    version: Literal[1] = 1
    id: str
    address: Address
    interview_id: str
    queued_at: datetime
    content: Rendered
    typed: tuple[Rendered, ...] = ()
    base_url: str | None = None
    template: str | None = None
    variables: str | None = None
    respondent_id: str | None = None
    valid_seconds: int | None = None
    is_requested: bool = False


class SendError(Exception):
    """The text is safe to log: it holds no number, token or answer. `seconds` is the pause the provider asks for."""

    kind = "failed"

    def __init__(self, reason: str, seconds: float | None = None, code: int | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds
        self.code = code


class TryLater(SendError):
    pass


class Refused(SendError):
    """Sending the same again would fail again."""


class NeedsPlainText(Refused):
    """The text may get through without its picture or buttons."""


class PictureLost(NeedsPlainText):
    """The picture may get through once it has been uploaded again."""


class TemplateUnusable(NeedsPlainText):
    """The same template would fail for anyone."""


class OptedOut(SendError):
    kind = "opted_out"


class Withdrawn(SendError):
    """An invitation, reminder or nudge may not go now. The scheduler writes a new one when it may."""

    kind = "withdrawn"


class NeedsTemplate(SendError):
    """WhatsApp's 24-hour window has closed."""

    kind = "needs_template"


@dataclass(frozen=True)
class Receipt:
    """What became of a message that the provider had accepted. The ids are empty if the provider omits them."""

    address: Address
    message_id: str
    interview_id: str
    status: DeliveryStatus
    error: SendError | None
    template: str | None = None


def storable(text: str) -> str:
    """Blanks out NUL, which PostgreSQL refuses, and half an emoji, which UTF-8 cannot encode."""
    return re.sub("[\0\ud800-\udfff]", " ", text)
