"""The Twilio account, its senders, and where they send incoming messages."""

from collections.abc import Iterator
from urllib.parse import parse_qs, urlsplit

from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.rest import Client

from bot.config.findings import Finding, fault, ok, warning
from bot.providers.twilio.client import TwilioSettings, blocking_client

WHATSAPP_SANDBOX = "+14155238886"
PATH = "/webhooks/twilio"
RETRIES = "#rc=3&rp=ct,rt,5xx"
_CHECK_NETWORK = "Check the network, and DIETCHAT_TWILIO_API_URL if you set it."


def check_twilio(own: TwilioSettings, public_url: str | None) -> Iterator[Finding]:
    try:
        with blocking_client(own) as client:
            yield _check_account(client)
            for channel, number in own.senders.items():
                try:
                    yield from (_check_sms if channel == "sms" else _check_whatsapp)(client, number, public_url)
                except TwilioException:
                    yield warning(f"Twilio does not list its {channel} senders.", _by_hand(public_url))
            if own.twilio_whatsapp_template:
                yield _check_template(client, own.twilio_whatsapp_template)
    except TwilioRestException as error:
        message = f"Twilio refuses to show the account (error {error.code}, HTTP {error.status})."
        login = "Copy DIETCHAT_TWILIO_ACCOUNT_SID and DIETCHAT_TWILIO_AUTH_TOKEN again from Twilio's console."
        yield fault(message, login if error.status in (401, 403, 404) else _CHECK_NETWORK)
    except OSError as error:
        yield fault(f"Twilio cannot be reached ({type(error).__name__}).", _CHECK_NETWORK)


def _check_account(client: Client) -> Finding:
    account = client.api.v2010.accounts(client.account_sid).fetch()
    if account.status != "active":
        return fault(f"The Twilio account is {account.status}.", "See its billing page in Twilio's console.")
    if account.type == "Trial":
        return warning("This trial account writes only to verified numbers.", "Upgrade it before inviting anyone.")
    return ok("The credentials work, and the account is active.")


def _check_sms(client: Client, number: str, public_url: str | None) -> Iterator[Finding]:
    numbers = client.incoming_phone_numbers.list(phone_number=number)
    own = [found for found in numbers if found.phone_number == number]
    if own and not own[0].capabilities.get("sms"):
        yield fault("DIETCHAT_TWILIO_SMS_FROM cannot carry SMS.", "Get a number with the SMS capability.")
    elif own and own[0].sms_application_sid:
        yield warning("The SMS sender hands its messages to a TwiML app.", _by_hand(public_url))
    elif senders := own or [code for code in client.short_codes.list() if code.short_code == number]:
        yield from _check_webhook("SMS", senders[0].sms_url, senders[0].sms_method, public_url)
    else:
        yield fault("DIETCHAT_TWILIO_SMS_FROM is not this account's.", "Copy it, with its +, from Twilio's console.")


def _check_whatsapp(client: Client, number: str, public_url: str | None) -> Iterator[Finding]:
    if number == WHATSAPP_SANDBOX:
        yield warning("WhatsApp's sandbox reaches only people who joined it.", _by_hand(public_url))
        return
    senders = client.messaging.v2.channels_senders.list(channel="whatsapp")
    sender = next((found for found in senders if found.sender_id == f"whatsapp:{number}"), None)
    if sender is None:
        message = "DIETCHAT_TWILIO_WHATSAPP_FROM is not one of this account's WhatsApp senders."
        yield fault(message, "Register it in Twilio's console, or copy it from there with its +.")
        return
    if not sender.status.startswith("ONLINE"):
        yield fault(f"The WhatsApp sender is {sender.status}.", "Its page in Twilio's console says why.")
    webhook = sender.webhook or {}
    yield from _check_webhook("WhatsApp", webhook.get("callback_url"), webhook.get("callback_method"), public_url)


def _check_template(client: Client, sid: str) -> Finding:
    fix = "Set DIETCHAT_TWILIO_WHATSAPP_TEMPLATE to the Content SID of an approved template."
    try:
        approval = client.content.v1.contents(sid).approval_fetch().fetch().whatsapp or {}
    except TwilioRestException as error:
        return fault(f"Twilio does not show the WhatsApp template (error {error.code}).", fix)
    if (status := approval.get("status", "unsubmitted")) != "approved":
        return fault(f"The WhatsApp template is {status}.", fix)
    return ok("The WhatsApp template is approved.")


def _check_webhook(channel: str, url: str | None, method: str | None, public_url: str | None) -> Iterator[Finding]:
    parts = urlsplit(url or "")
    called = f"{parts.scheme}://{parts.netloc}{parts.path}"
    fix = f"In Twilio's console, set its webhook for incoming messages to {_wanted(public_url)}, by POST."
    if not url:
        yield fault(f"The {channel} sender has no webhook of its own.", fix)
    elif not (called == public_url + PATH if public_url else called.endswith(PATH)):
        # Only the host is shown, as other programs put their secret in a webhook's path.
        yield fault(f"The {channel} sender's messages go to another webhook, on {parts.hostname}.", fix)
    elif (method or "POST").upper() != "POST":
        yield fault(f"The {channel} sender's webhook is called by {method}.", fix)
    elif not {"5xx", "all"}.intersection(parse_qs(parts.fragment).get("rp", [""])[0].split(",")):
        yield warning(f"Twilio will not retry the {channel} sender's webhook when it fails.", fix)
    elif not public_url:
        yield warning(f"The {channel} sender's webhook is {called}.", "If that is this bot, set DIETCHAT_PUBLIC_URL.")
    else:
        yield ok(f"The {channel} sender is this account's, and its webhook is {called}.")


def _by_hand(public_url: str | None) -> str:
    return f"See in Twilio's console that incoming messages go to {_wanted(public_url)}, by POST."


def _wanted(public_url: str | None) -> str:
    return f"{public_url or 'https://YOUR-HOST'}{PATH}{RETRIES}"
