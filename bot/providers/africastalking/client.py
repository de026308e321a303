"""What SMS and airtime share: the settings, the calls as the account, and the doctor's checks of it."""

import re
from collections.abc import AsyncIterator, Mapping
from http import HTTPStatus
from typing import Annotated, Self

from pydantic import AliasPath, BaseModel, Field, SecretStr, ValidationError, model_validator
from yarl import URL

from bot.config.findings import Finding, fault, ok, warning
from bot.config.settings import BaseUrl, Countries, matching
from bot.providers.base import ProviderSettings, UrlSecret, revealed
from bot.providers.http import Http, Reply
from bot.providers.messages import TryLater
from bot.providers.sms import SmsSender, check_secret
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
        return {"apiKey": revealed(self.africastalking_api_key), "Accept": "application/json"}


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


async def get(http: Http, own: AfricasTalkingSettings, path: str, **query: str) -> Reply:
    url = URL(own.origin + path).with_query(username=own.africastalking_username or "", **query)
    return await http.request("GET", url, headers=own.headers)


class _Account(BaseModel):
    balance: str = Field(validation_alias=AliasPath("UserData", "balance"))


async def check_account(http: Http, own: AfricasTalkingSettings) -> AsyncIterator[Finding]:
    for finding in check_secret("DIETCHAT_AFRICASTALKING_SECRET", own.africastalking_secret):
        yield finding
    yield _check_login(await get(http, own, "/version1/user"))


def _check_login(reply: Reply) -> Finding:
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        fix = "Copy DIETCHAT_AFRICASTALKING_USERNAME and DIETCHAT_AFRICASTALKING_API_KEY again from its dashboard."
        return fault(f"{NAME} refuses the login.", fix)
    try:
        balance = _Account.model_validate_json(reply.body).balance
    except ValidationError:
        raise TryLater(f"{NAME}: HTTP {reply.status}") from None
    if "-" in balance or not re.search("[1-9]", balance):
        return warning(f"The login works, but the balance is {balance}.", "Top it up before inviting anyone.")
    return ok(f"The login works, and the balance is {balance}.")
