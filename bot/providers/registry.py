"""The providers that dietchat knows, and which of them carries a message."""

from itertools import product
from typing import Any

from bot.config.settings import Settings
from bot.providers.africastalking.airtime import AfricasTalkingAirtime
from bot.providers.africastalking.client import AfricasTalkingSettings
from bot.providers.africastalking.provider import AfricasTalking
from bot.providers.airtime import AirtimeGateway
from bot.providers.android.provider import Android
from bot.providers.base import Provider
from bot.providers.generic.provider import Generic
from bot.providers.messages import Address
from bot.providers.meta.provider import Meta
from bot.providers.telegram.provider import Telegram
from bot.providers.twilio.provider import Twilio
from dialogues.engine.messages import Channel
from study.protocol import Study

PROVIDERS: list[type[Provider[Any]]] = [
    Telegram,
    Twilio,
    Meta,
    AfricasTalking,
    Android,
    Generic,
]


class Providers:
    """The providers that the settings switch on. The constructor raises UserError for an unusable setting."""

    def __init__(self, settings: Settings) -> None:
        every = (kind(settings.section(kind.settings_model), settings) for kind in PROVIDERS)
        self.all = [provider for provider in every if provider.own.senders]
        account = settings.section(AfricasTalkingSettings)
        self.airtime: AirtimeGateway | None = AfricasTalkingAirtime(account) if account.has_account else None

    @property
    def channels(self) -> list[Channel]:
        return list(dict.fromkeys(channel for each in self.all for channel in each.own.senders))

    def exchange(self, fresh: "Providers") -> None:
        """Takes over those of `fresh` whose settings differ, and leaves it with the ones that they replace."""
        same = {
            new: old
            for new, old in product(fresh.all, self.all)
            if (new.own, new.settings.public_url) == (old.own, old.settings.public_url)
        }
        retired = [old for old in self.all if old not in same.values()]
        self.all, fresh.all = [same.get(new, new) for new in fresh.all], retired
        self.airtime, fresh.airtime = fresh.airtime, self.airtime

    def on(self, channel: Channel) -> list[Provider[Any]]:
        return [provider for provider in self.all if channel in provider.own.senders]

    def for_address(self, address: Address, in_use: str | None = None) -> Provider[Any] | None:
        """The provider in use, as it reaches whoever wrote through it. Else one that serves, and best with replies."""
        providers = self.on(address.channel)
        if named := next((provider for provider in providers if provider.name == in_use), None):
            return named
        serving = [provider for provider in providers if provider.serves(address)]
        # Finding the number's country is slow, and needless with one provider.
        if len(serving) == 1:
            return serving[0]
        return min(serving, key=lambda provider: not provider.carries_replies(address), default=None)

    def for_invitation(self, address: Address, study: Study | None) -> Provider[Any] | None:
        routes = study.providers.get(address.country or "") if study and study.providers else None
        chosen = self.for_address(address, getattr(routes, address.channel, None))
        return chosen if chosen and chosen.serves(address) else self.for_address(address)

    async def public_name(self, channel: Channel) -> str | None:
        for provider in self.on(channel):
            if name := await provider.public_name(channel):
                return name
        return None

    async def aclose(self) -> None:
        for provider in self.all:
            await provider.close()
        if self.airtime:
            await self.airtime.close()
