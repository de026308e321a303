"""The providers that dietchat knows, and which of them carries a message."""

from typing import Any

from bot.config.settings import Settings
from bot.providers.base import Provider
from bot.providers.messages import Address
from bot.providers.telegram.provider import Telegram
from bot.providers.twilio.provider import Twilio
from dialogues.engine.messages import Channel
from study.protocol import Study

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

    def for_address(self, address: Address, *preferred: str | None) -> Provider[Any] | None:
        """The first of the names that serves the address. Failing that, one that carries replies comes first."""
        serving = {provider.name: provider for provider in self.all if provider.serves(address)}
        named = (serving[name] for name in preferred if name in serving)
        return next(named, None) or min(serving.values(), key=lambda p: not p.carries_replies(address), default=None)

    def for_invitation(self, address: Address, study: Study | None) -> Provider[Any] | None:
        chosen = study.providers.get(address.country or "") if study else None
        return self.for_address(address, getattr(chosen, address.channel, None))

    async def public_name(self, channel: Channel) -> str | None:
        return await providers[0].public_name(channel) if (providers := self.on(channel)) else None

    async def aclose(self) -> None:
        for provider in self.all:
            await provider.close()
