"""Africa's Talking's settings, and the call that both SMS and airtime make."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import SecretStr, model_validator

from bot.config.settings import BaseUrl, Countries, matching
from bot.providers.base import ProviderSettings
from bot.providers.http import Http, Reply
from bot.providers.sms import SmsSender, UrlSecret
from dialogues.engine.messages import Channel

NAME = "Africa's Talking"
URL_SETTING = "DIETCHAT_AFRICASTALKING_API_URL if you set it"
LIVE_URL, SANDBOX_URL = "https://api.africastalking.com", "https://api.sandbox.africastalking.com"


class AfricasTalkingSettings(ProviderSettings):
    africastalking_username: str | None = None
    """The username of your app at Africa's Talking, where `sandbox` selects their sandbox."""
    africastalking_api_key: Annotated[SecretStr, matching(r"[!-~]+", "the API key, with no spaces")] | None = None
    """The app's API key."""
    africastalking_from: SmsSender | None = None
    """Your short code, number or sender name, which turns SMS on; nobody can reply to a name."""
    africastalking_secret: UrlSecret | None = None
    """A long random text, which ends the callback URL `/webhooks/africastalking/SECRET`."""
    africastalking_countries: Countries = frozenset()
    """The countries that your sender reaches, such as `KE`, in place of `KE,MW,NG,RW,TZ,UG`."""
    africastalking_api_url: BaseUrl | None = None
    """An origin that replaces all of Africa's Talking's hosts, such as a test server."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        # Airtime needs no sender.
        for_sms = ("africastalking_secret",) if self.africastalking_from else ()
        self.require_together(NAME, "africastalking_username", "africastalking_api_key", *for_sms, on=bool(for_sms))
        return self

    @property
    def senders(self) -> Mapping[Channel, str]:
        return {"sms": self.africastalking_from} if self.africastalking_from else {}

    @property
    def has_account(self) -> bool:
        return self.africastalking_api_key is not None

    @property
    def origin(self) -> str:
        return self.africastalking_api_url or (SANDBOX_URL if self.africastalking_username == "sandbox" else LIVE_URL)

    @property
    def headers(self) -> dict[str, str]:
        key = self.africastalking_api_key
        return {"apiKey": key.get_secret_value() if key else "", "Accept": "application/json"}


async def post_form(
    http: Http,
    own: AfricasTalkingSettings,
    path: str,
    fields: Mapping[str, str],
    headers: Mapping[str, str] | None = None,
) -> Reply:
    """Posts once, as the account. Raises NotConnected if nothing was sent, and TryLater if that is not known."""
    form = {"username": own.africastalking_username, **fields}
    return await http.request("POST", own.origin + path, headers={**own.headers, **(headers or {})}, data=form)
