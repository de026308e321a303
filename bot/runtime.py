"""The parts that all of a worker's features share."""

from sqlalchemy import Engine

from bot.config.configuration import Configuration
from bot.config.settings import Settings
from bot.conversation.cases import Cases
from bot.conversation.repository import Conversations
from bot.conversation.stepper import Stepper
from bot.outbound.countries import AllowedCountries
from bot.outbound.limits import Limits
from bot.providers.registry import Providers
from bot.store.base import Clock, Store
from bot.store.records import Records
from bot.store.roster_check import RosterCheck
from dialogues.engine.context import Context


class Runtime:
    def __init__(
        self, settings: Settings, context: Context, providers: Providers, store: Store, database: Engine, clock: Clock
    ) -> None:
        self.store = store
        self.database = database
        self.clock = clock
        self.config = Configuration(settings, context)
        self.providers = providers
        self.records = Records(database)
        self.roster = RosterCheck(self.records, store)
        self.conversations = Conversations(store, clock)
        self.cases = Cases(self.config, self.records, self.conversations)
        self.stepper = Stepper(self.config)
        self.limits = Limits(self.config, store, AllowedCountries(self.config, self.records, self.providers))

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @property
    def context(self) -> Context:
        return self.config.context
