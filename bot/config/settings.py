"""The settings, from the environment or `.env`. Each provider's own are in its folder.

Each setting's docstring is its entry in docs/reference.md.
"""

import logging
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import available_timezones

import phonenumbers
from pydantic import (
    AfterValidator,
    BeforeValidator,
    DirectoryPath,
    Field,
    PositiveInt,
    SecretStr,
    ValidationError,
    create_model,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.config.places import Place, main_zone
from bot.config.saved import Saved, saved_for_command
from bot.errors import UserError
from dialogues.engine.context import AmountMethod, MealQuestions

log = logging.getLogger(__name__)

ALL_COUNTRIES = "all"
USUAL_STUDY_FILE = Path("study.toml")

Section = TypeVar("Section", bound="EnvironmentSettings")


def matching(pattern: str, expected: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        if not re.fullmatch(pattern, value.get_secret_value() if isinstance(value, SecretStr) else value):
            raise ValueError(f"should be {expected}")
        return value

    return AfterValidator(check)


def _known_country(code: str) -> str:
    if code.upper() not in phonenumbers.SUPPORTED_REGIONS:
        raise ValueError("should be a two-letter country code such as KE")
    return code.upper()


def _known_countries(codes: str | frozenset[str]) -> frozenset[str]:
    words = re.findall(r"\w+|\*", codes) if isinstance(codes, str) else codes
    if any(word.lower() in (ALL_COUNTRIES, "*") for word in words):
        return frozenset({ALL_COUNTRIES})
    return frozenset(map(_known_country, words))


def _known_zone(name: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in zones:
        raise ValueError("should be a time zone such as Africa/Nairobi")
    return zones[name.lower()]


Url = Annotated[str, matching(r"https?://[^\s?#]+", "a URL such as https://bot.example.org")]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]
SenderNumber = Annotated[str, matching(r"\+?[0-9]{3,15}", "a plain number such as +15550100100")]
Countries = Annotated[frozenset[str], NoDecode, BeforeValidator(_known_countries)]
RedisUrl = Annotated[SecretStr, matching(r"(rediss?|unix)://\S+", "a URL such as redis://localhost:6379")]
DatabaseUrl = Annotated[
    SecretStr, matching(r"(postgres(ql)?|sqlite)(\+\w+)?://.+", "a URL such as postgresql://user:password@host/name")
]

ApiToken = Annotated[SecretStr, matching(r"[!-~]{32,256}", "32 to 256 random letters and digits, with no spaces")]
# It often holds the receiver's own token.
ReceiverUrl = Annotated[SecretStr, matching(r"https?://[^\s/?#]\S*", "a URL such as https://example.org/hook")]
SigningSecret = Annotated[
    SecretStr,
    matching(
        r"(whsec_)?([A-Za-z0-9+/]{4}){8,22}([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?",
        "whsec_ and then 24 to 64 random bytes in base64, as from: openssl rand -base64 32",
    ),
]


_LOWER_CASE = BeforeValidator(lambda value: value.strip().lower())


class EnvironmentSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DIETCHAT_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )


class Settings(EnvironmentSettings):
    data_dir: Path = Path("dietchat-data")
    """The folder for the SQLite files and the list of erasures."""
    redis_url: RedisUrl | None = None
    """Keeps conversations in Redis instead of SQLite; for a cluster, give any one node."""
    database_url: DatabaseUrl | None = None
    """Keeps records in PostgreSQL instead of SQLite: `postgresql://user:password@host/name`."""
    public_url: BaseUrl | None = None
    """The HTTPS address at which providers reach the bot."""
    country: Annotated[str, AfterValidator(_known_country)] | None = None
    """The country, such as `KE`, of people whose number does not tell."""
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    """Their time zone and the dashboard's, such as `Africa/Nairobi`, if it is not the country's."""
    cubes_dir: DirectoryPath | None = None
    """A folder of your own photos of the cubes."""

    study: Path | None = None
    """The study file, if it is not `study.toml` in the current folder."""
    languages: Annotated[str, _LOWER_CASE] = "en,fr"
    """The languages offered, when there is no study file."""
    wording_dir: Path | None = None
    """A folder of your own translation files."""
    catalog: Path | None = None
    """Your workbook of foods."""
    calcium_table: Path | None = None
    """Your table for the calcium questionnaire."""
    amounts_telegram: Annotated[AmountMethod, _LOWER_CASE] = "cubes"
    """How Telegram asks amounts when there is no study file: `cubes`, `brief` or `paper`."""
    amounts_whatsapp: Annotated[AmountMethod, _LOWER_CASE] = "cubes"
    """The same for WhatsApp."""
    amounts_sms: Annotated[AmountMethod, _LOWER_CASE] = "brief"
    """The same for SMS, where cubes are shown by a link to the public URL."""
    meal_questions: Annotated[MealQuestions, BeforeValidator(int)] = 3
    """With `6`, the GDQS asks about each meal and snack apart."""
    ingredients: Annotated[Literal["offer", "open"], _LOWER_CASE] = "offer"
    """With `open`, a dish's ingredients are asked for without offering any."""
    feedback: bool = False
    """Ends with the respondent's score and up to two ideas, when there is no study file."""
    expire_hours: float = Field(24, gt=0, le=24 * 7)
    """The hours from an interview's start until it expires, up to 168."""

    api_token: ApiToken | None = None
    """Opens the API, and has 32 to 256 random characters."""
    webhook_url: ReceiverUrl | None = None
    """Where finished interviews are announced."""
    webhook_secret: SigningSecret | None = None
    """Signs those announcements."""

    metrics_port: int | None = Field(None, ge=1, le=65535)
    """The port for Prometheus metrics, which are otherwise off."""
    metrics_host: str = "127.0.0.1"
    """The address on which the metrics listen, with no login."""

    allowed_countries: Countries = frozenset()
    """The countries that SMS and WhatsApp answer, such as `KE,SN` or `all`, in place of the study's."""
    new_conversations_per_day: int = Field(50_000, ge=0)
    """The most interviews that may begin in a day."""
    turns_per_interview: PositiveInt = 300
    """An interview expires after this many messages, and keeps its answers."""
    burst_seconds: float = Field(2, ge=0, le=10)
    """How long a reply waits for a further message, from 0 to 10."""
    paid_messages_per_day: int = Field(50_000, ge=0)
    """The most SMS and WhatsApp messages sent in a day, counting a long SMS as one."""
    sender_messages_per_minute: PositiveInt = 120
    """The most messages taken from one phone in a minute; up to 10 more answers wait for the next."""
    sender_messages_per_day: PositiveInt = 500
    """The most taken from one phone in a day, outside an interview; an enumerator gets ten times as many."""
    telegram_sends_per_second: PositiveInt = 30
    """The most Telegram messages sent in a second."""
    whatsapp_sends_per_second: PositiveInt = 80
    """The most WhatsApp messages sent in a second."""

    _given: dict[str, Any]
    _saved: Saved = Saved()
    _locked: frozenset[str] = frozenset()

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        self._given, self._locked = given, frozenset(self.model_fields_set)

    @property
    def saved(self) -> Saved:
        return self._saved

    def with_saved(self, saved: Saved) -> Self:
        """Of these settings, only the three below are ever taken from the browser."""
        own = {"public_url": saved.values.get("public_url"), "catalog": saved.catalog, "wording_dir": saved.wording_dir}
        settings = self.model_copy(update={name: value for name, value in own.items() if name not in self._locked})
        settings._saved = saved
        return settings

    def locked(self, model: type[EnvironmentSettings]) -> frozenset[str]:
        """The names among a model's settings that the environment or `.env` gives."""
        return self._locked if model is Settings else frozenset(_unchecked(model)(**self._given).model_fields_set)

    def section(self, model: type[Section]) -> Section:
        """A provider's settings, read from the same sources as these."""
        try:
            return self.section_with(model, self._saved.values)
        except ValidationError as error:
            # The environment may have changed since. The server must still start, or nobody could mend what is saved.
            section = _read(model, self._given)
            log.warning("Some saved settings are not used. %s", _described(error))
            return section

    def section_with(self, model: type[Section], values: Mapping[str, str]) -> Section:
        """Raises pydantic's own error, whose text shows the values."""
        own = values.keys() & model.model_fields.keys()
        saved: dict[str, Any] = {name: values[name] for name in own and own - self.locked(model)}
        return model(**saved | self._given)

    @model_validator(mode="after")
    def _webhook_is_signed(self) -> Self:
        if self.webhook_url and not self.webhook_secret:
            raise ValueError("DIETCHAT_WEBHOOK_URL also needs DIETCHAT_WEBHOOK_SECRET")
        return self

    @property
    def place(self) -> Place:
        """For people whose number does not tell."""
        return Place(self.country, self.timezone or main_zone(self.country) or "UTC")

    @property
    def conversations_file(self) -> Path:
        return self.data_dir / "conversations.sqlite3"

    @property
    def records_file(self) -> Path:
        return self.data_dir / "records.sqlite3"

    @property
    def erasures_file(self) -> Path:
        return self.data_dir / "erasures.json"

    @property
    def payments_file(self) -> Path:
        return self.data_dir / "payments.jsonl"

    @property
    def tasks_dir(self) -> Path:
        return self.data_dir / "tasks"

    @property
    def cluster_nodes_file(self) -> Path:
        return self.data_dir / "redis-nodes.json"

    @property
    def has_database(self) -> bool:
        """False if opening it would create it."""
        return bool(self.database_url) or self.records_file.exists()

    @property
    def records_url(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.records_file}"

    @property
    def study_path(self) -> Path:
        """Where the study file is, or would be."""
        return self.study or USUAL_STUDY_FILE

    @property
    def study_file(self) -> Path | None:
        """DIETCHAT_STUDY, or else ./study.toml if it is there."""
        return self.study or (USUAL_STUDY_FILE if USUAL_STUDY_FILE.exists() else None)


def load_settings() -> Settings:
    """With what was saved from the browser, if there is a database. It creates none."""
    settings = _read(Settings, {})
    if not (settings.database_url or os.access(settings.records_file, os.R_OK)):
        return settings
    return settings.with_saved(saved_for_command(settings.records_url, settings.data_dir, settings.study_path))


@cache
def _unchecked(model: type[EnvironmentSettings]) -> type[EnvironmentSettings]:
    fields: dict[str, Any] = dict.fromkeys(model.model_fields, (object, None))
    return create_model("Unchecked", __base__=EnvironmentSettings, **fields)


def _read(model: type[Section], given: dict[str, Any]) -> Section:
    try:
        return model(**given)
    except ValidationError as error:
        raise UserError(_described(error)) from None


def faults_in(error: ValidationError) -> list[tuple[str, str]]:
    """Each fault's setting, or "", and its cause. The error's own text would show the value."""
    return [
        ("".join(map(str, fault["loc"][:1])), fault["msg"].removeprefix("Value error, ")) for fault in error.errors()
    ]


def _described(error: ValidationError) -> str:
    return "\n".join(f"DIETCHAT_{name.upper()}: {cause}" if name else cause for name, cause in faults_in(error))
