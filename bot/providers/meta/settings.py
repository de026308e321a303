"""The settings of Meta's Cloud API."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import SecretStr, model_validator

from bot.config.settings import BaseUrl, matching
from bot.providers.base import ProviderSettings
from dialogues.engine.messages import Channel

Id = Annotated[str, matching(r"\w+", "the id that Meta shows under API Setup, which is not a phone number")]


class MetaSettings(ProviderSettings):
    meta_token: Annotated[SecretStr, matching(r"[!-~]+", "an access token, with no spaces")] | None = None
    """A system user's permanent access token."""
    meta_app_secret: SecretStr | None = None
    """The app's secret, with which Meta signs each webhook."""
    meta_verify_token: SecretStr | None = None
    """Any random text, which you also type into Meta's form for the webhook."""
    meta_phone_number_id: Id | None = None
    """Meta's id for your WhatsApp number, which turns WhatsApp on."""
    meta_business_account_id: Id | None = None
    """The WhatsApp Business Account's id, which is needed for invitations and for tick boxes."""
    meta_whatsapp_template: (
        Annotated[str, matching(r"[a-z0-9_]+:[A-Za-z_]+", "a template's name and language, such as go_on:en")] | None
    ) = None
    """An approved template without variables, written like `go_on:en`, that asks for a reply after the 24 hours."""
    meta_api_url: BaseUrl = "https://graph.facebook.com"
    """Another origin for Meta's API, such as a test server."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        self.require_together("Meta", "meta_token", "meta_app_secret", "meta_verify_token", "meta_phone_number_id")
        return self

    @property
    def senders(self) -> Mapping[Channel, str]:
        return {"whatsapp": ""} if self.meta_phone_number_id else {}
