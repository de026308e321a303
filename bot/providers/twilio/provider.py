"""Sending through Twilio, and its webhook."""

import json
import logging
from collections.abc import Iterable
from urllib.parse import urlsplit

from aiohttp import ClientError
from fastapi import APIRouter, HTTPException, Request, Response
from twilio.base.exceptions import TwilioRestException
from twilio.http.async_http_client import AsyncTwilioHttpClient

from bot.config.findings import Finding
from bot.config.places import country_of_phone
from bot.config.settings import Settings
from bot.providers.base import Host, Provider
from bot.providers.messages import Address, Outgoing, Refused, TemplateUnusable, TryLater
from bot.providers.requests import read_form
from bot.providers.sms import is_in, is_short_code
from bot.providers.twilio.catch_up import CatchUp
from bot.providers.twilio.client import TwilioSettings, as_twilio_writes, client_for
from bot.providers.twilio.errors import send_error
from bot.providers.twilio.health import check_twilio
from bot.providers.twilio.menus import MenuTemplates, menu_of
from bot.providers.twilio.templates import InvitationTemplates
from bot.providers.twilio.webhook import incoming_of, receipt_of, signed_base_url

log = logging.getLogger(__name__)

CATCH_UP_SECONDS = 60
NOT_FOUND = 20404
NO_REPLY = '<?xml version="1.0" encoding="UTF-8"?><Response/>'
LONGEST_VALIDITY = 36_000
# Twilio's guidelines for these countries say that it has no two-way SMS there.
ONE_WAY_SMS = frozenset({"BD", "CI", "ET", "IN", "KE", "NG", "TZ"})


class Twilio(Provider[TwilioSettings]):
    name = "twilio"
    settings_model = TwilioSettings

    def __init__(self, own: TwilioSettings, settings: Settings) -> None:
        super().__init__(own, settings)
        self.templates = InvitationTemplates(own) if "whatsapp" in own.senders else None
        self.resume_template = own.twilio_whatsapp_template
        self.catch_up: CatchUp | None = None
        self._http: AsyncTwilioHttpClient | None = None

    def carries_replies(self, address: Address) -> bool:
        if address.channel != "sms" or address.country not in ONE_WAY_SMS:
            return True
        sender = self.own.twilio_sms_from or ""
        is_local = is_short_code(sender) or country_of_phone(f"+{sender.removeprefix('+')}") == address.country
        return is_local or is_in(self.own.twilio_two_way_countries, address)

    def start(self, host: Host) -> None:
        super().start(host)
        self._http = AsyncTwilioHttpClient()
        self._messages = client_for(self.own, self._http).messages
        self._menus = MenuTemplates(self.own, host.store)
        if self.own.twilio_catch_up:
            self.catch_up = CatchUp(self._messages, self.own.senders, self.settings, host)
            host.jobs.every(CATCH_UP_SECONDS, "catching_up", self.catch_up.run, also_after_outage=True)

    def routes(self) -> APIRouter:
        router = APIRouter()
        router.post("/twilio")(self._webhook)
        return router

    def check(self) -> Iterable[Finding]:
        return check_twilio(self.own, self.settings.public_url)

    async def close(self) -> None:
        if self._http:
            await self._http.close()

    async def _webhook(self, request: Request) -> Response:
        form = await read_form(request)
        base_url = signed_base_url(request, form, self.own.token, self.settings.public_url)
        if incoming := incoming_of(form, base_url):
            if incoming.address.channel not in self.own.senders:
                raise HTTPException(404, f"No sender is set up for {incoming.address.channel}.")
            if self.catch_up:
                await self.catch_up.note_webhook(incoming.address.channel)
            await self.receive(incoming)
        elif receipt := receipt_of(form, request.query_params):
            await self.host.receive_receipt(receipt)
        return Response(NO_REPLY, media_type="text/xml")

    async def send(self, outgoing: Outgoing) -> None:
        content = outgoing.content
        if outgoing.template:
            variables = {"content_variables": outgoing.variables} if outgoing.variables else {}
            await self._create(outgoing, content_sid=outgoing.template, **variables)
        elif content.buttons:
            if not await self._send_menu(outgoing):
                for part in outgoing.typed:
                    await self._create(outgoing, body=part.text)
        elif not (content.picture and outgoing.base_url and await self._send_picture(outgoing)):
            await self._create(outgoing, body=content.text)

    async def _send_picture(self, outgoing: Outgoing) -> bool:
        url = f"{outgoing.base_url}/pictures/{outgoing.content.picture}.jpg"
        try:
            await self._create(outgoing, body=outgoing.content.text, media_url=[url])
        except Refused as error:
            log.warning("The picture at %s was refused, so the question goes without it (%s)", url, error)
            return False
        return True

    async def _send_menu(self, outgoing: Outgoing) -> bool:
        menu = menu_of(outgoing.content)
        sid = await self._menus.sid_of(menu)
        if sid is None:
            return False
        try:
            await self._create(outgoing, content_sid=sid, content_variables=json.dumps(menu.variables))
        except Refused as error:
            log.warning("A WhatsApp menu was refused, and goes out as numbered text (%s)", error)
            if isinstance(error, TemplateUnusable) or error.code == NOT_FOUND:
                await self._menus.discard(menu)
            return False
        return True

    async def _create(self, outgoing: Outgoing, **fields: object) -> None:
        channel = outgoing.address.channel
        to = as_twilio_writes(channel, outgoing.address.id)
        sender = as_twilio_writes(channel, self.own.senders[channel])
        # Twilio refuses the whole message if the callback's host has an underscore.
        if outgoing.base_url and "_" not in urlsplit(outgoing.base_url).netloc:
            query = f"message={outgoing.id}&interview={outgoing.interview_id}"
            query += f"&template={outgoing.template}" if outgoing.template else ""
            fields["status_callback"] = f"{outgoing.base_url}/webhooks/twilio?{query}"
        if outgoing.valid_seconds:
            fields["validity_period"] = min(outgoing.valid_seconds, LONGEST_VALIDITY)
        try:
            await self._messages.create_async(to=to, from_=sender, **fields)
        except TwilioRestException as error:
            raise send_error(error.code, error.status) from None
        except (ClientError, OSError) as error:
            raise TryLater(f"Twilio: {type(error).__name__}") from None
