"""The providers' webhooks. Each answers 200 only once the message is stored."""

import hmac
import logging
from dataclasses import replace
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from twilio.request_validator import RequestValidator

from bot.jobs.worker import Worker
from bot.providers.messages import Incoming
from bot.providers.telegram import updates as telegram_updates
from bot.providers.twilio import webhook as twilio_webhook
from bot.web.requests import read_body, worker_of
from study.database import DatabaseUnavailable

log = logging.getLogger(__name__)
router = APIRouter(prefix="/webhooks")

MOST_FIELDS = 200
NO_REPLY = '<?xml version="1.0" encoding="UTF-8"?><Response/>'


@router.post("/telegram")
async def telegram(request: Request) -> Response:
    worker = worker_of(request)
    secret = worker.settings.telegram_webhook_secret
    if worker.telegram is None or secret is None:
        raise HTTPException(404, "Telegram is not set up.")
    if not hmac.compare_digest(request.headers.get("X-Telegram-Bot-Api-Secret-Token", "").encode(), secret.encode()):
        raise HTTPException(403, "Wrong secret.")
    try:
        update = telegram_updates.Update.model_validate_json(await read_body(request))
    except ValidationError:
        # An error would bring the same update back for a day, with her later messages held behind it.
        log.warning("A Telegram update could not be read, and was ignored")
        return Response()
    if incoming := telegram_updates.incoming_of(update):
        await _receive(worker, incoming)
    if tap := update.callback_query:
        # Telegram takes one call as the webhook's answer. This one stops the button's spinner.
        return JSONResponse({"method": "answerCallbackQuery", "callback_query_id": tap.id})
    return Response()


@router.post("/twilio")
async def twilio(request: Request) -> Response:
    worker = worker_of(request)
    settings = worker.settings
    if settings.twilio_auth_token is None:
        raise HTTPException(404, "Twilio is not set up.")
    form = await _read_form(request)
    base_urls = [settings.public_url] if settings.public_url else _possible_base_urls(request)
    validator = RequestValidator(settings.twilio_auth_token.get_secret_value())
    base_url = next((url for url in base_urls if _is_signed(request, url, form, validator)), None)
    if base_url is None:
        raise HTTPException(403, "Wrong signature. DIETCHAT_PUBLIC_URL must match the URL given to Twilio.")
    if incoming := twilio_webhook.incoming_of(form, base_url):
        if incoming.address.channel not in settings.twilio_senders:
            raise HTTPException(404, f"No sender is set up for {incoming.address.channel}.")
        if worker.catch_up:
            await worker.catch_up.note_webhook(incoming.address.channel)
        user, sender = twilio_webhook.user_id_of(form), incoming.address
        if user and sender.channel == "whatsapp" and not sender.is_user_id:
            await worker.whatsapp_users.pair(sender, user)
        await _receive(worker, await worker.whatsapp_users.placed(incoming))
    elif receipt := twilio_webhook.receipt_of(form, request.query_params):
        address, _ = await worker.whatsapp_users.resolve(receipt.address)
        await worker.deliveries.receive(replace(receipt, address=address))
    return Response(NO_REPLY, media_type="text/xml")


async def _receive(worker: Worker, incoming: Incoming) -> None:
    try:
        is_taken = await worker.turns.receive(incoming)
    except DatabaseUnavailable as error:
        log.warning("A message was not taken, as the roster cannot be read: %s", error)
        worker.jobs.note_outage("database")
        raise HTTPException(503, "The database is unavailable.", {"Retry-After": "2"}) from None
    if not is_taken:
        raise HTTPException(429, "Over a limit.", {"Retry-After": "60"})


async def _read_form(request: Request) -> dict[str, str]:
    body = (await read_body(request)).decode(errors="replace")
    try:
        # Empty fields are signed too.
        return dict(parse_qsl(body, keep_blank_values=True, max_num_fields=MOST_FIELDS))
    except ValueError:
        raise HTTPException(413, f"A request may hold up to {MOST_FIELDS} fields.") from None


def _possible_base_urls(request: Request) -> list[str]:
    """A TLS proxy changes the scheme, and perhaps the host. The signature tells which URL Twilio really called."""
    headers = request.headers
    hosts = [headers.get("X-Forwarded-Host", "").split(",")[0].strip(), headers.get("Host")]
    return [f"{scheme}://{host}" for host in hosts if host for scheme in ("https", "http")]


def _is_signed(request: Request, base_url: str, form: dict[str, str], validator: RequestValidator) -> bool:
    query = request.scope["query_string"].decode("latin-1")
    url = f"{base_url}/webhooks/twilio" + (f"?{query}" if query else "")
    try:
        return bool(validator.validate(url, form, request.headers.get("X-Twilio-Signature", "")))
    except (TypeError, ValueError):
        # The SDK raises on a malformed host or signature.
        return False
