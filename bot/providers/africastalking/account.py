"""The doctor's checks of the account, which SMS and airtime share."""

import re
from collections.abc import AsyncIterator
from http import HTTPStatus

from pydantic import AliasPath, BaseModel, Field, ValidationError
from yarl import URL

from bot.config.findings import Finding, fault, ok, warning
from bot.providers.africastalking.client import NAME, AfricasTalkingSettings
from bot.providers.http import Http
from bot.providers.messages import TryLater
from bot.providers.sms import check_secret


class Account(BaseModel):
    balance: str = Field(validation_alias=AliasPath("UserData", "balance"))


async def check_account(http: Http, own: AfricasTalkingSettings) -> AsyncIterator[Finding]:
    for finding in check_secret("DIETCHAT_AFRICASTALKING_SECRET", own.africastalking_secret):
        yield finding
    yield await _check_login(http, own)


async def _check_login(http: Http, own: AfricasTalkingSettings) -> Finding:
    url = URL(f"{own.origin}/version1/user").with_query(username=own.africastalking_username or "")
    reply = await http.request("GET", url, headers=own.headers)
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        fix = "Copy DIETCHAT_AFRICASTALKING_USERNAME and DIETCHAT_AFRICASTALKING_API_KEY again from its dashboard."
        return fault(f"{NAME} refuses the login.", fix)
    try:
        balance = Account.model_validate_json(reply.body).balance
    except ValidationError:
        raise TryLater(f"{NAME}: HTTP {reply.status}") from None
    if "-" in balance or not re.search("[1-9]", balance):
        return warning(f"The login works, but the balance is {balance}.", "Top it up before inviting anyone.")
    return ok(f"The login works, and the balance is {balance}.")
