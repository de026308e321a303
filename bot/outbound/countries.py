"""The countries to which SMS and WhatsApp messages may go. Fraudsters profit from replies to costly numbers."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection

from bot.config.configuration import Configuration
from bot.config.places import country_of_phone
from bot.config.settings import ALL_COUNTRIES
from bot.providers.messages import PAID_CHANNELS, Address
from bot.providers.registry import Providers
from bot.store.records import Records
from study.roster.people import roster_countries, roster_mark


class AllowedCountries:
    def __init__(self, config: Configuration, records: Records, providers: Providers) -> None:
        self._config = config
        self._settings = config.settings
        self._records = records
        self._providers = providers
        self._on_roster: frozenset[str] = frozenset()
        self._roster_mark: tuple[int, datetime | None] | None = None

    async def include(self, address: Address) -> bool:
        """Whether the address may be answered. Before refusing, it rereads the study file and the roster."""
        if self._include(address):
            return True
        await self.refresh()
        return self._include(address)

    async def refresh(self) -> None:
        if not self._settings.allowed_countries:
            await self._config.reread_study()
            await self._records.run_if_reachable(self._read_roster)

    def advice(self, address: Address) -> str:
        """What to log after a refusal."""
        answered, country = self._named() or self._own_countries(), address.country
        return (
            f"It came from {country or 'a number of no country'}, and {address.channel} is answered in"
            f" {_listed(answered) or 'real countries'} only. To answer it, set DIETCHAT_ALLOWED_COUNTRIES="
            + (_listed({*answered, country}) if country else ALL_COUNTRIES)
        )

    def _include(self, address: Address) -> bool:
        if address.channel not in PAID_CHANNELS or ALL_COUNTRIES in self._settings.allowed_countries:
            return True
        country = address.country
        if named := self._named():
            return country in named
        # With no country named, SMS stays in the senders' own. A short code has none, but is unreachable from abroad.
        own = self._own_countries()
        return address.channel == "whatsapp" or (country is not None and (country in own or not own))

    def _named(self) -> frozenset[str]:
        study, settings = self._config.study, self._settings
        named = {*(study.countries if study else ()), *self._on_roster, settings.country}
        return settings.allowed_countries or frozenset(filter(None, named))

    def _own_countries(self) -> frozenset[str]:
        numbers = (provider.own.senders["sms"] for provider in self._providers.on("sms"))
        return frozenset(filter(None, map(country_of_phone, numbers)))

    def _read_roster(self, connection: Connection) -> None:
        if (mark := roster_mark(connection)) != self._roster_mark:
            self._on_roster, self._roster_mark = roster_countries(connection), mark


def _listed(countries: Iterable[str]) -> str:
    return ",".join(sorted(filter(None, countries)))
