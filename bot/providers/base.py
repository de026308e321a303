"""What a provider implements, and what it may ask of the running bot."""

import asyncio
import hashlib
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, ClassVar, Generic, Protocol, TypeVar

from fastapi import APIRouter
from pydantic import BaseModel, SecretStr

from bot.config.findings import Finding
from bot.config.settings import EnvironmentSettings, Settings, matching
from bot.providers.messages import Address, AddressChange, Incoming, Outgoing, Receipt, SendError
from bot.providers.render import Rendered
from bot.store.base import Clock, Store
from dialogues.engine.messages import Channel

ASK_NAME_SECONDS, ASK_AGAIN_SECONDS = 3, 60

UrlSecret = Annotated[SecretStr, matching(r"[A-Za-z0-9_-]{1,256}", "up to 256 letters, digits, _ and -")]
Own = TypeVar("Own", bound="ProviderSettings")
# A job returns True if more work is waiting, and is then run again at once.
Job = Callable[[], Awaitable[bool | None]]


class History(Protocol):
    """What the bot knows of its exchanges with one address."""

    address: Address

    @property
    def used_at(self) -> datetime | None: ...

    def has_seen(self, message_id: str) -> bool: ...


class JobRunner(Protocol):
    def start(self, work: Coroutine[None, None, None]) -> None: ...

    def every(self, seconds: float, name: str, job: Job, *, also_after_outage: bool = False) -> None: ...


class Host(Protocol):
    """The running bot."""

    store: Store
    clock: Clock

    @property
    def jobs(self) -> JobRunner: ...

    async def receive(self, incoming: Incoming) -> None:
        """Returns once the message is stored. A webhook lets its errors through, and the app answers 429 or 503."""

    async def receive_receipt(self, receipt: Receipt) -> None: ...

    async def change_address(self, change: AddressChange) -> None: ...

    async def history_of(self, address: Address) -> History: ...


class Approval(BaseModel):
    """What is stored of a template. `sid` is the provider's id for it, and `status` is WhatsApp's."""

    version: int = 1
    sid: str
    status: str = "unsubmitted"
    reason: str = ""


@dataclass(frozen=True)
class Template:
    """A message that WhatsApp must approve before it may go outside the 24-hour window. `{{1}}` in it is a variable."""

    kind: str
    language: str
    content: Rendered

    def name(self, account: str | None, definition: object) -> str:
        """`definition` is the JSON that the provider is given for it."""
        digest = hashlib.sha256(json.dumps([account, definition]).encode()).hexdigest()[:12]
        return f"dietchat_{self.kind}_{re.sub('[^a-z0-9]', '_', self.language.lower())}_{digest}"


class TemplateService(Protocol):
    """Each call raises UserError if the provider refuses or does not answer."""

    def name_of(self, template: Template) -> str:
        """The name derives from the account and the text, so a change of either needs a new approval."""

    async def create(self, template: Template, category: str) -> Approval: ...

    async def submit(self, template: Template, approval: Approval, category: str) -> Approval: ...

    async def look_up(self, approval: Approval) -> Approval: ...


class ProviderSettings(EnvironmentSettings):
    @property
    def senders(self) -> Mapping[Channel, str]:
        """The bot's number on each channel that is set up, or "" for none. With no channel the provider is off."""
        raise NotImplementedError

    def require_together(self, provider: str, *names: str, on: bool = False) -> None:
        """For a validator. Once the provider is `on`, or any of these settings is given, all of them are needed."""
        missing = [f"DIETCHAT_{name.upper()}" for name in names if not getattr(self, name)]
        if missing and (on or len(missing) < len(names)):
            raise ValueError(f"{provider} also needs {' and '.join(missing)}")


class Provider(ABC, Generic[Own]):
    """The constructor does no I/O. Commands use a provider as it is, and a worker calls `start` first."""

    name: ClassVar[str]
    settings_model: type[Own]
    # Without receipts, a message that the provider accepts counts as delivered.
    sends_receipts: bool = True
    templates: TemplateService | None = None
    # An approved template that asks someone to write again, once WhatsApp's window has closed in mid-interview.
    resume_template: str | None = None
    host: Host

    def __init__(self, own: Own, settings: Settings) -> None:
        self.own = own
        self.settings = settings
        self._asked_name: str | None = None
        self._next_ask = 0.0

    def serves(self, address: Address) -> bool:
        return address.channel in self.own.senders

    def carries_replies(self, address: Address) -> bool:
        """False where it is known that a reply from this address would not reach us."""
        return True

    def start(self, host: Host) -> None:
        """The place to start background work."""
        self.host = host

    @abstractmethod
    def routes(self) -> APIRouter:
        """Mounted under /webhooks. Each route checks the signature, and answers 200 only once the message is stored."""

    @abstractmethod
    async def send(self, outgoing: Outgoing) -> None:
        """Returns once the provider has accepted the message, or raises a SendError."""

    @abstractmethod
    def check(self) -> Iterable[Finding]:
        """Checks the account for `dietchat doctor`, changing nothing."""

    @abstractmethod
    async def close(self) -> None: ...

    async def public_name(self, channel: Channel) -> str | None:
        """The number or username to which people write, for the links with which they join."""
        if number := self.own.senders[channel]:
            return number
        # The provider is asked until it has answered once, but seldom, so that its outage slows few requests.
        if self._asked_name is None and time.monotonic() >= self._next_ask:
            with suppress(SendError, TimeoutError):
                async with asyncio.timeout(ASK_NAME_SECONDS):
                    self._asked_name = await self.ask_public_name()
            self._next_ask = time.monotonic() + ASK_AGAIN_SECONDS
        return self._asked_name

    async def ask_public_name(self) -> str | None:
        """For a provider whose settings do not hold the name. It may raise a SendError."""
        return None

    async def receive(self, incoming: Incoming) -> None:
        """Hands a message to the bot, which then replies through this provider. See `Host.receive`."""
        await self.host.receive(replace(incoming, provider=self.name))


def revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""
