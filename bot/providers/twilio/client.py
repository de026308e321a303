"""Twilio's settings, and the SDK's clients for them."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Annotated, Self

from pydantic import SecretStr, model_validator
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from bot.config.settings import BaseUrl, Countries, SenderNumber, matching
from bot.providers.base import ProviderSettings, revealed
from dialogues.engine.messages import Channel

BLOCKING_CALL_SECONDS = 6


class TwilioSettings(ProviderSettings):
    twilio_account_sid: str | None = None
    """The account's SID, from Twilio's console."""
    twilio_auth_token: SecretStr | None = None
    """The account's auth token."""
    twilio_sms_from: SenderNumber | None = None
    """Your number, such as `+15550100100`, or short code, which turns SMS on."""
    twilio_two_way_countries: Countries = frozenset()
    """Those of `BD,CI,ET,IN,KE,NG,TZ` from which you have seen SMS replies reach your Twilio number."""
    twilio_whatsapp_from: SenderNumber | None = None
    """Your WhatsApp number, which turns WhatsApp on."""
    twilio_api_url: BaseUrl | None = None
    """An origin that replaces all of Twilio's hosts, such as a test server."""
    twilio_whatsapp_template: (
        Annotated[str, matching(r"HX[0-9a-fA-F]{32}", "a Content SID, which starts with HX")] | None
    ) = None
    """The Content SID of an approved template, without variables, that asks for a reply after WhatsApp's 24 hours."""
    twilio_catch_up: bool = True
    """Fetches the messages that the webhook missed."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        parts = {
            "DIETCHAT_TWILIO_ACCOUNT_SID": self.twilio_account_sid,
            "DIETCHAT_TWILIO_AUTH_TOKEN": self.twilio_auth_token,
            "DIETCHAT_TWILIO_SMS_FROM or DIETCHAT_TWILIO_WHATSAPP_FROM": self.senders,
        }
        missing = [name for name, value in parts.items() if not value]
        if 0 < len(missing) < len(parts):
            raise ValueError(f"Twilio also needs {' and '.join(missing)}")
        return self

    @property
    def senders(self) -> Mapping[Channel, str]:
        numbers: dict[Channel, str | None] = {"sms": self.twilio_sms_from, "whatsapp": self.twilio_whatsapp_from}
        return {channel: number for channel, number in numbers.items() if number}

    @property
    def token(self) -> str:
        return revealed(self.twilio_auth_token)


def client_for(own: TwilioSettings, http_client: object) -> Client:
    client = Client(own.twilio_account_sid, own.token, http_client=http_client)
    if own.twilio_api_url:
        # TWILIO_REGION or TWILIO_EDGE in the environment would rewrite this host too.
        client.region = client.edge = None
        client.api.base_url = client.content.base_url = client.messaging.base_url = own.twilio_api_url
    return client


@contextmanager
def blocking_client(own: TwilioSettings) -> Iterator[Client]:
    """For templates, as the SDK's async calls drop nested values, and for the doctor."""
    http = TwilioHttpClient(timeout=BLOCKING_CALL_SECONDS)
    with closing(http.session):
        yield client_for(own, http)


def as_twilio_writes(channel: Channel, number: str) -> str:
    return f"whatsapp:{number}" if channel == "whatsapp" else number
