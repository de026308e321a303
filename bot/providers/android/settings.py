"""The settings of an Android phone that serves as the gateway."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, SecretStr, model_validator

from bot.config.places import country_of_phone
from bot.config.settings import BaseUrl, matching
from bot.providers.base import ProviderSettings, revealed
from bot.providers.sms import SHORTEST_SECRET
from dialogues.engine.messages import Channel


def _has_country(number: str) -> str:
    if not (number[1:].isdecimal() and country_of_phone(number)):
        raise ValueError("should be the SIM's number with its country code, such as +254712345678")
    return number


# The key that the app makes for itself has 8 characters, which one captured webhook lets an attacker work out.
SigningKey = Annotated[
    SecretStr,
    matching(
        rf".{{{SHORTEST_SECRET},}}",
        f"{SHORTEST_SECRET} or more random characters. Replace the app's own short key, under Settings, Webhooks",
    ),
]


class AndroidSettings(ProviderSettings):
    android_from: Annotated[str, AfterValidator(_has_country)] | None = None
    """The SIM's number, such as `+254712345678`, which turns SMS on for its country."""
    android_username: str | None = None
    """The username that the app shows."""
    android_password: SecretStr | None = None
    """The password that the app shows."""
    android_signing_key: SigningKey | None = None
    """The key that signs the app's webhooks, of 16 or more random characters."""
    android_url: BaseUrl = "https://api.sms-gate.app/3rdparty/v1"
    """The app's API: its public relay, your own relay, or the phone itself, such as `http://192.168.1.20:8080`."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        needed = ("android_from", "android_username", "android_password", "android_signing_key")
        self.require_together("The Android gateway", *needed)
        return self

    @property
    def senders(self) -> Mapping[Channel, str]:
        return {"sms": self.android_from} if self.android_from else {}

    @property
    def country(self) -> str:
        return country_of_phone(self.android_from or "") or ""

    @property
    def headers(self) -> dict[str, str]:
        login = f"{self.android_username}:{revealed(self.android_password)}"
        return {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}
