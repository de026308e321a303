"""The providers that dietchat knows, and which of them carries a message."""

from typing import Any

from bot.config.settings import Settings
from bot.providers.base import Provider
from bot.providers.messages import Address
from bot.providers.telegram.provider import Telegram
from bot.providers.twilio.provider import Twilio
from dialogues.engine.messages import Channel

PROVIDERS: list[type[Provider[Any]]] = [
    Telegram,
    Twilio,
]


class Providers:
    """The providers that the settings switch on. The constructor raises UserError for an unusable setting."""

    def __init__(self, settings: Settings) -> None:
        every = (kind(settings.section(kind.settings_model), settings) for kind in PROVIDERS)
        self.all = [provider for provider in every if provider.own.senders]
        self.channels: list[Channel] = list(dict.fromkeys(c for each in self.all for c in each.own.senders))

    def on(self, channel: Channel) -> list[Provider[Any]]:
        return [provider for provider in self.all if channel in provider.own.senders]

    def for_address(self, address: Address) -> Provider[Any] | None:
        """A channel may have several providers, each for its own countries."""
        return next((provider for provider in self.all if provider.serves(address)), None)

    async def public_name(self, channel: Channel) -> str | None:
        return await providers[0].public_name(channel) if (providers := self.on(channel)) else None

    async def aclose(self) -> None:
        for provider in self.all:
            await provider.close()
