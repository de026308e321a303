"""The settings of the running program, from the environment or `.env`."""

import hashlib
import hmac
import re
from pathlib import Path
from typing import Annotated, Literal, Self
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
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.config.places import Place, main_zone
from bot.errors import UserError
from dialogues.engine.context import AmountMethod, MealQuestions
from dialogues.engine.messages import Channel

ALL_COUNTRIES = "all"


def _matching(pattern: str, expected: str) -> AfterValidator:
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


Url = Annotated[str, _matching(r"https?://[^\s?#]+", "a URL such as https://bot.example.org")]
BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]
Number = Annotated[str, _matching(r"\+?[0-9]{3,15}", "a plain number such as +15550100100")]
RedisUrl = Annotated[SecretStr, _matching(r"(rediss?|unix)://\S+", "a URL such as redis://localhost:6379")]
DatabaseUrl = Annotated[
    SecretStr, _matching(r"(postgres(ql)?|sqlite)(\+\w+)?://.+", "a URL such as postgresql://user:password@host/name")
]
WebhookSecret = Annotated[SecretStr, _matching(r"[A-Za-z0-9_-]{1,256}", "up to 256 letters, digits, _ and -")]

ApiToken = Annotated[SecretStr, _matching(r"[!-~]{32,256}", "32 to 256 random letters and digits, with no spaces")]
# It often holds the receiver's own token.
ReceiverUrl = Annotated[SecretStr, _matching(r"https?://[^\s/?#]\S*", "a URL such as https://example.org/hook")]
SigningSecret = Annotated[
    SecretStr,
    _matching(
        r"(whsec_)?([A-Za-z0-9+/]{4}){8,22}([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?",
        "whsec_ and then 24 to 64 random bytes in base64, as from: openssl rand -base64 32",
    ),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DIETCHAT_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    data_dir: Path = Path("dietchat-data")
    redis_url: RedisUrl | None = None
    database_url: DatabaseUrl | None = None
    public_url: BaseUrl | None = None
    country: Annotated[str, AfterValidator(_known_country)] | None = None
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    cubes_dir: DirectoryPath | None = None

    telegram_token: SecretStr | None = None
    telegram_secret: WebhookSecret | None = None
    telegram_api_url: BaseUrl = "https://api.telegram.org"

    twilio_account_sid: str | None = None
    twilio_auth_token: SecretStr | None = None
    twilio_sms_from: Number | None = None
    twilio_whatsapp_from: Number | None = None
    twilio_api_url: BaseUrl | None = None
    twilio_whatsapp_template: (
        Annotated[str, _matching(r"HX[0-9a-fA-F]{32}", "a Content SID, which starts with HX")] | None
    ) = None
    twilio_catch_up: bool = True

    api_token: ApiToken | None = None
    webhook_url: ReceiverUrl | None = None
    webhook_secret: SigningSecret | None = None

    metrics_port: int | None = Field(None, ge=1, le=65535)
    metrics_host: str = "127.0.0.1"

    allowed_countries: Annotated[frozenset[str], NoDecode, BeforeValidator(_known_countries)] = frozenset()
    new_conversations_per_day: int = Field(50_000, ge=0)
    turns_per_interview: PositiveInt = 300
    burst_seconds: float = Field(2, ge=0, le=10)
    paid_messages_per_day: int = Field(50_000, ge=0)
    sender_messages_per_minute: PositiveInt = 120
    sender_messages_per_day: PositiveInt = 500
    telegram_sends_per_second: PositiveInt = 30
    whatsapp_sends_per_second: PositiveInt = 80

    @model_validator(mode="after")
    def _twilio_is_whole(self) -> Self:
        parts = {
            "DIETCHAT_TWILIO_ACCOUNT_SID": self.twilio_account_sid,
            "DIETCHAT_TWILIO_AUTH_TOKEN": self.twilio_auth_token,
            "DIETCHAT_TWILIO_SMS_FROM or DIETCHAT_TWILIO_WHATSAPP_FROM": self.twilio_senders,
        }
        missing = [name for name, value in parts.items() if not value]
        if 0 < len(missing) < len(parts):
            raise ValueError(f"Twilio also needs {' and '.join(missing)}")
        return self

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
    def cluster_nodes_file(self) -> Path:
        return self.data_dir / "redis-nodes.json"

    @property
    def records_url(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.records_file}"

    @property
    def twilio_senders(self) -> dict[Channel, str]:
        numbers: dict[Channel, str | None] = {"sms": self.twilio_sms_from, "whatsapp": self.twilio_whatsapp_from}
        return {channel: number for channel, number in numbers.items() if number}

    @property
    def channels(self) -> list[Channel]:
        return ["telegram", *self.twilio_senders] if self.telegram_token else [*self.twilio_senders]

    @property
    def telegram_webhook_secret(self) -> str | None:
        """With none set, it comes from the token, so the webhook is never open and all workers agree."""
        if self.telegram_token is None:
            return None
        if self.telegram_secret:
            return self.telegram_secret.get_secret_value()
        return hmac.new(self.telegram_token.get_secret_value().encode(), b"webhook", hashlib.sha256).hexdigest()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Not the error's own text, which would show the value.
        faults = [
            "".join(f"DIETCHAT_{name}: ".upper() for name in fault["loc"][:1])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()
        ]
        raise UserError("\n".join(faults)) from None


class InterviewSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DIETCHAT_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    study: Path | None = None
    languages: str = "en,fr"
    wording_dir: Path | None = None
    catalog: Path | None = None
    calcium_table: Path | None = None
    amounts_telegram: AmountMethod = "cubes"
    amounts_whatsapp: AmountMethod = "cubes"
    amounts_sms: AmountMethod = "brief"
    meal_questions: Annotated[MealQuestions, BeforeValidator(int)] = 3
    ingredients: Literal["offer", "open"] = "offer"
    feedback: bool = False
    expire_hours: float = Field(24, gt=0, le=24 * 7)
    public_url: str | None = None

    @field_validator("languages", "amounts_telegram", "amounts_whatsapp", "amounts_sms", "ingredients", mode="before")
    @classmethod
    def _lower_case(cls, value: str) -> str:
        return value.strip().lower()


def interview_settings() -> InterviewSettings:
    try:
        return InterviewSettings()
    except ValidationError as error:
        problems = (f"DIETCHAT_{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise UserError("; ".join(problems)) from None
