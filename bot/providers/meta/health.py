"""The token, the number and its webhook, and the business account with its Flow and template."""

import hashlib
import hmac
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlsplit

from bot.config.findings import Finding, fault, ok, warning
from bot.errors import UserError
from bot.providers.base import Approval, revealed
from bot.providers.messages import Refused, SendError
from bot.providers.meta.errors import BAD_TOKEN
from bot.providers.meta.flow import FLOW_NAME, find_flow
from bot.providers.meta.graph import Graph, list_at, text_at
from bot.providers.meta.settings import MetaSettings
from bot.providers.meta.templates import MessageTemplates

PATH = "/webhooks/meta"
_CHECK_NETWORK = "Check the network, and DIETCHAT_META_API_URL if you set it."
_ACCOUNT_ID = "Set DIETCHAT_META_BUSINESS_ACCOUNT_ID to the WhatsApp Business Account's id, from API Setup."


async def check_meta(graph: Graph, own: MetaSettings, public_url: str | None) -> AsyncIterator[Finding]:
    try:
        number = await graph.get(str(own.meta_phone_number_id), fields="status,quality_rating,webhook_configuration")
    except SendError as error:
        wrong = "TOKEN" if error.code in BAD_TOKEN else "PHONE_NUMBER_ID"
        fix = f"Copy DIETCHAT_META_{wrong} again, and see that the token's system user may manage the account."
        yield fault(f"Meta does not show the number. {error}.", _CHECK_NETWORK if error.code is None else fix)
        return
    yield _check_number(number)
    yield await _check_app_secret(graph, own)
    yield _check_webhook(number, public_url)
    if not own.meta_business_account_id:
        yield warning("WhatsApp cannot invite anyone, and its lists have no tick boxes.", _ACCOUNT_ID)
        return
    try:
        async for finding in _check_account(graph, own, own.meta_business_account_id):
            yield finding
    except (SendError, UserError) as error:
        yield fault(f"Meta does not show the business account. {error}.", _ACCOUNT_ID)


def _check_number(number: Any) -> Finding:
    fix = "Its page in WhatsApp Manager says why."
    if (status := text_at(number, "status")) not in ("CONNECTED", ""):
        return fault(f"The WhatsApp number is {status.lower()}.", fix)
    if text_at(number, "quality_rating") == "RED":
        return warning("Meta rates the number's quality as low, and may limit it.", fix)
    return ok("The token works for the WhatsApp number.")


async def _check_app_secret(graph: Graph, own: MetaSettings) -> Finding:
    """Meta refuses a call whose proof was made with another secret."""
    proof = hmac.new(revealed(own.meta_app_secret).encode(), revealed(own.meta_token).encode(), hashlib.sha256)
    try:
        await graph.get(str(own.meta_phone_number_id), fields="id", appsecret_proof=proof.hexdigest())
    except Refused:
        fix = "Copy DIETCHAT_META_APP_SECRET again from the app's basic settings."
        return fault("The app secret is not that of the token's app, so every webhook would be refused.", fix)
    except SendError as error:
        return warning(f"The app secret could not be checked. {error}.", _CHECK_NETWORK)
    return ok("The app secret is right.")


def _check_webhook(number: Any, public_url: str | None) -> Finding:
    # The first that is set overrides the others.
    levels = ("phone_number", "whatsapp_business_account", "application")
    url = next(filter(None, (text_at(number, "webhook_configuration", level) for level in levels)), "")
    wanted = f"{public_url or 'https://YOUR-HOST'}{PATH}"
    fix = f"In the app's WhatsApp configuration, set the callback URL to {wanted}, and subscribe to messages."
    if not url:
        return warning("Meta shows no webhook for the number.", fix)
    if not (url == wanted if public_url else url.endswith(PATH)):
        # Only the host is shown, as other programs put their secret in a webhook's path.
        return fault(f"The number's messages go to another webhook, on {urlsplit(url).hostname}.", fix)
    if not public_url:
        return warning(f"The webhook is {url}.", "If that is this bot, set DIETCHAT_PUBLIC_URL.")
    return ok(f"The webhook is {url}.")


async def _check_account(graph: Graph, own: MetaSettings, account_id: str) -> AsyncIterator[Finding]:
    numbers = list_at(await graph.get(f"{account_id}/phone_numbers", fields="id"), "data")
    if own.meta_phone_number_id not in [text_at(number, "id") for number in numbers]:
        yield fault("The WhatsApp number belongs to another business account.", _ACCOUNT_ID)
        return
    if not list_at(await graph.get(f"{account_id}/subscribed_apps"), "data"):
        fix = f"In Meta's Graph API Explorer, POST to {account_id}/subscribed_apps with the token."
        yield fault("No app is subscribed to the business account, so no message arrives.", fix)
    if (flow := await find_flow(graph, account_id)) is None:
        yield ok("The Flow for tick boxes will be published when it is first needed.")
    elif (status := text_at(flow, "status").lower()) == "published":
        yield ok("The Flow for tick boxes is published.")
    else:
        fix = f"See the Flow {FLOW_NAME} in WhatsApp Manager, and publish it if it is a draft."
        yield warning(f"Lists take typed numbers only, as the status of their Flow is {status}.", fix)
    if own.meta_whatsapp_template:
        approval = await MessageTemplates(graph, account_id).look_up(Approval(sid=own.meta_whatsapp_template))
        if approval.status == "approved":
            yield ok("The WhatsApp template is approved.")
        else:
            fix = "Set DIETCHAT_META_WHATSAPP_TEMPLATE to the name and language of an approved template."
            yield fault(f"The WhatsApp template is {approval.status.replace('deleted', 'missing')}.", fix)
